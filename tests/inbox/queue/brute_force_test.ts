import assert from "node:assert/strict";
import * as projects from "../../../evals/projects/mod.ts";
import { createRandom } from "../../../evals/projects/random.ts";
import { DAY, MINUTE, SECOND } from "../../../lib/clock.ts";
import { silentObserver } from "../../../lib/telemetry/observer.ts";
import { TEST_NOW } from "../../support/clock.ts";
import { openDesk } from "../../support/harness.ts";
import { backlogOf, eventsOf, figuresOf, OFFICE_HOURS, queueOf } from "./brute_force.ts";
import { stillClock } from "./still_clock.ts";

const SEEDS = Number(Deno.env.get("SEEDS") ?? 4);

async function checkQueue({ ok, project, clock }, settings) {
  const expected = queueOf(project, clock.now(), settings);
  const [waiting, thanks] = [[], []];
  let data;
  do {
    ({ data } = await ok("triage_inbox", { limit: 15, sla_minutes: settings.sla, cursor: data?.next_cursor }));
    assert.ok(data.coverage.complete);
    waiting.push(...data.dialogs);
    thanks.push(...data.likely_no_reply_needed);
  } while (data.has_more);
  const told = (
    row,
  ) => [row.dialog_id, Date.parse(row.waiting_since), row.waiting_minutes, row.sla_breached, row.unanswered_count];
  const known = (row) => [row.dialog.id, row.since, Math.floor(row.waited / MINUTE), row.late, row.asked.length];
  assert.ok(waiting.length > 0);
  assert.deepEqual(waiting.map(told), expected.waiting.map(known));
  assert.deepEqual(thanks.map((row) => told(row).slice(0, 3)), expected.thanks.map((row) => known(row).slice(0, 3)));
  assert.deepEqual(
    waiting.map((row) => row.unanswered_messages[0]?.text),
    expected.waiting.map(({ asked }) => asked[0]?.text),
  );
  for (const { name, waiting: count, sla_breached } of data.totals.by_channel) {
    const { id } = projects.named(project.channels, name);
    const rows = expected.waiting.filter(({ dialog }) => dialog.channelId === id);
    assert.deepEqual([count, sla_breached], [rows.length, rows.filter(({ late }) => late).length]);
  }
  assert.deepEqual(
    data.totals.by_operator.map((group) => group.waiting).sort(),
    [...Map.groupBy(expected.waiting, ({ dialog }) => dialog.operatorId).values()].map(({ length }) => length).sort(),
  );
}

async function checkReports({ ok, project, clock }, settings, random) {
  const events = eventsOf(project, clock.now(), settings);
  const during = (from, to) => events.filter(({ at }) => at >= from && at < to);
  for (const group_by of ["category", "operator", "channel", "day"]) {
    const until = clock.now() + SECOND - random.pick([0, 0, 1, 3]) * DAY;
    const since = until - random.between(DAY / MINUTE, 9 * DAY / MINUTE) * MINUTE;
    const extras = group_by !== "category" || random.chance(0.5);
    const expected = (part) => {
      const { closed, ratings, ...usual } = figuresOf(part, settings);
      return extras ? { ...usual, closed, ratings } : usual;
    };
    const { data } = await ok("get_support_report", {
      since: new Date(since).toISOString(),
      until: new Date(until).toISOString(),
      group_by,
      include: extras ? ["ratings", "closed"] : undefined,
      sla_minutes: settings.sla,
    });
    const current = during(since, until).filter(({ kind }) => extras || kind !== "closed");
    const [now, before] = [expected(current), expected(during(2 * since - until, since))];
    assert.ok(data.coverage.complete);
    assert.deepEqual(data.totals, now);
    assert.deepEqual(data.previous.totals, before);
    for (const [name, { difference, percent }] of Object.entries(data.change)) {
      assert.ok(Math.abs(difference - (now[name] - before[name])) < 0.051, name);
      if (percent !== null) assert.ok(Math.abs(percent - (now[name] / before[name] - 1) * 100) < 0.051, name);
    }
    assert.deepEqual(data.backlog, backlogOf(project, clock.now(), settings));
    const names = new Set([
      ...current.flatMap((event) => event[group_by] ?? []),
      ...data.groups.map(({ name }) => name),
    ]);
    for (const name of names) {
      const { apart: _, ...row } = data.groups.find((group) => group.name === name);
      const figures = expected(current.filter((event) => event[group_by] === name));
      if (group_by === "operator") delete figures.incoming;
      assert.deepEqual(row, { name, ...figures });
    }
    if (!extras) continue;
    const lowest = current.filter(({ rate }) => rate).sort((a, b) => a.rate - b.rate || b.at - a.at).slice(0, 5);
    assert.deepEqual(
      data.lowest_rated.map((row) => [row.rate, row.dialog_id]),
      lowest.map(({ rate, dialog }) => [rate, dialog.id]),
    );
  }
}

