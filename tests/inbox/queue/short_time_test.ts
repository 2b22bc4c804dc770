// What one call has no time for, the next goes on with.
import assert from "node:assert/strict";
import { generateProject } from "../../../evals/projects/mod.ts";
import { SECOND } from "../../../lib/clock.ts";
import { TEST_NOW } from "../../support/clock.ts";
import { openDesk } from "../../support/harness.ts";
import { queueOf } from "./brute_force.ts";
import { stillClock } from "./still_clock.ts";

/** A call's deadline goes by `performance.now()`. Here each request takes a fixed share of it, and nothing else does. */
async function openSlowDesk(project, options) {
  const real = performance.now;
  const pace = { requestMs: 0 };
  let now = performance.now();
  performance.now = () => now;
  const desk = await openDesk({ project, clock: stillClock(), ...options });
  desk.fake.after(undefined, () => void (now += pace.requestMs));
  return {
    ...desk,
    pace,
    async [Symbol.asyncDispose]() {
      performance.now = real;
      await desk.close();
    },
  };
}

async function untilComplete(desk, tool, args) {
  const results = [];
  while (!results.at(-1)?.data.coverage.complete) {
    assert.ok(results.length < 15, "it stopped making progress");
    desk.fake.resetRequests();
    results.push({ ...await desk.ok(tool, args), requests: [...desk.fake.requests] });
  }
  return results;
}

for (const messageOrder of ["global", "grouped"]) {
  Deno.test(`a queue too long for one call is finished by the next ones (${messageOrder} order)`, async () => {
    const project = generateProject({ now: TEST_NOW, openDialogs: 480, messages: 9000 });
    await using desk = await openSlowDesk(project, { fakeOptions: { messageOrder } });
    desk.pace.requestMs = 1.5 * SECOND;
    const results = await untilComplete(desk, "triage_inbox", { limit: 5 });
    assert.match(results[0].text, /^Incomplete.*Threads not read: \d+[^]*Waiting: ≥/);

    const [first, second] = results.map(({ requests }) =>
      requests.filter(({ endpoint, params }) => endpoint === "/messages" && !params.dialogId)
        .map(({ params }) => Number(params.page))
    );
    const goneOn = second.filter((page) => page > 1);
    assert.ok(goneOn.length > 0 && Math.min(...goneOn) >= Math.max(...first) - 8, `${first} and then ${second}`);

    const { waiting } = queueOf(project, TEST_NOW, { sla: 30 });
    const { totals, dialogs } = results.at(-1).data;
    assert.equal(totals.waiting, waiting.length);
    assert.deepEqual(dialogs.map((row) => row.dialog_id), waiting.slice(0, 5).map(({ dialog }) => dialog.id));
  });

  Deno.test(`a report that runs out of time says so, and repeated, comes out right (${messageOrder} order)`, async () => {
    const project = generateProject({ now: TEST_NOW, clients: 100, messages: 5000 });
    const args = { since: "200d", include: ["closed"] };
    await using unhurried = await openDesk({ project, clock: stillClock() });
    const { data: right } = await unhurried.ok("get_support_report", args);
    await using desk = await openSlowDesk(project, { fakeOptions: { messageOrder } });
    desk.pace.requestMs = SECOND / 2;
    const results = await untilComplete(desk, "get_support_report", args);
    assert.match(results[0].text, /^Incomplete.*has time for.*not compared/);
    assert.equal(results[0].data.change, undefined);
    const { totals, change, backlog } = results.at(-1).data;
    assert.deepEqual([totals, change, backlog], [right.totals, right.change, right.backlog]);
  });
}

Deno.test("a report with no time left for its arithmetic is an error, not a wrong figure", async () => {
  await using desk = await openSlowDesk(generateProject({ now: TEST_NOW, clients: 20, messages: 90 }));
  await desk.ok("get_support_report");
  desk.fake.before(({ params }) => params.status === "open", () => desk.pace.requestMs = 60 * SECOND);
  assert.match(await desk.fails("get_support_report"), /no time left to count[^]*teletype-mcp report/);
});
