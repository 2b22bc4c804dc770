import { byId, channelOf, dialogsOf, view } from "../../projects/lookup.ts";
import type { FakeDialog, FakeMessage } from "../../projects/types.ts";
import { type Call, type Endpoints, flag, optional, page, type Rows } from "../call.ts";
import { messageRow } from "../encode.ts";
import { orderedDialogs } from "./dialogs.ts";

function newestFirst(messages: readonly FakeMessage[]): Rows<FakeMessage> {
  const mirrored = (index: number): number => Math.max(0, messages.length - index);
  return { length: messages.length, slice: (from, to) => messages.slice(mirrored(to), mirrored(from)).reverse() };
}

/** Whole dialogs one after another, without copying their messages into one list. */
function grouped(dialogs: readonly FakeDialog[]): Rows<FakeMessage> {
  let length = 0;
  const ends = dialogs.map((dialog) => length += dialog.messages.length);
  function firstEndingAfter(offset: number): number {
    let [low, high] = [0, ends.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (ends[middle] > offset) high = middle;
      else low = middle + 1;
    }
    return low;
  }
  function slice(from: number, to: number): FakeMessage[] {
    const rows: FakeMessage[] = [];
    for (let index = firstEndingAfter(from); index < dialogs.length && from + rows.length < to; index++) {
      const start = ends[index - 1] ?? 0;
      rows.push(...newestFirst(dialogs[index].messages).slice(Math.max(0, from - start), to - start));
    }
    return rows;
  }
  return { length, slice };
}

function matchingMessages(call: Call): Rows<FakeMessage> {
  const { project, behaviour: { messageOrder } } = call;
  const [dialogId, clientId, channelId] = ["dialogId", "clientId", "channelId"].map((key) => optional(call, key));
  const onlyActive = !channelId && flag(call, "onlyActive");
  const matches = (dialog: FakeDialog): boolean =>
    (!clientId || dialog.clientId === clientId) && (!channelId || dialog.channelId === channelId) &&
    (!onlyActive || channelOf(project, dialog).active);
  if (dialogId) {
    const dialog = byId(project.dialogs, dialogId);
    return newestFirst(dialog && matches(dialog) ? dialog.messages : []);
  }
  if (clientId) {
    const dialogs = dialogsOf(project, { id: clientId }).filter(matches);
    if (messageOrder === "grouped") return grouped(dialogs);
    return newestFirst(dialogs.toReversed().flatMap((dialog) => dialog.messages).sort((a, b) => a.at - b.at));
  }
  return view(project, `messages ${messageOrder} ${channelId} ${onlyActive}`, () => {
    if (messageOrder === "grouped") return grouped(orderedDialogs(project).filter(matches));
    if (!channelId && !onlyActive) return newestFirst(project.messages);
    return newestFirst(project.messages.filter((message) => matches(byId(project.dialogs, message.dialogId)!)));
  });
}

export const MESSAGE_LIST: Endpoints = {
  "GET /messages": (call) => page(call, matchingMessages(call), messageRow),
};
