import * as z from "zod";
import { compose, type Prose } from "../../i18n/prose.ts";
import type { Channel, Group, Operator, TeletypeApi } from "../../teletype/mod.ts";
import { quote } from "../../text/quote.ts";
import type { InboxContext } from "../context.ts";
import { findChannel, findGroup, findOperator } from "../lookup.ts";
import type { WritePlan } from "../write_plan.ts";
import { needed, refusal, refuseIgnored } from "./refusal.ts";
import { lines, previewOf, writeResultSchema } from "./results.ts";
import { runInTurn } from "./steps.ts";

export const groupActionSchema = z.enum([
  "add_member",
  "remove_member",
  "add_channel",
  "remove_channel",
  "set_supervisor",
  "set_channel_visibility",
]);

interface GroupArgs {
  action: z.infer<typeof groupActionSchema>;
  group: string;
  operator?: string;
  channel?: string;
  is_supervisor?: boolean;
  can_view_other_dialogs?: boolean;
}

export const groupResultSchema = writeResultSchema.extend({
  success: z.boolean(),
  action: groupActionSchema,
  group_id: z.string(),
  group_name: z.string(),
  operator_id: z.string().optional(),
  operator_name: z.string().optional(),
  channel_id: z.string().optional(),
  channel_name: z.string().optional(),
  is_supervisor: z.boolean().optional(),
  can_view_other_dialogs: z.boolean().optional(),
});

type Result = z.infer<typeof groupResultSchema>;

interface Change {
  does: Prose;
  fields: Partial<Result>;
  run(api: TeletypeApi, groupId: string): Promise<void>;
  /** Undefined when the group's details do not say. */
  isSo(group: Group): boolean | undefined;
  /** What must have been done first, if the group shows that it was not. */
  lacks?(group: Group): "add_member" | "add_channel" | false;
}

function equals(actual: boolean | undefined, wanted: boolean): boolean | undefined {
  return actual === undefined ? undefined : actual === wanted;
}

function supervisorChange({ id, name }: Operator, is_supervisor: boolean): Change {
  const who = quote(name);
  return {
    does: is_supervisor
      ? { en: `make ${who} a supervisor`, ru: `назначить супервизором ${who}` }
      : { en: `take the supervisor's role from ${who}`, ru: `снять роль супервизора с ${who}` },
    fields: { operator_id: id, operator_name: name, is_supervisor },
    run: (api, groupId) => api.setGroupSupervisor(groupId, id, is_supervisor),
    isSo: ({ supervisorIds }) => equals(supervisorIds?.includes(id), is_supervisor),
    lacks: ({ operatorIds }) => operatorIds?.includes(id) === false && "add_member",
  };
}

function memberChange({ id, name }: Operator, adds: boolean): Change {
  const who = quote(name);
  return {
    does: adds
      ? { en: `add the operator ${who}`, ru: `добавить оператора ${who}` }
      : { en: `remove the operator ${who}`, ru: `исключить оператора ${who}` },
    fields: { operator_id: id, operator_name: name },
    run: (api, groupId) => adds ? api.addGroupMember(groupId, id) : api.removeGroupMember(groupId, id),
    isSo: ({ operatorIds }) => equals(operatorIds?.includes(id), adds),
  };
}

function linkOf({ channels }: Group, id: string): { canViewOtherDialogs?: boolean } | undefined {
  return channels?.find(({ channelId }) => channelId === id);
}

function visibilityChange({ id, name }: Channel, canView: boolean): Change {
  const which = quote(name);
  return {
    does: canView
      ? { en: `show members all dialogs in ${which}`, ru: `показывать участникам все диалоги канала ${which}` }
      : {
        en: `hide others' dialogs in ${which} from members`,
        ru: `скрыть от участников чужие диалоги канала ${which}`,
      },
    fields: { channel_id: id, channel_name: name, can_view_other_dialogs: canView },
    run: (api, groupId) => api.setGroupChannelVisibility(groupId, id, canView),
    isSo: (group) => equals(linkOf(group, id)?.canViewOtherDialogs, canView),
    lacks: (group) => !!group.channels && !linkOf(group, id) && "add_channel",
  };
}

function linkChange({ id, name }: Channel, adds: boolean): Change {
  const which = quote(name);
  return {
    does: adds
      ? { en: `link the channel ${which}`, ru: `привязать канал ${which}` }
      : { en: `unlink the channel ${which}`, ru: `отвязать канал ${which}` },
    fields: { channel_id: id, channel_name: name },
    run: (api, groupId) => adds ? api.addGroupChannel(groupId, id) : api.removeGroupChannel(groupId, id),
    isSo: (group) => equals(group.channels && !!linkOf(group, id), adds),
  };
}

/** The action's own change, and then the one that a flag beside it asks for. */
async function readGroupChanges(api: TeletypeApi, args: GroupArgs): Promise<Change[]> {
  const { action, is_supervisor, can_view_other_dialogs: canView } = args;
  if (action.includes("channel")) {
    const channel = await findChannel(api, needed(args.channel, "channel"));
    if (action === "set_channel_visibility") return [visibilityChange(channel, canView ?? true)];
    const adds = action === "add_channel";
    return [linkChange(channel, adds), ...adds && canView !== undefined ? [visibilityChange(channel, canView)] : []];
  }
  const operator = await findOperator(api, needed(args.operator, "operator"));
  if (action === "set_supervisor") return [supervisorChange(operator, is_supervisor ?? true)];
  const adds = action === "add_member";
  // False demotes nobody: a new member is no supervisor, and strict clients fill it in.
  return [memberChange(operator, adds), ...adds && is_supervisor ? [supervisorChange(operator, true)] : []];
}

export async function planGroupChange({ api, say }: InboxContext, args: GroupArgs): Promise<WritePlan<Result>> {
  const { action, operator, channel } = args;
  const onChannel = action.includes("channel");
  refuseIgnored(onChannel ? { operator } : { channel }, { en: `by ${action}`, ru: `при ${action}` });
  const [[{ id, name }, group], changes] = await Promise.all([
    findGroup(api, args.group).then(async (row) => [row, await api.getGroup(row.id)] as const),
    readGroupChanges(api, args),
  ]);
  const due = changes.filter((change) => !change.isSo(group));
  const first = due.length > 0 && changes[0].lacks?.(group);
  if (first) {
    throw refusal({
      en: `the ${onChannel ? "channel" : "operator"} is not in the group ${quote(name)}.`,
      ru: `${onChannel ? "канал" : "оператор"} не входит в группу ${quote(name)}.`,
    }, { en: `Call ${first} first.`, ru: `Сначала выполните ${first}.` });
  }
  const subject = { en: `Group ${quote(name)}`, ru: `Группа ${quote(name)}` };
  const description = lines(
    compose((say) => `${say(subject)}: ${changes.map(({ does }) => say(does)).join("; ")}.`),
    due.length === 0 && { en: "That is so already.", ru: "Это уже сделано." },
  );
  const fields = { ...changes[0].fields, ...changes[1]?.fields, action, group_id: id, group_name: name };
  return {
    description,
    identity: fields,
    changesNothing: due.length === 0,
    preview: { ...fields, ...previewOf(description, say), success: true },
    async apply() {
      await runInTurn(
        api,
        due.map(({ does, run, isSo }) => ({
          does,
          run: (api) => run(api, id),
          holds: async (api) => isSo(await api.getGroup(id)) ?? false,
        })),
      );
      const summary = say(lines(description, due.length > 0 && { en: "Done.", ru: "Выполнено." }));
      return { ...fields, dry_run: false, success: true, summary };
    },
  };
}
