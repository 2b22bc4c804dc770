import * as z from "zod";
import { causeOf } from "../../lib/i18n/explained_error.ts";
import type { Say } from "../../lib/i18n/prose.ts";
import { label } from "../../lib/inbox/dialog_row.ts";
import { LookupError } from "../../lib/inbox/match.ts";
import { groupSchema, type ListName, type Lists, listsSchema, READ_LIST, readGroup } from "../../lib/inbox/metadata.ts";
import { Parts } from "../../lib/inbox/parts.ts";
import { placeIn, unlessOutside, Window } from "../../lib/inbox/window.ts";
import { defineTool, Rows, type Tool } from "../../lib/mcp/define_tool.ts";
import { cursor, param, responseFormat } from "../../lib/mcp/params.ts";
import { columns, lines } from "../../lib/text/lines.ts";
import { quote } from "../../lib/text/quote.ts";

const LIST_NAMES = listsSchema.keyof().options;

type Group = z.infer<typeof groupSchema>;

function groupIn(window: Window, group: Group): Group {
  return {
    ...group,
    members: window.rows(group.members),
    channels: window.rows(group.channels),
    operator_ids: window.rows(group.operator_ids),
    supervisor_ids: window.rows(group.supervisor_ids),
  };
}

function listsIn(window: Window, lists: Partial<Lists>): Partial<Lists> {
  const inside = (name: ListName): unknown[] =>
    name === "templates"
      ? window.texts(lists.templates ?? [], ({ text = "" }) => text)
        .map(([row, text]) => ({ ...row, text: row.text && text }))
      : window.rows<unknown>(lists[name] ?? []);
  return Object.fromEntries(LIST_NAMES.map((name) => [name, unlessOutside(lists[name], inside(name))]));
}

function listLines(lists: Partial<Lists>, say: Say, detailed: boolean): string[] {
  const details: { [Name in ListName]: (row: Lists[Name][number]) => Parameters<typeof columns> } = {
    channels: ({ type, active }) => [type && label(type), !active && say({ en: "inactive", ru: "не активен" })],
    tags: () => [],
    categories: () => [],
    templates: ({ directory, text, preview }) => [directory && label(directory), quote(text ?? preview)],
    template_directories: ({ description }) => [description && quote(description)],
    operators: ({ email, status }) => [email && quote(email), status],
    groups: ({ description, operators_count: operators, channels_count: channels }) => [
      description && quote(description),
      operators !== undefined && say({ en: `operators: ${operators}`, ru: `операторов: ${operators}` }),
      channels !== undefined && say({ en: `channels: ${channels}`, ru: `каналов: ${channels}` }),
    ],
  };
  return LIST_NAMES.flatMap(<Name extends ListName>(name: Name) => {
    const rows: Lists[Name][number][] | undefined = lists[name];
    // Names serve everywhere else, but a WhatsApp template is sent by its channel's id.
    const withId = detailed || name === "channels";
    const line = (row: Lists[Name][number]): string =>
      `- ${columns(label(row.name), ...details[name](row), withId && row.id && `id ${row.id}`)}`;
    return rows ? [`${name} (${rows.length}):`, ...rows.map(line)] : [];
  });
}

function groupLines({ name, members, channels }: Group, say: Say): string[] {
  const supervisor = say({ en: "supervisor", ru: "руководитель" });
  const seesAll = say({ en: "members see each other's dialogs", ru: "участники видят диалоги друг друга" });
  return [
    `group ${label(name)}:`,
    ...members.map((member) => `- ${columns(`operator ${label(member.name)}`, member.is_supervisor && supervisor)}`),
    ...channels.map((link) =>
      `- ${columns(`channel ${label(link.name ?? link.channelId)}`, link.canViewOtherDialogs && seesAll)}`
    ),
  ];
}

export const listWorkspaceMetadata: Tool = defineTool({
  name: "list_workspace_metadata",
  toolset: "admin",
  pure: true,
  title: { en: "List reference data", ru: "Справочники проекта" },
  description: {
    en: "List channels, tags, categories, reply templates, operators or groups. " +
      "Other tools take names, so no need to call it first. For faults use get_project_status.",
    ru: "Списки каналов, тегов, категорий, шаблонов ответов, операторов и групп. " +
      "Остальные инструменты принимают названия, заранее вызывать не нужно. Сбои покажет get_project_status.",
  },
  input: {
    resource: param(z.enum([...LIST_NAMES, "all"]).default("all"), { en: "Default all", ru: "По умолчанию all" }),
    group_id: param(z.string().optional(), {
      en: "Name or id: adds its members and channels",
      ru: "Название или id: добавит участников и каналы группы",
    }),
    channel_type: z.string().optional(),
    only_active: param(z.boolean().optional(), { en: "Of channels", ru: "Для каналов" }),
    cursor,
    response_format: responseFormat,
  },
  output: listsSchema.partial().extend({
    group: groupSchema.optional(),
    resource_errors: z.record(z.string(), z.string()),
    next_cursor: z.string().optional(),
    hint: z.string(),
  }),

  async run({ resource, group_id, channel_type: channelType, only_active: onlyActive = false, cursor }, { api, say }) {
    const names = resource === "all" ? LIST_NAMES : [resource];
    const options = { channelType, onlyActive, wholeTemplates: resource === "templates" };
    const parts = new Parts();
    const [group, read] = await Promise.all([
      group_id ? parts.read("group", readGroup(api, group_id, parts)) : undefined,
      Promise.all(names.map((name) => parts.read<unknown[]>(name, READ_LIST[name](api, options)))),
    ]);
    if (read.every((rows) => !rows) && !group) throw parts.failures.get(names[0]);
    const lists: Partial<Lists> = Object.fromEntries(names.map((name, index) => [name, read[index]]));
    const layOut = (window: Window): Partial<Lists> & { group?: Group } => ({
      group: group && groupIn(window, group),
      ...listsIn(window, lists),
    });
    const { from, left, cursorAfter } = placeIn([resource, options, group?.id], layOut, cursor);
    const errors = [...parts.failures].map(([name, error]) => [
      name,
      lines(say(causeOf(error)), error instanceof LookupError && error.hint && say(error.hint)),
    ]);

    return new Rows(left, (kept) => {
      const next = cursorAfter(kept);
      return {
        ...layOut(new Window(from, from + kept)),
        resource_errors: Object.fromEntries(errors),
        next_cursor: next,
        hint: say(
          next
            ? {
              en: `Rows left out: ${left - kept}. Repeat the call with cursor: ${next}`,
              ru: `Не поместилось строк: ${left - kept}. Повторите вызов с cursor: ${next}`,
            }
            : { en: "Other tools accept these names.", ru: "Эти названия можно передавать другим инструментам." },
        ),
      };
    });
  },

  render(result, { say, detailed }) {
    const failed = say({ en: "could not be read", ru: "не удалось прочитать" });
    return lines(
      ...Object.entries(result.resource_errors).map(([name, cause]) => `${name}: ${failed}. ${cause}`),
      ...result.group ? groupLines(result.group, say) : [],
      ...listLines(result, say, detailed),
    );
  },
});
