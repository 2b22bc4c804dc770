import assert from "node:assert/strict";
import * as fc from "fast-check";
import { applyAcceptance } from "../../lib/playbooks/acceptance.ts";
import { advance, MAX_ROUNDS } from "../../lib/playbooks/counters.ts";
import { compare, snapshotOf } from "../../lib/playbooks/delta.ts";
import { openExecution } from "../../lib/playbooks/envelope.ts";
import { gateOf, rankFixes } from "../../lib/playbooks/report.ts";

const score = (status, primary = false) => ({ label: "", value: 1, status, primary });
const finding = (findingId, severity, more = {}) => ({
  findingId,
  severity,
  workstream: "a",
  howToFix: ["x"],
  ...more,
});
const report = (more) => ({ scores: { a: score("good") }, findings: [], incomplete: false, ...more });
const backlog = (subjects) => snapshotOf(report({ findings: [finding("late", "high", { subjects })] }));

Deno.test("the gate applies its rules in order", () => {
  const cases = [
    [{}, "pass"],
    [{ incomplete: true }, "fail"],
    [{ incomplete: true, scores: { a: score("unknown") } }, "fail"],
    [{ findings: [finding("f", "high")] }, "fail"],
    [{ findings: [finding("f", "medium")] }, "pass"],
    [{ findings: [finding("f", "low")], gatePolicy: "clean" }, "fail"],
    [{ scores: { a: score("poor") } }, "fail"],
    [{ scores: { a: score("unknown", true) } }, "unknown"],
    [{ scores: { a: score("good"), b: score("unknown") } }, "pass"],
    [{ scores: { a: score("good"), b: score("unknown", true) } }, "fail"],
    [{ scores: { a: score("needs_improvement", true) } }, "pass"],
    [{ scores: { a: score("needs_improvement", true) }, gatePolicy: "ship" }, "fail"],
  ];
  for (const [more, gate] of cases) assert.equal(gateOf(report(more)), gate, JSON.stringify(more));
});

Deno.test("fixes rank by severity, then by having a call; noise is dropped and twelve are kept", () => {
  const findings = [
    finding("noise", "low"),
    finding("idle", "low", { workstream: "b", howToFix: [] }),
    finding("small", "low", { workstream: "b" }),
    finding("middle", "medium"),
    finding("manual", "high"),
    finding("ready", "high", { remedy: {} }),
  ];
  assert.deepEqual(rankFixes(report({ findings })).map((f) => f.findingId), ["ready", "manual", "middle", "small"]);
  assert.equal(rankFixes(report({ findings: Array(20).fill(findings[3]) })).length, 12);
});

Deno.test("a delta sees progress inside a grouped finding", () => {
  const before = backlog(["a", "b", "c"]);
  assert.equal(compare(before, backlog(["c"])).status, "improved");
  assert.equal(compare(before, backlog(["c", "b", "a"])).status, "unchanged");
  assert.equal(compare(before, backlog(["a", "b", "c", "d"])).status, "regressed");
  assert.equal(compare(before, snapshotOf(report({ incomplete: true }))).status, "unknown");
  assert.deepEqual(compare(before, snapshotOf(report())).resolvedFindings, ["late"]);
});

Deno.test("every loop that does not pass is stopped in time, and stays stopped", async () => {
  const round = fc.record({
    gate: fc.constantFrom("fail", "unknown"),
    snapshot: fc.option(fc.subarray(["a", "b", "c", "d"]).map(backlog), { nil: undefined }),
    requests: fc.nat(9),
  });
  await fc.assert(
    fc.property(fc.array(round, { minLength: MAX_ROUNDS + 1, maxLength: 10 }), (rounds) => {
      let counters;
      for (const [index, each] of rounds.entries()) {
        const wasStopped = counters?.stop;
        counters = advance(counters, each);
        assert.equal(counters.round, index);
        if (wasStopped || index >= MAX_ROUNDS) assert.ok(counters.stop);
        if (index < 2) assert.ok(!counters.stop);
      }
    }),
    { seed: 6 },
  );
});

Deno.test("steady progress is stopped only by the round limit, and a pass lifts a stop", () => {
  let counters;
  for (let left = 9; left >= 4; left--) {
    assert.equal(counters?.stop, undefined);
    counters = advance(counters, { gate: "fail", snapshot: backlog([..."abcdefghi".slice(0, left)]), requests: 1 });
  }
  assert.deepEqual([counters.stop, counters.requests], ["max_rounds", 6]);
  const passed = advance(counters, { gate: "pass", snapshot: snapshotOf(report()), requests: 1 });
  assert.equal(passed.stop, undefined);
  assert.equal(advance(passed, { gate: "fail", snapshot: backlog(["z"]), requests: 1 }).round, 0);
});

Deno.test("only a new low earns a round, so a backlog that refills is stopped", () => {
  let counters;
  for (let round = 0; !counters?.stop; round++) {
    const subjects = Array.from({ length: round % 2 ? 50 : 100 }, (_, index) => `${round}:${index}`);
    counters = advance(counters, { gate: "fail", snapshot: backlog(subjects), requests: 1 });
  }
  assert.deepEqual([counters.stop, counters.round], ["max_rounds", MAX_ROUNDS + 1]);
});

Deno.test("inputs that differ only in a nested value get different default keys", () => {
  const key = (goal, input) => openExecution(goal, input, {}).idempotencyKey;
  assert.notEqual(key("go", { a: { b: 1 } }), key("go", { a: { b: 2 } }));
  assert.equal(key(" Go ", { a: 1, b: 2 }), key("go", { b: 2, a: 1 }));
});

Deno.test("acceptance reads a bound in signs or words, and leaves the rest unchecked", () => {
  const scores = { wait: { ...score("good"), value: 10 }, days: { ...score("unknown"), value: null } };
  const expected = {
    "wait<=10": "met",
    "Wait is at most 9": "unmet",
    "wait не меньше 9,5": "met",
    "wait < 10": "unmet",
    "wait > 9.": "met",
    "wait is 10": "met",
    "days >= 1": "unmet",
    "wait != 3": "unchecked",
    "mood <= 3": "unchecked",
    "constructor = 1": "unchecked",
    "wait < 20 unless it is Sunday": "unchecked",
  };
  const [judged, outcomes] = applyAcceptance(report({ scores }), Object.keys(expected), ({ en }) => en);
  assert.deepEqual(Object.fromEntries(outcomes.map(({ entry, status }) => [entry, status])), expected);
  assert.equal(judged.findings.length, 3);
});
