// Which dialogs a bulk change is for, fixed at the moment when they were chosen.
import { type Clock, DAY, SECOND } from "../../clock.ts";
import type { Prose } from "../../i18n/prose.ts";
import type { Dialog, TeletypeApi } from "../../teletype/mod.ts";
import type { InboxContext } from "../context.ts";
import { findAssignee, scanDialogs } from "../dialogs.ts";
import { findChannel } from "../lookup.ts";
import { measureWaits } from "../queue.ts";
import { findTags } from "./common_steps.ts";
import { readHead } from "./head.ts";
import { refusal } from "./refusal.ts";
import { clientNamed, existingDialog } from "./target.ts";
import { type Picked, pickedAt } from "./watch.ts";

const MOST_SELECTED = 2000;

export interface BulkFilter {
  idle_days?: number;
  answered?: boolean;
  channel?: string;
  operator?: string;
  except_tags?: string[];
  except_clients?: string[];
  except_dialog_ids?: string[];
}

interface Choice {
  dialogs: Picked[];
  /** Open dialogs that the exceptions took out. */
  excepted: number;
  /** Why more dialogs may match than were chosen. */
  incomplete?: Prose;
  /** Whose dialogs the filter asked for; null for nobody's. */
  operatorId?: string | null;
}

export async function chooseByIds(context: InboxContext, ids: readonly string[]): Promise<Choice> {
  const api = context.api.with({ scanning: true });
  const dialogs = await Promise.all(ids.map(async (id) => {
    const picked = pickedAt(id, await readHead({ ...context, api }, id));
    // An unknown dialog has no messages either.
    if (!picked.lastId) await existingDialog(api, id);
    return picked;
  }));
  return { dialogs, excepted: 0 };
}

/** An exception that was only partly read would let through what it should keep out. */
export async function taggedDialogs(api: TeletypeApi, tags: string[] | undefined): Promise<string[]> {
  const scans = (await findTags(api, tags)).map(({ id }) => scanDialogs(api, { status: "open", tagIds: [id] }));
  return (await Promise.all(scans)).flatMap(({ rows, error }) => {
    if (error) throw error;
    return rows.map(({ id }) => id);
  });
}

export function idleSinceOf(filter: BulkFilter | undefined, clock: Clock): number | undefined {
  return filter?.idle_days && clock.now() - filter.idle_days * DAY;
}

/** The flag alone would count an auto-reply as an answer. */
async function byAnswer(context: InboxContext, dialogs: Dialog[], answered: boolean): Promise<Dialog[]> {
  const { waiting } = await measureWaits(context, dialogs.filter(({ isUnanswered }) => !isUnanswered));
  const hidden = new Set(waiting.map(({ dialog }) => dialog.id));
  return dialogs.filter(({ id, isUnanswered }) => (isUnanswered || hidden.has(id)) !== answered);
}

export async function chooseByFilter(context: InboxContext, filter: BulkFilter): Promise<Choice> {
  const { api, clock, progress } = context;
  const { idle_days, answered, channel, operator, except_dialog_ids: named = [] } = filter;
  if ([idle_days, answered, channel, operator].every((criterion) => criterion === undefined)) {
    throw refusal({
      en: "filter needs idle_days, answered, channel or operator.",
      ru: "в filter нужен idle_days, answered, channel или operator.",
    });
  }
  const [place, operatorId, tagged, clients] = await Promise.all([
    channel ? findChannel(api, channel) : undefined,
    operator ? findAssignee(api, operator) : undefined,
    taggedDialogs(api, filter.except_tags),
    // A mistyped exception would protect nothing.
    Promise.all(filter.except_clients?.map((input) => clientNamed(api, input)) ?? []),
    ...named.map((id) => existingDialog(api, id)),
  ]);
  const until = idleSinceOf(filter, clock);
  const { rows, complete, searched, total } = await scanDialogs(api, { status: "open", channelId: place?.id }, {
    operatorId,
    until,
  }, {
    reserveMs: 15 * SECOND,
    onProgress: (read) => progress({ en: `Read ${read} dialogs`, ru: `Прочитано диалогов: ${read}` }),
  });
  const exceptions = new Set([...named, ...tagged]);
  const matching = answered === undefined ? rows : await byAnswer(context, rows, answered);
  const chosen = matching.filter(({ id, client }) =>
    !exceptions.has(id) && !clients.some((them) => them.id === client?.id)
  );
  const partial = {
    en: `Only ${searched} of ${total ?? "?"} open dialogs could be read, so more may match.`,
    ru: `Прочитаны не все открытые диалоги (${searched} из ${total ?? "?"}), поэтому подходящих может быть больше.`,
  };
  const capped = {
    en: `${chosen.length} dialogs match, and one selection holds ${MOST_SELECTED}: select again for the rest.`,
    ru:
      `Подходящих диалогов: ${chosen.length}, а в выборку входит не больше ${MOST_SELECTED}: остальные отберите заново.`,
  };
  const pick = ({ id, lastMessage, lastMessageAt }: Dialog): Picked => ({
    id,
    lastId: lastMessage?.id,
    lastAt: lastMessageAt,
  });
  return {
    dialogs: chosen.slice(-MOST_SELECTED).map(pick),
    excepted: matching.length - chosen.length,
    operatorId,
    incomplete: chosen.length > MOST_SELECTED ? capped : complete ? undefined : partial,
  };
}
