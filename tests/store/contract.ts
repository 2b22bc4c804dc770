import assert from "node:assert/strict";
import * as z from "zod";
import { systemClock } from "../../lib/clock.ts";
import { acquireLease, LeaseLostError, LockBusyError, Records, withLock } from "../../lib/store/mod.ts";
import { until } from "../support/until.ts";

const clock = systemClock;
const never = new AbortController().signal;

/** What every adapter must do. `backend()` gives a disposable whose `open()` connects to the same, new data. */
export function storeContract(adapter, backend) {
  function test(name, body) {
    Deno.test(`${adapter}: ${name}`, async () => {
      await using data = await backend();
      const stores = [data.open(), data.open()];
      try {
        await body(...stores);
      } finally {
        await Promise.all(stores.map((store) => store.close()));
      }
    });
  }

  test("what one connection sets or deletes, another sees", async (a, b) => {
    await a.ping();
    for (const value of ["", "-", "*", "Ёж 🦔\r\n", "007", "x".repeat(1_000_000)]) {
      await a.set("ключ", value);
      assert.equal(await b.get("ключ"), value);
    }
    await b.delete("ключ");
    assert.equal(await a.get("ключ"), undefined);
  });

  test("swap writes only over the expected value", async (a, b) => {
    assert.equal(await a.swap("k", "", "1"), false);
    assert.equal(await a.swap("k", undefined, undefined), true);
    assert.equal(await a.swap("k", undefined, ""), true);
    assert.equal(await b.swap("k", undefined, "2"), false);
    assert.equal(await b.swap("k", "*", "2"), false);
    assert.equal(await b.swap("k", "", "2"), true);
    assert.equal(await a.swap("k", "1", undefined), false);
    assert.equal(await a.swap("k", "2", undefined), true);
    assert.equal(await b.get("k"), undefined);
  });

  test("an expired value is absent for every operation, and a rewrite replaces the lifetime", async (a, b) => {
    await a.set("kept", "1", { ttlMs: 20 });
    await a.set("kept", "2");
    await a.set("k", "1", { ttlMs: 30 });
    await until(async () => await b.get("k") === undefined);
    assert.deepEqual([...await b.list("k")], [["kept", "2"]]);
    assert.equal(await b.swap("k", "1", "2"), false);
    assert.equal(await b.swap("k", undefined, "3"), true);
  });

  test("list takes its prefix literally and orders by key", async (a) => {
    for (const key of ["a*[%_:я", "a*[%_:1", "A*[%_:2", "ab[%_:3", "a*[%_;"]) await a.set(key, key);
    assert.deepEqual([...(await a.list("a*[%_:")).keys()], ["a*[%_:1", "a*[%_:я"]);
  });

  test("a wait ends on another connection's write, on expiry and on abort", async (a, b) => {
    const written = a.waitForChange("k", undefined, never);
    await b.set("k", "1");
    assert.equal(await written, "1");
    const expired = a.waitForChange("k", "1", never);
    await b.set("k", "1", { ttlMs: 20 });
    assert.equal(await expired, undefined);
    const controller = new AbortController();
    const aborted = a.waitForChange("k", undefined, controller.signal);
    controller.abort(new Error("enough"));
    await assert.rejects(aborted, /enough/);
  });

  test("records lose no concurrent update, and only one caller takes one", async (...stores) => {
    const [a, b] = stores.map((store) => new Records(store, "counts:", z.number()));
    const reached = b.waitFor("n", (n) => n === 20, never);
    await Promise.all(Array.from({ length: 20 }, (_, i) => (i % 2 ? a : b).update("n", (n = 0) => n + 1)));
    assert.equal(await reached, 20);
    assert.equal(await a.create("n", 0), false);
    assert.deepEqual([...await a.list()], [["n", 20]]);
    assert.deepEqual((await Promise.all([a.take("n"), b.take("n")])).sort(), [20, undefined]);
  });

  test("a damaged record is an error, not an absence", async (a) => {
    await a.set("counts:n", '"secret"');
    await assert.rejects(new Records(a, "counts:", z.number()).get("n"), /record \(counts\) is damaged/);
  });

  test("a lock admits one holder at a time and is freed by a failure", async (a, b) => {
    await assert.rejects(withLock(a, "lock", { clock }, () => Promise.reject(new Error("failed"))), /failed/);
    let count = 0;
    await Promise.all([a, b, a, b, a, b].map((store) =>
      withLock(store, "lock", { clock }, async (lock) => {
        const seen = count;
        await lock.assertHeld();
        await clock.sleep(2);
        count = seen + 1;
      })
    ));
    assert.equal(count, 6);
  });

  test("the wait for a lock is bounded, and a holder learns that it lost its lease", async (a, b) => {
    const lease = await acquireLease(a, "lock", { clock });
    await assert.rejects(acquireLease(b, "lock", { clock, waitMs: 10 }), LockBusyError);
    await b.set("lock", "another holder");
    await assert.rejects(lease.assertHeld(), LeaseLostError);
    assert.ok(lease.signal.aborted);
    await lease.release();
    assert.equal(await b.get("lock"), "another holder");
  });

  test("a dead holder's lease passes to the next in line", async (a, b) => {
    await a.set("lock", "dead holder", { ttlMs: 50 });
    assert.equal(await withLock(b, "lock", { clock }, () => Promise.resolve("taken")), "taken");
  });
}
