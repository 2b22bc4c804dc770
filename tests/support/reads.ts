import { dialogsOf, emptyProject, named } from "../../evals/projects/mod.ts";
import { TEST_NOW } from "./clock.ts";
import { openDesk } from "./harness.ts";

/** One test on the demo project for each wire form. */
export function testBothWires(name, run, options = {}) {
  for (const wire of ["likely", "alternate"]) {
    Deno.test(`${name} (${wire} wire)`, async () => {
      await using desk = await openDesk({ ...options, fakeOptions: { ...options.fakeOptions, wire } });
      await run(desk);
    });
  }
}

export function openEmptyDesk(options = {}) {
  return openDesk({ project: emptyProject({ now: TEST_NOW }), ...options });
}

export function latestDialog(project, clientName) {
  return dialogsOf(project, named(project.clients, clientName))[0];
}

/** Every result that following `next_cursor` gives. `between` runs after each but the last. */
export async function follow(desk, tool, args, between) {
  const results = [];
  while (true) {
    const result = await desk.ok(tool, { ...args, cursor: results.at(-1)?.data.next_cursor ?? args.cursor });
    results.push(result);
    const cursor = result.data.next_cursor;
    if (!cursor) return results;
    if (!result.text.includes(cursor)) throw new Error("The text lacks the cursor");
    if (results.length > 500) throw new Error("The cursors do not end");
    await between?.(result, results.length);
  }
}
