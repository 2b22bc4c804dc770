// How customers who are owed a message can be reached, if at all.
import { DAY } from "../../clock.ts";
import type { Prose, Say } from "../../i18n/prose.ts";
import type { Channel, ChannelRef, Message } from "../../teletype/mod.ts";
import { quoteSome } from "../../text/quote.ts";
import type { Finding } from "../report.ts";

const MOST_CALLS = 50;

export interface Owed {
  dialogId: string;
  channel: ChannelRef | undefined;
  /** The dialog's newest messages, oldest first. */
  thread: readonly Message[];
  /** The last message that `about` takes account of. */
  afterMessageId: string | undefined;
  about: string;
}

export type Reach = "open" | "window_closed" | "channel_off";

/** WhatsApp Business takes free text only for 24 hours after the customer's last message. */
export function reachOf(
  { channel: ref, thread }: Pick<Owed, "channel" | "thread">,
  channels: readonly Channel[],
  now: number,
): Reach {
  const channel = channels.find(({ id }) => id === ref?.id);
  if (channel?.active === false) return "channel_off";
  const heardAt = thread.findLast(({ author }) => author === "client")?.createdAt ?? -Infinity;
  return (channel ?? ref)?.type === "whatsapp_edna" && now - heardAt >= DAY ? "window_closed" : "open";
}

/** As many as one round takes. */
export function batchOf<T>(all: readonly T[]): T[] {
  return all.slice(0, MOST_CALLS);
}

export interface Debt {
  workstream: string;
  /** Who these customers are. A count follows it. */
  who: Prose;
  why: Prose;
  howToReply: Prose[];
}

/** One finding for each way of reaching them. */
export function findingsForOwed(
  owed: readonly Owed[],
  { workstream, who, why, howToReply }: Debt,
  { channels, now, say }: { channels: readonly Channel[]; now: number; say: Say },
): Finding[] {
  const groups = Object.groupBy(owed, (each) => reachOf(each, channels, now));
  const { open = [], window_closed: lapsed = [], channel_off: cutOff = [] } = groups;
  const finding = (group: Owed[], suffix: string, detail: string, howToFix: Prose[]): Finding => ({
    findingId: workstream + suffix,
    workstream,
    severity: "high",
    title: `${say(who)}${detail}: ${group.length}`,
    whyItMatters: say(why),
    howToFix: howToFix.map(say),
    subjects: group.map(({ dialogId }) => dialogId),
  });
  const window = say({ en: ", outside WhatsApp's 24-hour window", ru: ", 24-часовое окно WhatsApp закрыто" });
  const names = [...new Set(cutOff.map(({ channel }) => channels.find(({ id }) => id === channel?.id)?.name ?? ""))];
  const inactive = `${say({ en: ", in inactive channels", ru: ", канал отключён" })} ${quoteSome(names)}`;
  const findings: Finding[] = [{
    ...finding(open, "", "", howToReply),
    remedy: {
      tool: "send_reply_to_client",
      supply: ["text"],
      targets: batchOf(open).map(({ dialogId, afterMessageId, about }) => (
        { arguments: { recipient_dialog_id: dialogId, after_message_id: afterMessageId }, about }
      )),
    },
  }, {
    ...finding(lapsed, "_window_closed", window, [{
      en: "Send each an approved template. Ask the user which.",
      ru: "Отправьте каждому одобренный шаблон. Какой именно, спросите у пользователя.",
    }]),
    remedy: {
      tool: "send_whatsapp_template",
      supply: ["template_id"],
      targets: batchOf(lapsed).map(({ dialogId, channel, about }) => (
        { arguments: { channel_id: channel?.id, dialog_id: dialogId }, about }
      )),
    },
  }, {
    ...finding(cutOff, "_channel_off", inactive, [{
      en: "A person must reconnect the channel in Teletype, or reach these customers another way.",
      ru: "Подключить канал в Teletype или связаться с клиентами иначе может только человек.",
    }]),
    needsPerson: true,
  }];
  return findings.filter(({ subjects }) => subjects?.length);
}
