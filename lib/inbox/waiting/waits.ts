// What counts as waiting. The queue, the report and the playbooks all go by this file.
import { type Message, timeOf } from "../../teletype/mod.ts";
import type { WaitingRules } from "./rules.ts";
import { isOnlyThanks } from "./thanks.ts";

/** From a customer's message to the first real answer in the same appeal. */
export interface Wait {
  since: number;
  /** What the customer has written since, oldest first. */
  messages: Message[];
  /** Outgoing messages that did not end it. */
  autoReplies: Message[];
  failedReplies: Message[];
  onlyThanks: boolean;
  answer?: Message;
}

function isAutoReply(message: Message, wait: Wait, rules: WaitingRules): boolean {
  if (rules.wasSentHere(message)) return false;
  if (rules.isKnownAutoReply(message) || timeOf(message) - wait.since <= rules.instantMs) return true;
  // A bot greets a later message too: every one, or the first after a reply, delivered or not.
  return timeOf(message) - timeOf(wait.messages.at(-1)!) <= rules.instantMs &&
    (wait.failedReplies.length > 0 || wait.autoReplies.some(({ text }) => text === message.text));
}

/** The waits in one appeal's messages, both oldest first. Only the last wait can lack an answer. */
export function findWaits(appeal: readonly Message[], rules: WaitingRules): Wait[] {
  const waits: Wait[] = [];
  let wait: Wait | undefined;
  for (const message of appeal) {
    if (message.author === "client") {
      const onlyThanks = (!wait || wait.onlyThanks) && isOnlyThanks(message);
      // Monday's thanks do not make Friday's question four days old.
      if (wait?.onlyThanks && !onlyThanks) wait = void waits.pop();
      if (!wait) {
        waits.push(wait = { since: timeOf(message), messages: [], autoReplies: [], failedReplies: [], onlyThanks });
      }
      wait.messages.push(message);
    } else if (!wait) continue;
    else if (isAutoReply(message, wait, rules)) wait.autoReplies.push(message);
    else if (message.status === "failed") wait.failedReplies.push(message);
    else {
      wait.answer = message;
      wait = undefined;
    }
  }
  return waits;
}

/** A thread's messages by appeal, oldest first. A message that names none stays with the one before it. */
export function splitAppeals(thread: readonly Message[]): Message[][] {
  const appeals: Message[][] = [];
  let current: string | undefined;
  for (const message of thread) {
    const { sessionId = current } = message;
    if (appeals.length === 0 || (current !== undefined && sessionId !== current)) appeals.push([]);
    current = sessionId;
    appeals.at(-1)!.push(message);
  }
  return appeals;
}

/** The wait that is going on at the end of a thread, given oldest first. */
export function currentWait(tail: readonly Message[], isFlagged: boolean, rules: WaitingRules): Wait | undefined {
  const appeal = splitAppeals(tail).at(-1) ?? [];
  const unmarked = appeal.slice(appeal.findLastIndex(rules.wasMarkedAnswered) + 1);
  // If the flag is up again with no new message, someone has taken the mark back.
  const wait = findWaits(unmarked.length === 0 && isFlagged ? appeal : unmarked, rules).at(-1);
  return wait?.answer ? undefined : wait;
}

/** Whether nothing before this end of a thread can change who is waiting now, and since when. */
export function showsWholeWait(tail: readonly Message[], rules: WaitingRules): boolean {
  if (splitAppeals(tail).length > 1) return true;
  let askedBy = tail.length > 0 ? timeOf(tail[0]) : 0;
  return tail.some((message) => {
    if (message.author === "client") askedBy = timeOf(message);
    if (message.author === "client" || message.status === "failed") return false;
    return rules.wasSentHere(message) ||
      (timeOf(message) - askedBy > rules.instantMs && !rules.isKnownAutoReply(message));
  });
}
