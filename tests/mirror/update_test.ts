import assert from "node:assert/strict";
import { generateProject } from "../../evals/projects/generate.ts";
import { createRandom } from "../../evals/projects/random.ts";
import {
  addDialog,
  customerWrites,
  deleteMessage,
  editMessage,
  operatorWrites,
  setDeliveryStatus,
} from "../../evals/projects/scenario.ts";
import { DAY, MINUTE } from "../../lib/clock.ts";
import { TEST_NOW } from "../support/clock.ts";
import { assertHolds, ORDERS, setUp } from "./setup.ts";

/** A call whose time ends after that many requests. */
function shortCall(call, requests) {
  const api = call({ timeLeft: () => api.requestCount < requests ? 45_000 : 0 });
  return api;
}

function liveOn(project, random, count) {
  for (let index = 0; index < count; index++) {
    const dialog = random.chance(0.2) ? addDialog(project) : random.pick(project.dialogs);
    (random.chance(0.6) ? customerWrites : operatorWrites)(project, dialog, `news ${project.messages.length}`);
  }
}

for (const messageOrder of ORDERS) {
  Deno.test(`any period equals the project's messages as they keep coming (${messageOrder} order)`, async () => {
    for (let seed = 1; seed <= 4; seed++) {
      await using world = setUp({ seed, messageOrder, wire: { seed } });
      const { project, clock, update } = world;
      const random = createRandom(seed);
      for (let step = 0; step < 6; step++) {
        const since = random.pick([1, 3, 20, 90, undefined].map((days) => days && TEST_NOW - days * DAY));
        const { coverage, held } = await update({ since });
        assert.equal(coverage.complete, true);
        assertHolds(held, project, since);
        clock.advance(random.pick([0, MINUTE]));
        liveOn(project, random, random.pick([1, 5, 130]));
      }
    }
  });

  Deno.test(`short calls say how far they got and go on from there (${messageOrder} order)`, async () => {
    await using world = setUp({ messageOrder, size: { clients: 300, messages: 4000 } });
    const { project, call, update, fake, clock } = world;
    const random = createRandom(5);
    let calls = 0;
    let claims = 0;
    let coverage;
    for (; !coverage?.complete; calls++) {
      assert.ok(calls < 15, "it stopped making progress");
      clock.advance(MINUTE);
      liveOn(project, random, 2);
      const result = await update({}, shortCall(call, 14));
      coverage = result.coverage;
      if (coverage.complete || coverage.completeFrom) assertHolds(result.held, project, coverage.completeFrom);
      if (coverage.completeFrom) claims++;
      if (!coverage.complete) assert.match(coverage.gap.hint.en, /Repeat the call/);
    }
    assert.ok(calls > 2 && claims > 0);
    assert.ok(fake.requestCount() < 130, `${fake.requestCount()} requests`);
  });

  Deno.test(`nothing is lost when rows shift under the reading (${messageOrder} order)`, async () => {
    for (let seed = 1; seed <= 4; seed++) {
      await using world = setUp({ seed, messageOrder });
      const { project, fake, update } = world;
      const random = createRandom(seed);
      const before = [...project.messages];
      const stop = fake.before(() => true, async () => {
        // Pages served out of turn, a new message and a deletion, all at one instant, would leave no trace in the totals.
        if (seed % 3 !== 0 && random.chance(0.3)) await new Promise((resolve) => setTimeout(resolve));
        if (seed % 3 !== 1 && random.chance(0.3)) liveOn(project, random, 1);
        if (seed % 3 !== 2 && random.chance(0.1)) deleteMessage(project, random.pick(project.messages));
      });
      const { coverage, held } = await update();
      stop();
      const ids = new Set(held.map(({ id }) => id));
      const lasting = before.filter((message) => project.messages.includes(message));
      if (coverage.complete) assert.deepEqual(lasting.filter(({ id }) => !ids.has(id)), []);
      const calm = await update();
      assert.equal(calm.coverage.complete, true);
      const after = new Set(calm.held.map(({ id }) => id));
      assert.deepEqual(project.messages.filter(({ id }) => !after.has(id)), []);
      assert.equal(calm.held.length - calm.coverage.untracedDeletions, project.messages.length);
    }
  });

  Deno.test(`a message dated in the past is found through the total (${messageOrder} order)`, async () => {
    await using world = setUp({ messageOrder });
    const { project, update } = world;
    await update();
    const oldest = project.messages[0];
    customerWrites(project, project.dialogs.find(({ id }) => id === oldest.dialogId), "imported", {
      at: oldest.at - DAY,
    });
    const { coverage, held } = await update();
    assert.equal(coverage.complete, true);
    assertHolds(held, project);
  });

  Deno.test(`tails are read as far back as asked, and only once (${messageOrder} order)`, async () => {
    await using world = setUp({ messageOrder, size: { clients: 120, messages: 2500, longThread: 280 } });
    const { project, call, fake, mirrors } = world;
    const long = project.dialogs.find(({ messages }) => messages.length === 280);
    const enough = (tail) => tail.length >= (tail[0]?.dialogId === long.id ? 150 : 3);
    async function check() {
      const api = call();
      const { items } = await api.listDialogs({ status: "open" });
      fake.resetRequests();
      await mirrors.use(api, async (mirror) => {
        const coverage = await mirror.updateTails(items, { enough });
        assert.deepEqual([coverage.complete, coverage.missingDialogIds], [true, []]);
        for (const { id } of items) {
          const { messages, whole } = mirror.thread(id);
          const real = project.dialogs.find((dialog) => dialog.id === id).messages;
          assert.ok(whole ? messages.length === real.length : enough(messages));
          assert.deepEqual(messages.map(({ id }) => id), real.slice(-messages.length).map(({ id }) => id));
        }
      });
      return fake.requestCount();
    }
    await check();
    assert.equal(await check(), 0);
    const dialog = project.dialogs.find(({ open, messages }) => open && messages.length < 50);
    for (const write of [customerWrites, operatorWrites, customerWrites]) write(project, dialog, "same second");
    assert.equal(await check(), 1);
  });
}

