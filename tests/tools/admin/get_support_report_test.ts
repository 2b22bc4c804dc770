import assert from "node:assert/strict";
import * as projects from "../../../evals/projects/mod.ts";
import { DAY, HOUR, MINUTE } from "../../../lib/clock.ts";
import { stillClock } from "../../inbox/queue/still_clock.ts";
import { TEST_NOW } from "../../support/clock.ts";
import { openDesk } from "../../support/harness.ts";
import { openEmptyDesk, testBothWires } from "../../support/reads.ts";

const { addDialog, customerWrites, operatorWrites } = projects;

function answeredIn(project, at, minutes) {
  const dialog = addDialog(project, { at });
  customerWrites(project, dialog, "Help", { at });
  if (minutes) operatorWrites(project, dialog, "Here", { at: at + minutes * MINUTE });
  return dialog;
}

Deno.test("a day's figures are those worked out by hand", async () => {
  await using desk = await openEmptyDesk({ clock: stillClock() });
  const midnight = TEST_NOW - 12 * HOUR;
  for (const minutes of [2, 10, 30, 90, undefined]) answeredIn(desk.project, midnight, minutes);
  answeredIn(desk.project, TEST_NOW - MINUTE);
  answeredIn(desk.project, midnight - MINUTE, 10);
  const { data, text } = await desk.ok("get_support_report", { since: "12.03.2026", until: "today" });
  assert.deepEqual(data.period, { since: "2026-03-12T00:00:00+03:00", until: "2026-03-12T23:59:59+03:00" });
  assert.deepEqual(data.totals, {
    incoming: 6,
    outgoing: 5,
    failed_deliveries: 0,
    new_conversations: 6,
    answered: 4,
    unanswered: 2,
    first_response_median_seconds: 1200,
    first_response_p90_seconds: 5400,
    within_target_percent: 60,
  });
  assert.match(text, /^First response, median \| 20m \| 10m \| \+100%$/m);
  assert.match(text, /^Answered within the target \| 60% \| 100% \| -40 pp$/m);
  assert.match(text, /Waiting now: 2, past the target: 1/);
});

Deno.test("an old appeal that goes on is not new, and one closed long after its last message is counted", async () => {
  const project = projects.generateProject({ now: TEST_NOW - 20 * DAY, messages: 1500 });
  await using desk = await openDesk({ project });
  customerWrites(project, answeredIn(project, TEST_NOW - 300 * DAY, 5), "And another thing");
  projects.closeDialog(project, answeredIn(project, TEST_NOW - 200 * DAY, 5), { rate: 2 });
  const { data } = await desk.ok("get_support_report", { include: ["closed", "ratings"] });
  const { incoming, new_conversations, closed, ratings, first_response_median_seconds: median } = data.totals;
  assert.deepEqual([incoming, new_conversations, closed, ratings, median], [1, 0, 1, [{ rate: 2, count: 1 }], null]);
});

testBothWires("the text alone holds every group and every low rating", async (desk) => {
  const { data, text } = await desk.ok("get_support_report", {
    since: "30d",
    group_by: "operator",
    include: ["ratings"],
  });
  assert.ok(data.groups.some(({ apart }) => apart === "unknown") && data.lowest_rated.length > 0);
  for (const { name, outgoing } of data.groups) assert.ok(text.includes(`\n${name} | ${outgoing} |`), name);
  for (const { link_to_dialog } of data.lowest_rated) assert.ok(text.includes(link_to_dialog));
});

Deno.test("a partial history is said to be so and is compared with nothing", async () => {
  await using desk = await openDesk();
  const isBeyondHead = ({ endpoint, params }) => endpoint === "/messages" && (params.page !== "1" || !!params.dialogId);
  desk.fake.inject({ on: isBeyondHead, kind: "error", times: Infinity });
  const { data, text } = await desk.ok("get_support_report", { since: "60d" });
  assert.deepEqual([data.coverage.complete, data.previous, data.change], [false, undefined, undefined]);
  assert.match(text, /^Incomplete.*not compared/);
  desk.fake.clearFaults();
  assert.ok((await desk.ok("get_support_report", { since: "60d" })).data.coverage.complete);
});

Deno.test("appeals that could not be read are named, and the next call reads only those", async () => {
  await using desk = await openDesk();
  const { id } = desk.project.dialogs.find(({ open }) => !open);
  desk.fake.inject({ on: (request) => request.id === id, kind: "error", times: Infinity });
  const { data } = await desk.ok("get_support_report", { include: ["closed"] });
  assert.match(data.coverage.reason, /appeals of 1 dialogs/);
  assert.equal(data.change.closed, undefined);
  desk.fake.clearFaults();
  desk.fake.resetRequests();
  assert.ok((await desk.ok("get_support_report", { include: ["closed"] })).data.coverage.complete);
  assert.equal(desk.fake.requestsTo("/dialog/sessions").length, 1);
});

Deno.test("a period that cannot be reported is refused with its cause", async () => {
  await using desk = await openDesk();
  assert.match(await desk.fails("get_support_report", { since: "last spring" }), /not a date/);
  assert.match(await desk.fails("get_support_report", { since: "2031-01-01" }), /not begun/);
  assert.match(await desk.fails("get_support_report", { since: "1990-01-01", group_by: "day" }), /two years/);
  assert.match(
    (await desk.ok("get_support_report", { since: "700d", group_by: "day" })).data.hint,
    /Groups 1 to \d+ of 701/,
  );
});
