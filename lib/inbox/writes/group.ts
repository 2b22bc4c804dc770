import * as z from "zod";
import type { Prose } from "../../i18n/prose.ts";
import type { Group, TeletypeApi } from "../../teletype/mod.ts";
import { quote } from "../../text/quote.ts";
import type { InboxContext } from "../context.ts";
import { findChannel, findGroup, findOperator } from "../lookup.ts";
import type { WritePlan } from "../write_plan.ts";
import { needed, refusal, refuseIgnored } from "./refusal.ts";
import { lines, previewOf, writeResultSchema } from "./results.ts";
import { runOnly } from "./steps.ts";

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

async function operatorChange(api: TeletypeApi, args: GroupArgs): Promise<Change> {
  const { id, name } = await findOperator(api, needed(args.operator, "operator"));
  const [who, fields] = [quote(name), { operator_id: id, operator_name: name }];
  if (args.action === "set_supervisor") {
    const { is_supervisor = true } = args;
    return {
      does: is_supervisor
        ? { en: `make ${who} a supervisor`, ru: `назначить супервизором ${who}` }
        : { en: `take the supervisor's role from ${who}`, ru: `снять роль супервизора с ${who}` },
      fields: { ...fields, is_supervisor },
      run: (api, groupId) => api.setGroupSupervisor(groupId, id, is_supervisor),
      isSo: ({ supervisorIds }) => equals(supervisorIds?.includes(id), is_supervisor),
      lacks: ({ operatorIds }) => operatorIds?.includes(id) === false && "add_member",
    };
  }
  const adds = args.action === "add_member";
  return {
    does: adds
      ? { en: `add the operator ${who}`, ru: `добавить оператора ${who}` }
      : { en: `remove the operator ${who}`, ru: `исключить оператора ${who}` },
    fields,
    run: (api, groupId) => adds ? api.addGroupMember(groupId, id) : api.removeGroupMember(groupId, id),
    isSo: ({ operatorIds }) => equals(operatorIds?.includes(id), adds),
  };
}

async function channelChange(api: TeletypeApi, args: GroupArgs): Promise<Change> {
  const { id, name } = await findChannel(api, needed(args.channel, "channel"));
  const [which, fields] = [quote(name), { channel_id: id, channel_name: name }];
  const isIt = ({ channelId }: { channelId: string }): boolean => channelId === id;
  if (args.action === "set_channel_visibility") {
    const { can_view_other_dialogs: canView = true } = args;
    return {
      does: canView
        ? { en: `show members all dialogs in ${which}`, ru: `показывать участникам все диалоги канала ${which}` }
        : {
          en: `hide others' dialogs in ${which} from members`,
          ru: `скрыть от участников чужие диалоги канала ${which}`,
        },
      fields: { ...fields, can_view_other_dialogs: canView },
      run: (api, groupId) => api.setGroupChannelVisibility(groupId, id, canView),
      isSo: ({ channels }) => equals(channels?.find(isIt)?.canViewOtherDialogs, canView),
      lacks: ({ channels }) => channels?.some(isIt) === false && "add_channel",
    };
  }
  const adds = args.action === "add_channel";
  return {
    does: adds
      ? { en: `link the channel ${which}`, ru: `привязать канал ${which}` }
      : { en: `unlink the channel ${which}`, ru: `отвязать канал ${which}` },
    fields,
    run: (api, groupId) => adds ? api.addGroupChannel(groupId, id) : api.removeGroupChannel(groupId, id),
    isSo: ({ channels }) => equals(channels?.some(isIt), adds),
  };
}

export async function planGroupChange({ api, say }: InboxContext, args: GroupArgs): Promise<WritePlan<Result>> {
  const { action, operator, channel } = args;
  const onChannel = action.includes("channel");
  if (action === "add_channel" && args.can_view_other_dialogs === false) {
    refuseIgnored({ can_view_other_dialogs: "false" }, { en: "by add_channel", ru: "при add_channel" }, {
      en: "Leave it out or pass true, then call set_channel_visibility.",
      ru: "Уберите его или передайте true, затем выполните set_channel_visibility.",
    });
  }
  // Any other stray flag passes: true is the default, and false is what strict clients fill in.
  refuseIgnored(onChannel ? { operator } : { channel }, { en: `by ${action}`, ru: `при ${action}` });
  const [[{ id, name }, group], change] = await Promise.all([
    findGroup(api, args.group).then(async (row) => [row, await api.getGroup(row.id)] as const),
    (onChannel ? channelChange : operatorChange)(api, args),
  ]);
  const subject = { en: `Group ${quote(name)}: ${change.does.en}.`, ru: `Группа ${quote(name)}: ${change.does.ru}.` };
  const isSo = change.isSo(group) ?? false;
  const first = !isSo && change.lacks?.(group);
  if (first) {
    throw refusal({
      en: `the ${onChannel ? "channel" : "operator"} is not in the group ${quote(name)}.`,
      ru: `${onChannel ? "канал" : "оператор"} не входит в группу ${quote(name)}.`,
    }, { en: `Call ${first} first.`, ru: `Сначала выполните ${first}.` });
  }
  const description = lines(
    subject,
    isSo && { en: "That is so already.", ru: "Это уже сделано." },
    action === "add_member" && args.is_supervisor && {
      en: "This does not make them a supervisor: set_supervisor does.",
      ru: "Супервизором он от этого не станет: для этого есть set_supervisor.",
    },
  );
  const fields = { ...change.fields, action, group_id: id, group_name: name };
  return {
    description,
    identity: fields,
    changesNothing: isSo,
    preview: { ...fields, ...previewOf(description, say), success: true },
    async apply() {
      if (!isSo) {
        await runOnly(api, {
          does: change.does,
          run: (api) => change.run(api, id),
          holds: async (api) => change.isSo(await api.getGroup(id)) ?? false,
        });
      }
      const summary = say(lines(description, !isSo && { en: "Done.", ru: "Выполнено." }));
      return { ...fields, dry_run: false, success: true, summary };
    },
  };
}
