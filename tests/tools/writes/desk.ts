import assert from "node:assert/strict";
import { clientOf, dialogsOf, LANDMARKS, named, sentMessages } from "../../../evals/projects/mod.ts";
import { openDesk } from "../../support/harness.ts";

export const REPLY = "send_reply_to_client";
export const RESOLVE = "resolve_conversation";

/** A desk on the demo project, with shorthands for writes. */
export async function openWriteDesk(options = {}) {
  const desk = await openDesk(options);
  const { project, fake } = desk;
  const dialog = (landmark) => dialogsOf(project, named(project.clients, LANDMARKS[landmark]))[0];
  const write = async (name, args) => (await desk.ok(name, { ...args, confirm: true })).data;
  return {
    ...desk,
    dialog,
    write,
    anna: dialog("anna"),
    clientOf: (dialog) => clientOf(project, dialog),
    sent: () => sentMessages(project),
    reply: (dialog, text, more) => write(REPLY, { recipient_dialog_id: dialog.id, text, ...more }),
    /** Previews, and checks that nothing was written. */
    async preview(name, args) {
      const before = fake.writes().length;
      const result = await desk.ok(name, { ...args, dry_run: true });
      assert.equal(fake.writes().length, before);
      assert.equal(result.data.dry_run, true);
      return result;
    },
    /** The dry run and the real call both refuse, in the same words, and write nothing. */
    async refuses(name, args, pattern) {
      const before = fake.writes().length;
      const text = await desk.fails(name, { ...args, confirm: true });
      assert.match(text, pattern);
      assert.equal(await desk.fails(name, { ...args, dry_run: true }), text);
      assert.equal(fake.writes().length, before);
      return text;
    },
  };
}

/** One test for each wire form. */
export function deskTest(name, run, options = {}) {
  for (const wire of ["likely", "alternate"]) {
    Deno.test(`${name} (${wire})`, async () => {
      await using desk = await openWriteDesk({ ...options, fakeOptions: { wire, ...options.fakeOptions } });
      await run(desk);
    });
  }
}
