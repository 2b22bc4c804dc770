import assert from "node:assert/strict";
import { asked } from "../../evals/playbooks/fixtures.ts";
import { DAY, HOUR, MINUTE } from "../../lib/clock.ts";
import { durationIn } from "../../lib/playbooks/duration.ts";
import { openFixture, storedText } from "./setup.ts";

const LENGTHS = {
  wait: {
    "longer than 30 minutes": 30 * MINUTE,
    "over an hour": HOUR,
    "waiting 1.5h": 90 * MINUTE,
    "more than half an hour": 30 * MINUTE,
    "дольше получаса": 30 * MINUTE,
    "больше часа": HOUR,
    "longer than twenty minutes": "unclear",
    "over 1 hour 30 minutes": "unclear",
    "over 5 minutes or over 2 days": "unclear",
    "who wrote in the last 2 hours": undefined,
    "I leave in an hour": undefined,
    "we get 100 chats a day": undefined,
    "отвечай более часто": undefined,
    "I'm done, order 4512": undefined,
  },
  silence: {
    "старше недели": 7 * DAY,
    "больше 5 дней": 5 * DAY,
    "idle for two weeks": 14 * DAY,
    "старше трёх дней": 3 * DAY,
    "quiet for a month": 30 * DAY,
    "older than a year": 365 * DAY,
    "молчат полгода": 180 * DAY,
    "older than twenty five days": "unclear",
    "старше двадцати пяти дней": "unclear",
    "idle for a couple of weeks": "unclear",
    "месячной давности": "unclear",
    "since October": "unclear",
    "I do it once a day": "unclear",
    "a monthly cleanup, I'd say today": undefined,
  },
  period: {
    "in the last 2 days": 2 * DAY,
    "за неделю": 7 * DAY,
    "this month": 30 * DAY,
    "за последние 10 дней": 10 * DAY,
    "over the last few weeks": "unclear",
    "it broke an hour ago, last night too": undefined,
  },
};

Deno.test("a length of time is read only where the goal sets it, and is unclear where it may", () => {
  for (const [kind, cases] of Object.entries(LENGTHS)) {
    for (const [goal, length] of Object.entries(cases)) assert.equal(durationIn(goal, kind), length, goal);
  }
});

Deno.test("a limit or a scope that cannot be read from the goal is asked for, not dropped", async () => {
  await using desk = await openFixture("stale-dialogs");
  const cases = [
    ["close stale dialogs in Telegram", { channel: "Telegram" }],
    ["закрой зависшие диалоги в вотсапе", { channel: "WhatsApp" }],
    ["close stale dialogs in the site chat", { channel: "Site chat" }],
    ["close Gleb's stale dialogs", { operator: "Глеб Родин" }],
    ["закрой зависшие диалоги глеба", { operator: "Глеб Родин" }],
    ["close my stale dialogs", { operator: "Daniel Reed" }],
    ["close dialogs idle for a fortnight", { idle_days: 14 }],
    ["let's close stale dialogs, it's time", {}],
  ];
  for (const [goal, input] of cases) {
    assert.deepEqual((await desk.ok("solve_task", { goal })).data.missing ?? [], Object.keys(input), goal);
    assert.equal((await desk.ok("solve_task", { goal, input })).data.status, "completed", goal);
  }
  const { data, text } = await desk.ok("plan_task", { goal: cases[0][0] });
  assert.deepEqual([data.next, data.loop.initiate], [undefined, false]);
  assert.match(text, /input\.channel/);
});

Deno.test("a goal's own limit is not declared met by a looser earlier run", async () => {
  await using desk = await openFixture();
  asked(desk.project, HOUR);
  await desk.run("clear-inbox", { sla_minutes: 500 });
  const goal = "nobody is waiting longer than 10 minutes";
  assert.match(await desk.fails("verify_task", { goal }), /cannot change sla_minutes/);
});

Deno.test("words that a goal quotes are not stored", async () => {
  await using desk = await openFixture();
  for (const rest of ['with "secret"', "with «secret»", "with 'secret'", "with this: secret", "\nsecret"]) {
    await desk.ok("solve_task", { goal: `Clear the inbox ${rest}` });
  }
  assert.match(await storedText(desk), /Clear the inbox with this/);
  assert.doesNotMatch(await storedText(desk), /secret/);
});

Deno.test("a recollection offers neither an old shift nor another playbook", async () => {
  await using desk = await openFixture();
  await desk.ok("solve_task", { goal: "rebalance the dialogs", input: { on_shift: "Daniel Reed" } });
  const recall = async (goal) => (await desk.ok("recall_context", { goal })).data;
  const { recommendedNext } = await recall("rebalance the dialogs");
  assert.deepEqual(recommendedNext.arguments, { skillId: "rebalance-load", input: {} });
  assert.equal((await recall("close stale dialogs")).memoryDecision, "create");
});
