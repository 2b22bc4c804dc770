import { planSend } from "../../../lib/inbox/writes/send.ts";
import { openStore } from "../../../lib/store/mod.ts";
import { TeletypeError } from "../../../lib/teletype/mod.ts";
import { steppedClock } from "../../support/clock.ts";

export const CHANNEL = { id: "channel", name: "Sales", type: "telegram", active: true };
export const UNCLEAR = new TeletypeError("timeout", { outcomeUnknown: true });

/**
 * The guard and its real store, over threads that a test sets by hand. It reaches the orders of events and the exact
 * moments that a whole server cannot be steered into.
 */
function openSender() {
  const clock = steppedClock(1e9);
  const store = openStore({ path: ":memory:", clock });
  const threads = { a: [], b: [] };
  const [dialogs, reads, posts] = [[], [], []];
  const api = {
    project: () => Promise.resolve({ id: "project" }),
    timeLeft: () => 45_000,
    uncancellable: () => api,
    listMessages({ dialogId }) {
      reads.push(dialogId);
      return Promise.resolve({ items: [...threads[dialogId]] });
    },
    listDialogs: ({ channelId }) => Promise.resolve({ items: dialogs.filter((row) => row.channelId === channelId) }),
    getDialog: (id) => Promise.resolve(dialogs.find((dialog) => dialog.id === id)),
  };
  const context = { api, clock, store };

  let count = 0;
  function write(dialogId, more) {
    const message = { id: `m${++count}`, author: "operator", text: "Hi", createdAt: clock.now(), ...more };
    threads[dialogId].unshift(message);
    return message.id;
  }
  const inDialog = (id, more) => (
    {
      channel: CHANNEL,
      dialog: { id },
      head: { messages: [...threads[id]], askedAt: clock.now(), answeredAt: clock.now() },
      ...more,
    }
  );
  /** Unless the test says otherwise, the message lands in the recipient's dialog, or else in dialog a. */
  function plan(recipient, { post, ...more } = {}, ownContext = context) {
    const dialogId = recipient.dialog?.id ?? "a";
    return planSend(ownContext, {
      recipient,
      content: "Hi",
      recognise: (since) => since.filter(({ text }) => text === "Hi"),
      async post() {
        posts.push(dialogId);
        return post ? await post() : { dialogId, messageIds: [write(dialogId)] };
      },
      ...more,
    });
  }
  const send = async (...args) => await (await plan(...args)).apply();
  return { ...context, context, threads, dialogs, reads, posts, write, inDialog, plan, send };
}

export function senderTest(name, run) {
  Deno.test(name, async () => {
    const sender = openSender();
    try {
      await run(sender);
    } finally {
      await sender.store.close();
    }
  });
}
