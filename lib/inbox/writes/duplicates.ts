// When a send repeats an earlier one. A thread is a dialog's latest messages, newest first.
import * as z from "zod";
import { MINUTE, SECOND } from "../../clock.ts";
import type { Message } from "../../teletype/mod.ts";
import { stripInvisible } from "../../text/invisible.ts";

export const REPEAT_WINDOW_MS = 2 * MINUTE;
/** How far Teletype's clock may be from ours. */
const SKEW_MS = 10 * SECOND;

export const attemptSchema = z.object({
  id: z.string(),
  startedAt: z.number(),
  blocksUntil: z.number(),
  dialogId: z.string().optional(),
  dialogUrl: z.string().optional(),
  addressHash: z.string().optional(),
  byUsername: z.boolean(),
  /** The dialog's newest message that is known to come before the send. */
  lastSeenId: z.string().optional(),
  /** False while the request is on its way, and after an answer that proved nothing. */
  accepted: z.boolean(),
  messageIds: z.array(z.string()),
  /** A message that waits to be sent again still shows as failed. */
  queued: z.boolean().optional(),
  markedAnswered: z.boolean().optional(),
  closed: z.boolean().optional(),
  /** The customer wrote while it was on its way. */
  crossed: z.boolean().optional(),
});

/** One try at sending some content. */
export type Attempt = z.infer<typeof attemptSchema>;
export type Addressee = Pick<Attempt, "dialogId" | "addressHash" | "byUsername">;

/** Picks out the messages that carry the content, from those `since` a send or from the whole thread. */
export type Recognise = (since: Message[], thread: Message[]) => Message[];

/** Letter case counts: a corrected code or password is another message. */
export function plainText(text: string): string {
  return stripInvisible(text).normalize().replace(/\s+/g, " ").trim();
}

export function sameText(a: string, b: string): boolean {
  return plainText(a) === plainText(b);
}

/** Teletype never shows a username, so one whose dialog is not known may be anybody named in another way. */
export function samePerson(a: Addressee, b: Addressee): "yes" | "no" | "maybe" {
  if (a.dialogId && b.dialogId) return a.dialogId === b.dialogId ? "yes" : "no";
  if (a.addressHash && a.addressHash === b.addressHash) return "yes";
  return a.byUsername !== b.byUsername && [a, b].some((side) => side.byUsername && !side.dialogId) ? "maybe" : "no";
}

function newerThan(thread: Message[], isEdge: (message: Message) => boolean): Message[] {
  const edge = thread.findIndex(isEdge);
  return edge < 0 ? thread : thread.slice(0, edge);
}

function since({ lastSeenId, startedAt }: Attempt, thread: Message[]): Message[] {
  const isLastSeen = ({ id }: Message): boolean => id === lastSeenId;
  if (thread.some(isLastSeen)) return newerThan(thread, isLastSeen);
  // With only times to go by, nothing doubtful may lift the block: neither the question that the send answers, nor an
  // earlier try that failed.
  const earliest = ({ author, status }: Message): number =>
    author === "client" ? startedAt + SKEW_MS : startedAt - (status === "failed" ? SECOND : SKEW_MS);
  return newerThan(thread, ({ author, createdAt = 0 }) => author === "client" && createdAt < startedAt)
    .filter((message) => (message.createdAt ?? 0) >= earliest(message));
}

/** The attempt, as accepted if the thread shows that it got through. */
export function settle(attempt: Attempt, thread: Message[], recognise: Recognise): Attempt {
  if (attempt.messageIds.length > 0) return attempt;
  const outgoing = since(attempt, thread).filter(({ author }) => author === "operator");
  const messageIds = recognise(outgoing, thread).map(({ id }) => id);
  return messageIds.length > 0 ? { ...attempt, accepted: true, messageIds } : attempt;
}

export function deliveryFailed({ messageIds, queued }: Attempt, thread: Message[]): boolean {
  return !queued && thread.some(({ id, status }) => status === "failed" && messageIds.includes(id));
}

/** A failed delivery lifts the block, and so does a newer message from the customer. */
export function stillBlocks(attempt: Attempt, thread: Message[]): boolean {
  const isOwn = ({ id }: Message): boolean => attempt.messageIds.includes(id);
  const later = newerThan(!attempt.lastSeenId && thread.some(isOwn) ? thread : since(attempt, thread), isOwn);
  return !deliveryFailed(attempt, thread) && later.every(({ author }) => author !== "client");
}

/** The message, whoever sent it, that already gave the customer this text since they last wrote. */
export function findRepeat(thread: Message[], text: string, notBefore: number = -Infinity): Message | undefined {
  return newerThan(thread, ({ author }) => author === "client").find((message) =>
    message.status !== "failed" && (message.createdAt ?? Infinity) >= notBefore && sameText(message.text, text)
  );
}

/** What was written after the message that a reply answers. Undefined if the thread does not have that message. */
export function writtenAfter(thread: Message[], messageId: string): Message[] | undefined {
  const edge = thread.findIndex(({ id }) => id === messageId);
  return edge < 0 ? undefined : thread.slice(0, edge).filter(({ status }) => status !== "failed");
}
