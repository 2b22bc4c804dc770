import assert from "node:assert/strict";
import * as fc from "fast-check";
import { addDialog, closeDialog, customerWrites, generateProject } from "../../evals/projects/mod.ts";
import { scan, scanAll } from "../../lib/teletype/mod.ts";
import { TEST_NOW } from "../support/clock.ts";
import { connect } from "./connect.ts";

const openDialogs = (api, paging) => api.listDialogs({ status: "open", ...paging });
const ids = (rows) => rows.map(({ id }) => id).sort();

/** Six pages of ten open dialogs. */
function sixPages(options = {}) {
  const project = generateProject({ now: TEST_NOW, clients: 60, openDialogs: 60, messages: 100 });
  return {
    ...connect({ project, maxPageSize: 10, ...options }),
    open: () => project.dialogs.filter(({ open }) => open),
  };
}

Deno.test("a calm list is read once: in two round trips, or in one when its length is guessed", async () => {
  const { api, fake, open } = sixPages({ lockStep: true, lastPageRepeats: true });
  assert.deepEqual(ids(await scanAll(api, openDialogs)), ids(open()));
  assert.deepEqual([fake.requestCount(), fake.roundTrips()], [6, 2]);
  fake.resetRequests();
  assert.deepEqual(ids(await scanAll(api, openDialogs, { speculate: 8 })), ids(open()));
  assert.equal(fake.roundTrips(), 1);
});

Deno.test("a scan that is cut short says why and where to go on", async () => {
  const { api, call, fake, open } = sixPages();
  const first = await scan(api, openDialogs, { maxPages: 2 });
  assert.deepEqual([first.complete, first.stop, first.nextPage, first.total], [false, "pages", 3, 60]);
  const rest = await scan(api, openDialogs, { startPage: first.nextPage });
  assert.equal(rest.complete, true);
  assert.deepEqual(ids([...first.rows, ...rest.rows]), ids(open()));

  const enough = await scan(api, openDialogs, { until: (rows) => rows.length >= 25 });
  assert.deepEqual([enough.complete, enough.stop, enough.rows.length], [false, "satisfied", 30]);
  const late = await scan(call({ timeLeft: () => 5000 }), openDialogs);
  assert.deepEqual([late.complete, late.stop, late.nextPage], [false, "time", 2]);

  fake.inject({ on: ({ params }) => params.page === "4", kind: "error", times: Infinity });
  const failed = await scan(api, openDialogs);
  assert.deepEqual([failed.complete, failed.stop, failed.nextPage, failed.error.code], [
    false,
    "failure",
    4,
    "server_error",
  ]);
  await assert.rejects(scanAll(api, openDialogs), { code: "server_error" });
  await assert.rejects(scan(api, openDialogs, { startPage: 4 }), { code: "server_error" });
});

Deno.test("a complete scan has every row that stayed in the list, however the others shift", async () => {
  const change = fc.tuple(fc.integer({ min: 1, max: 8 }), fc.constantFrom("new", "bump", "close"), fc.nat(59));
  await fc.assert(
    fc.asyncProperty(fc.array(change, { maxLength: 3 }), async (changes) => {
      const { api, fake, project, open } = sixPages();
      const before = open();
      let served = 0;
      fake.before("/dialogs", () => {
        for (const [, what, index] of changes.filter(([at]) => at === served)) {
          if (what === "close") closeDialog(project, before[index]);
          else customerWrites(project, what === "new" ? addDialog(project) : before[index], "Hello?");
        }
        served++;
      });
      const { rows, complete } = await scan(api, openDialogs, { width: 1 });
      const found = new Set(ids(rows));
      assert.deepEqual([complete, found.size], [true, rows.length]);
      const closed = changes.filter(([, what]) => what === "close").map(([, , index]) => before[index]);
      assert.deepEqual(ids(before.filter((dialog) => !closed.includes(dialog) && !found.has(dialog.id))), []);
    }),
    { seed: 1, numRuns: 150 },
  );
});

Deno.test("a list that never settles is reported as incomplete", async () => {
  const { api, fake, project, open } = sixPages();
  fake.after("/dialogs", () => closeDialog(project, open()[0]));
  const { complete, stop, error } = await scan(api, openDialogs);
  assert.deepEqual([complete, stop], [false, "shifting"]);
  assert.match(error.message, /kept changing/);
});

Deno.test("a total that counts rows which are never served, or no total at all, does not stop a scan", async () => {
  for (const counters of [{ totalItems: 9, totalPages: 2 }, {}]) {
    const { api } = connect({
      fetch(request) {
        const page = Math.min(2, Number(new URL(request.url).searchParams.get("page")));
        const items = [{ id: `a${page}` }, { id: `b${page}` }];
        return Promise.resolve(Response.json({ success: true, data: { ...counters, pageSize: 2, items } }));
      },
    });
    assert.deepEqual(ids(await scanAll(api, openDialogs)), ["a1", "a2", "b1", "b2"]);
  }
});