/** Questions, thanks, bots, replies, lost replies and closings, over some hours. */
function liveOn({ project, clock }, random) {
  const busy = Array.from({ length: 12 }, () => random.pick(project.dialogs));
  for (let step = 0; step < 60; step++) {
    clock.advance(random.pick([1, 4, 6, 90, 1800]) * SECOND);
    const dialog = random.pick(busy);
    if (!dialog.open || random.chance(0.6)) {
      projects.customerWrites(project, dialog, random.pick(["Где заказ?", "Алло!", "Спасибо!", "Спасибо, а чек?"]));
      if (random.chance(0.6)) continue;
      clock.advance(random.pick([0, 2, 5, 6]) * SECOND);
      projects.operatorWrites(project, dialog, "Скоро ответим", {
        author: "bot",
        clearsUnanswered: random.chance(0.5),
      });
    } else if (random.chance(0.7)) {
      const status = random.pick(["delivered", "delivered", "failed"]);
      projects.operatorWrites(project, dialog, `Ответ ${step}`, { status, clearsUnanswered: random.chance(0.8) });
    } else if (random.chance(0.5)) projects.closeDialog(project, dialog, { rate: random.between(1, 5) });
    else {
      dialog.unanswered = !dialog.unanswered;
      projects.touch(project);
    }
  }
}

function rewriteHistory({ project }, random) {
  for (let step = 0; step < 40; step++) {
    const { messages, sessions } = random.pick(project.dialogs.filter(({ open }) => open || step % 2));
    const message = random.pick(messages.slice(-4));
    const hasCompany = messages.filter(({ sessionId }) => sessionId === sessions.at(-1).id).length > 1;
    if (hasCompany && random.chance(0.5)) projects.deleteMessage(project, message);
    else projects.editMessage(project, message, random.pick(["Thanks!", "Исправлено"]));
  }
}

for (const messageOrder of ["global", "grouped"]) {
  for (let seed = 1; seed <= SEEDS; seed++) {
    Deno.test(`the queue and every figure equal brute force: seed ${seed}, ${messageOrder} order`, async () => {
      await using cleanUp = new AsyncDisposableStack();
      const folder = cleanUp.adopt(await Deno.makeTempDir(), (path) => Deno.remove(path, { recursive: true }));
      const random = createRandom(seed);
      const settings = { office: seed % 2 === 0, sla: random.pick([5, 30, 120]) };
      const size = { clients: 50, openDialogs: 30, messages: seed % 4 < 2 ? 500 : 1500, historyDays: 30 };
      const desk = cleanUp.use(
        await openDesk({
          clock: stillClock(),
          project: projects.generateProject({ now: TEST_NOW, seed, ...size }),
          // Small pages make the lists long, so that the copy holds only parts of threads.
          fakeOptions: { messageOrder, wire: { seed }, pairLimit: false, maxPageSize: seed % 3 ? 100 : 10 },
          env: { TELETYPE_MCP_DATA_DIR: folder, TELETYPE_MCP_WORKING_HOURS: settings.office ? OFFICE_HOURS : "" },
        }),
      );
      const checks = [() => checkQueue(desk, settings), () => checkReports(desk, settings, random)];
      const check = async () => {
        for (const each of seed % 4 < 2 ? checks : checks.toReversed()) await each();
      };
      const { mirrors, teletype } = desk.app.runtime;
      const api = teletype.forCall(desk.project.token, { timeLeft: () => Infinity, observer: silentObserver });

      await check();
      liveOn(desk, random);
      await check();
      await mirrors.sync(api);
      rewriteHistory(desk, random);
      await mirrors.sync(api, { full: true });
      await check();
    });
  }
}