Deno.test("with nothing changed, an update is one round trip", async () => {
  await using world = setUp({ lockStep: true });
  await world.update();
  world.fake.resetRequests();
  assert.equal((await world.update({ skipFailed: true })).coverage.complete, true);
  assert.deepEqual([world.fake.requestCount(), world.fake.roundTrips()], [2, 1]);
});

Deno.test("a message last seen as sending is read again, however old", async () => {
  await using world = setUp();
  const { project, update } = world;
  const message = project.messages.find(({ author }) => author === "operator");
  setDeliveryStatus(project, message, "sending");
  await update();
  setDeliveryStatus(project, message, "failed");
  assertHolds((await update()).held, project);
});

Deno.test("a recent deletion is traced, and an old one is counted until it is", async () => {
  await using world = setUp();
  const { project, update, mirrors, call } = world;
  await update();
  deleteMessage(project, project.messages.at(-2));
  assertHolds((await update()).held, project);

  const old = project.messages[0];
  deleteMessage(project, old);
  const { coverage, held } = await update();
  assert.equal(coverage.untracedDeletions, 1);
  await mirrors.use(call(), (mirror) => mirror.check(held.filter(({ id }) => id === old.id)));
  const after = await update();
  assert.equal(after.coverage.untracedDeletions, 0);
  assertHolds(after.held, project);
});

Deno.test("a message deep in a long thread is checked with one request", async () => {
  await using world = setUp({ size: { clients: 40, messages: 900, longThread: 280 } });
  const { project, update, mirrors, call, fake } = world;
  const { held } = await update();
  const message = project.dialogs.find(({ messages }) => messages.length === 280).messages[5];
  editMessage(project, message, "corrected");
  fake.resetRequests();
  await mirrors.use(call(), (mirror) => mirror.check(held.filter(({ id }) => id === message.id)));
  assert.equal(fake.requestCount(), 1);
  assertHolds((await update()).held, project);
});

Deno.test("a failing page gives an incomplete result that names the cause", async () => {
  await using world = setUp();
  const stop = world.fake.inject({ on: "/messages", kind: "error", skip: 5, times: Infinity });
  const { coverage } = await world.update();
  assert.equal(coverage.complete, false);
  assert.match(coverage.gap.cause.en, /internal error/);
  stop();
  assertHolds((await world.update()).held, world.project);
});

Deno.test("a revoked token gets nothing from the mirror", async () => {
  await using world = setUp();
  const revoked = world.project.token;
  await world.update();
  world.project.token = "new-token";
  await assert.rejects(world.update({}, world.call({ token: revoked })), { code: "unauthorized" });
});

Deno.test("projects are kept apart, and invalid tokens push none out", async () => {
  const other = generateProject({ seed: 9, now: TEST_NOW });
  await using world = setUp({ projects: [other], mirrorOptions: { maxMemoryBytes: 3e6 } });
  const { update, call, fake, project } = world;
  await update();
  assertHolds((await update({}, call({ token: other.token }))).held, other);
  for (let index = 0; index < 40; index++) await assert.rejects(update({}, call({ token: `wrong${index}` })));
  fake.resetRequests();
  assertHolds((await update({ skipFailed: true })).held, project);
  assert.equal(fake.requestCount(), 2);
});

Deno.test("a history beyond the memory's bound is held in part, newest first, and stays current", async () => {
  await using world = setUp({ size: { clients: 200, messages: 4000 }, mirrorOptions: { maxMemoryBytes: 2.5e6 } });
  const { project, update } = world;
  await update();
  customerWrites(project, project.dialogs[0], "after it filled up");
  const { coverage, held } = await update();
  assert.equal(coverage.complete, false);
  assert.match(coverage.gap.hint.en, /teletype-mcp sync/);
  assert.ok(held.length < 4000 && coverage.completeFrom < TEST_NOW - DAY);
  assertHolds(held, project, coverage.completeFrom);
});

Deno.test("calls that update one mirror at once each get the right answer", async () => {
  await using world = setUp();
  await world.update({ since: TEST_NOW });
  const periods = [undefined, TEST_NOW - 5 * DAY, undefined, TEST_NOW - 60 * DAY];
  await Promise.all(periods.map(async (since) => {
    const { coverage, held } = await world.update({ since });
    assert.equal(coverage.complete, true);
    assertHolds(held, world.project, since);
  }));
});
