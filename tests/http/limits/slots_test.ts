import assert from "node:assert/strict";
import * as fc from "fast-check";
import { Slots } from "../../../lib/http/limits/slots.ts";

const never = new AbortController().signal;
const settle = () => new Promise((resolve) => setTimeout(resolve));

/** Slots on a clock whose pauses end only on `timeUp()` or by their signal. */
function setUp(total, perToken) {
  const pauses = [];
  const sleep = (ms, signal) =>
    new Promise((resolve, reject) => {
      const pause = { ms, resolve, aborted: false };
      pauses.push(pause);
      signal.throwIfAborted();
      signal.addEventListener("abort", () => reject(pause.aborted = true));
    });
  const timeUp = () => pauses.forEach((pause) => pause.resolve());
  return { slots: new Slots({ total, perToken }, { now: Date.now, sleep }), pauses, timeUp };
}

Deno.test("one token gets no more than its share, and all tokens no more than the total", () => {
  const { slots } = setUp(3, 2);
  assert.deepEqual(["a", "a", "a", "b", "b", "c"].map((token) => !!slots.tryTake(token)), [
    true,
    true,
    false,
    true,
    false,
    false,
  ]);
  assert.deepEqual(slots.usage, { held: 3, waiting: 0, tokens: 2 });
});

Deno.test("a free slot is taken without a pause", async () => {
  const { slots, pauses } = setUp(1, 1);
  assert.ok(await slots.take("a", never));
  assert.deepEqual(pauses, []);
});

Deno.test("releasing twice frees one slot, and a token that holds none is forgotten", () => {
  const { slots } = setUp(2, 2);
  const [first, second] = [slots.tryTake("a"), slots.tryTake("a")];
  first.release();
  first.release();
  assert.deepEqual(slots.usage, { held: 1, waiting: 0, tokens: 1 });
  second.release();
  assert.deepEqual(slots.usage, { held: 0, waiting: 0, tokens: 0 });
});

Deno.test("a request over the limit waits 2 seconds, then gives up and leaves the queue", async () => {
  const { slots, pauses, timeUp } = setUp(1, 1);
  const held = slots.tryTake("a");
  const waiting = slots.take("a", never);
  assert.deepEqual(pauses.map(({ ms }) => ms), [2000]);
  assert.equal(slots.usage.waiting, 1);
  timeUp();
  assert.equal(await waiting, undefined);
  held.release();
  assert.deepEqual(slots.usage, { held: 0, waiting: 0, tokens: 0 });
});

Deno.test("waiters are served in order, and a served one stops its timer", async () => {
  const { slots, pauses } = setUp(1, 1);
  const held = slots.tryTake("a");
  const [second, third] = [slots.take("b", never), slots.take("c", never)];
  held.release();
  assert.deepEqual(slots.usage, { held: 1, waiting: 1, tokens: 1 });
  assert.deepEqual(pauses.map(({ aborted }) => aborted), [true, false]);
  (await second).release();
  assert.ok(await third);
});

Deno.test("a waiter whose token is full does not hold up another token", async () => {
  const { slots, timeUp } = setUp(2, 1);
  slots.tryTake("a");
  const held = slots.tryTake("b");
  const [sameToken, otherToken] = [slots.take("a", never), slots.take("c", never)];
  held.release();
  timeUp();
  assert.ok(await otherToken);
  assert.equal(await sameToken, undefined);
});

Deno.test("a waiter that is aborted leaves the queue at once", async () => {
  const { slots } = setUp(1, 1);
  slots.tryTake("a");
  const leaving = new AbortController();
  slots.take("a", leaving.signal);
  leaving.abort();
  await settle();
  assert.equal(slots.usage.waiting, 0);
});

Deno.test("past 1024 waiters a request is turned away without waiting", async () => {
  const { slots, timeUp } = setUp(1, 1);
  slots.tryTake("a");
  const all = Array.from({ length: 1025 }, () => slots.take("a", never));
  assert.equal(slots.usage.waiting, 1024);
  assert.equal(await all[1024], undefined);
  timeUp();
});

Deno.test("a wait for a person lends the slot out, and takes it back even when all are in use", async () => {
  const { slots, timeUp } = setUp(1, 1);
  const asking = slots.tryTake("a");
  const queued = slots.take("a", never);
  const person = Promise.withResolvers();
  const answer = asking.whileWaiting(() => person.promise);
  timeUp();
  const borrower = await queued;
  person.resolve("yes");
  assert.equal(await answer, "yes");
  assert.equal(slots.usage.held, 2);
  borrower.release();
  assert.equal(slots.tryTake("a"), undefined);
  asking.release();
  assert.equal(slots.usage.held, 0);
});

Deno.test("overlapping waits give the slot up once, until the last one ends, however it ends", async () => {
  const { slots } = setUp(1, 1);
  const slot = slots.tryTake("a");
  const people = [Promise.withResolvers(), Promise.withResolvers()];
  const waits = people.map(({ promise }) => slot.whileWaiting(() => promise));
  people[0].resolve();
  await waits[0];
  assert.equal(slots.usage.held, 0);
  people[1].reject(new Error("gone"));
  await assert.rejects(waits[1], /gone/);
  assert.equal(slots.usage.held, 1);
});

Deno.test("a slot released during a wait is not taken back", async () => {
  const { slots } = setUp(1, 1);
  const slot = slots.tryTake("a");
  await slot.whileWaiting(() => Promise.resolve(slot.release()));
  assert.deepEqual(slots.usage, { held: 0, waiting: 0, tokens: 0 });
});

Deno.test("in any order of arrivals and releases the limits hold, and nothing is left at the end", async () => {
  const steps = fc.array(fc.oneof(fc.constantFrom("a", "b", "c"), fc.nat(5)), { maxLength: 40 });
  await fc.assert(
    fc.asyncProperty(steps, async (script) => {
      const { slots, timeUp } = setUp(3, 2);
      const held = [];
      const arrivals = [];
      for (const step of script) {
        if (typeof step === "number") held.splice(step % held.length, 1)[0]?.slot.release();
        else arrivals.push(slots.take(step, never).then((slot) => slot && held.push({ slot, token: step })));
        for (let turn = 0; turn < 12; turn++) await null;
        assert.ok(held.length <= 3);
        for (const token of "abc") assert.ok(held.filter((each) => each.token === token).length <= 2);
      }
      timeUp();
      await Promise.all(arrivals);
      for (const { slot } of held) slot.release();
      assert.deepEqual(slots.usage, { held: 0, waiting: 0, tokens: 0 });
    }),
    { seed: 5, numRuns: 100 },
  );
});
