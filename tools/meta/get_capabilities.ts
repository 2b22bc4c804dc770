import * as z from "zod";
import { countdown, SECOND } from "../../lib/clock.ts";
import { TOOLSETS } from "../../lib/config/access.ts";
import { causeOf } from "../../lib/i18n/explained_error.ts";
import type { Prose } from "../../lib/i18n/prose.ts";
import { defineTool, type Tool } from "../../lib/mcp/define_tool.ts";
import { quote } from "../../lib/text/quote.ts";

// The project's name is not worth a long wait when Teletype is down.
const PROJECT_WAIT_MS = 3 * SECOND;

export const getCapabilities: Tool = defineTool({
  name: "get_capabilities",
  toolset: "meta",
  title: { en: "Server capabilities", ru: "Возможности сервера" },
  description: {
    en: "Which project, mode and tools this connection has. Use when a tool seems missing.",
    ru: "Проект, режим и инструменты этого подключения. Вызывайте, если какого-то инструмента нет.",
  },
  input: {},
  output: z.object({
    read_only: z.boolean(),
    active_toolsets: z.array(z.string()),
    available_toolsets: z.array(z.string()),
    project: z.object({ name: z.string().optional(), domain: z.string().optional() }).optional(),
    locale: z.string(),
    local_uploads: z.boolean(),
    approval: z.string(),
    tools: z.array(z.object({ name: z.string(), title: z.string(), toolset: z.string(), writes_data: z.boolean() })),
    disabled_tools: z.array(z.string()),
    notes: z.array(z.string()),
    hint: z.string(),
  }),
  async run(_args, { api, config, connection, say, tools }) {
    const notes: Prose[] = [];
    const timeLeft = countdown(Math.min(PROJECT_WAIT_MS, api.timeLeft()));
    const project = connection.token === undefined
      ? undefined
      : await api.with({ timeLeft }).project().catch((error) => {
        notes.push(causeOf(error));
        return undefined;
      });
    if (config.approval !== "off") {
      notes.push({ en: "A person must approve each write.", ru: "Каждое изменение должен одобрить человек." });
    }
    return {
      read_only: connection.access.readOnly,
      active_toolsets: connection.access.toolsets.filter((set) => tools.visible.some((tool) => tool.toolset === set)),
      available_toolsets: [...TOOLSETS],
      project: project && { name: project.name, domain: project.domain },
      locale: config.locale,
      local_uploads: connection.transport === "stdio" && config.uploadRoots.length > 0,
      approval: config.approval,
      tools: tools.visible.map(({ name, title, toolset, effect }) => ({
        name,
        title: say(title),
        toolset,
        writes_data: effect === "writes",
      })),
      disabled_tools: tools.all.filter((tool) => !tools.visible.includes(tool)).map((tool) => tool.name),
      notes: notes.map(say),
      hint: say({
        en: "Only whoever runs the server can change the mode or the toolsets.",
        ru: "Режим и наборы инструментов меняет только тот, кто запускает сервер.",
      }),
    };
  },
  render(result, { say }) {
    const mode = result.read_only ? "read-only" : "read-write";
    const project = result.project?.name ? quote(result.project.name) : "—";
    const { locale, local_uploads: uploads, approval, disabled_tools: disabled } = result;
    return [
      say({
        en: `Project ${project}, ${mode}, locale ${locale}, local uploads ${uploads}, approval ${approval}.`,
        ru: `Проект ${project}, ${mode}, язык ${locale}, локальные файлы ${uploads}, согласование ${approval}.`,
      }),
      say({ en: "Tools (* changes data):", ru: "Инструменты (* меняет данные):" }),
      ...[...Map.groupBy(result.tools, (tool) => tool.toolset)].map(([toolset, tools]) =>
        `${toolset}: ${tools.map((tool) => tool.name + (tool.writes_data ? "*" : "")).join(", ")}`
      ),
      ...disabled.length > 0 ? [`${say({ en: "Switched off", ru: "Отключены" })}: ${disabled.join(", ")}`] : [],
      ...result.notes,
    ].join("\n");
  },
});
