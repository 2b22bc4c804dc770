import * as z from "zod";
import { goOn } from "../../lib/inbox/cursor.ts";
import { placeIn } from "../../lib/inbox/window.ts";
import type { Config } from "../../lib/config/mod.ts";
import { defineTool, Rows, type Tool } from "../../lib/mcp/define_tool.ts";
import { cursor, param } from "../../lib/mcp/params.ts";
import type { Current } from "../../lib/playbooks/saved.ts";
import { definitionSchema, type Playbook, playbookSchema, statusSchema } from "../../lib/playbooks/saved_schema.ts";
import { columns, lines } from "../../lib/text/lines.ts";
import { quote, shorten } from "../../lib/text/quote.ts";
import { fitRecord } from "./fit.ts";
import { renderJob } from "./render.ts";
import { input, jobTool, playbookTool } from "./shared.ts";

const engine = (): Promise<typeof import("../../lib/playbooks/saved.ts")> => import("../../lib/playbooks/saved.ts");
const enabled = (config: Config): boolean => config.savedPlaybooks;

const playbookId = z.string();
const name = z.string().max(120);
const notes = { description: z.string().max(2000).optional(), category: z.string().max(80).optional() };

function playbookLine({ playbookId, name, status, version, category, description }: Playbook): string {
  const words = [category, description].map((text) => text && quote(text));
  return columns(quote(name), status, `v${version}`, playbookId, ...words);
}

const onePlaybook = {
  enabled,
  output: { playbook: playbookSchema, definition: z.looseObject({}) },
  render: ({ playbook, definition, recentRuns = [] }: Current): string =>
    lines(playbookLine(playbook), JSON.stringify(definition), ...recentRuns),
};

export const SAVED_PLAYBOOK_TOOLS: Tool[] = [
  playbookTool({
    ...onePlaybook,
    name: "create_saved_playbook",
    effect: "local",
    title: { en: "Save a playbook", ru: "Сохранить сценарий" },
    description: {
      en: "Save a built-in playbook with this team's input and conditions. It is active unless status is draft.",
      ru: "Сохраняет встроенный сценарий с параметрами и условиями команды. Он активен, если status не draft.",
    },
    input: { name, ...notes, status: z.enum(["draft", "active"]).optional(), definition: definitionSchema },
    run: async (args, context) => (await engine()).createSaved(args, context),
  }),
  defineTool({
    name: "list_saved_playbooks",
    toolset: "playbooks",
    enabled,
    title: { en: "List saved playbooks", ru: "Сохранённые сценарии" },
    description: {
      en: "This project's saved playbooks, latest first. Archived ones only by status.",
      ru: "Сохранённые сценарии проекта, сначала новые. Архивные показываются только по status.",
    },
    input: { status: statusSchema.optional(), cursor },
    output: z.object({
      playbooks: z.array(playbookSchema),
      total: z.number(),
      next_cursor: z.string().optional(),
      hint: z.string().optional(),
    }),
    async run({ status, cursor }, context) {
      const all = (await (await engine()).listSaved({ status }, context)).map((each) => ({
        ...each,
        description: each.description && shorten(each.description, 200),
      }));
      const { from, left, cursorAfter } = placeIn(["saved", status], (window) => window.rows(all), cursor);
      return new Rows(left, (kept) => {
        const next = cursorAfter(kept);
        const playbooks = all.slice(from, from + kept);
        return { playbooks, total: all.length, next_cursor: next, hint: next && context.say(goOn(next)) };
      });
    },
    render: ({ playbooks, total }, { say }) =>
      lines(
        `${say({ en: "Saved playbooks", ru: "Сохранённых сценариев" })}: ${total}`,
        ...playbooks.map((playbook) => `- ${playbookLine(playbook)}`),
      ),
  }),
  playbookTool({
    ...onePlaybook,
    name: "get_saved_playbook",
    effect: "reads",
    title: { en: "Get a saved playbook", ru: "Открыть сохранённый сценарий" },
    description: {
      en: "A saved playbook, its definition and the ids of its latest runs.",
      ru: "Сохранённый сценарий, его определение и id последних запусков.",
    },
    input: {
      playbookId,
      version: param(z.int().min(1).optional(), { en: "Default: the latest", ru: "По умолчанию последняя" }),
    },
    run: async (args, context) => (await engine()).getSaved(args, context),
  }),
  playbookTool({
    ...onePlaybook,
    name: "update_saved_playbook",
    effect: "local",
    title: { en: "Update a saved playbook", ru: "Изменить сохранённый сценарий" },
    description: {
      en: "Change or archive a saved playbook. A new definition becomes a new version; old ones never change.",
      ru: "Меняет или архивирует сценарий. Новое определение становится новой версией, прежние не меняются.",
    },
    input: {
      playbookId,
      name: name.optional(),
      ...notes,
      status: statusSchema.optional(),
      definition: definitionSchema.optional(),
    },
    run: async (args, context) => (await engine()).updateSaved(args, context),
  }),
  jobTool({
    name: "run_saved_playbook",
    enabled,
    title: { en: "Run a saved playbook", ru: "Запустить сохранённый сценарий" },
    description: {
      en: "Run an active saved playbook like run_playbook, and keep a receipt. input overrides its defaults.",
      ru: "Запускает активный сценарий, как run_playbook, и сохраняет квитанцию. input важнее сохранённых значений.",
    },
    input: { playbookId, input },
    run: async (args, context) => (await engine()).runSaved(args, context),
  }),
  playbookTool({
    name: "get_saved_playbook_run",
    effect: "reads",
    enabled,
    title: { en: "Get a saved playbook's run", ru: "Квитанция запуска" },
    description: {
      en: "The receipt of a saved playbook's run, for a year: version, input, status and gate.",
      ru: "Квитанция запуска сохранённого сценария, хранится год: версия, параметры, статус и итог проверки.",
    },
    input: { playbookRunId: z.string() },
    output: { playbookRunId: z.string(), version: z.number(), status: z.string(), gate: z.string().optional() },
    run: async (args, context) => fitRecord(await (await engine()).getReceipt(args, context), context.say),
    render: (receipt, say) =>
      lines(
        columns(receipt.status, `${receipt.playbookId} v${receipt.version}`, receipt.target, receipt.createdAt),
        JSON.stringify(receipt.input),
        receipt.result ? renderJob(receipt.result, say) : receipt.error,
        receipt.result?.hint,
      ),
  }),
];
