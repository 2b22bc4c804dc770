import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { DatabaseSync } from "node:sqlite";
import { systemClock } from "../../lib/clock.ts";
import { acquireLease, openStore, StoreUnavailableError } from "../../lib/store/mod.ts";
import { testClock } from "../support/clock.ts";
import { storeContract } from "./contract.ts";

function folder() {
  const root = Deno.makeTempDirSync();
  const path = `${root}/data/store.db`;
  return {
    root,
    path,
    open: (clock = systemClock) => openStore({ path, clock }),
    [Symbol.asyncDispose]: () => Deno.remove(root, { recursive: true }),
  };
}

storeContract("SQLite", folder);

Deno.test("nothing is created before the first write, and then only its owner can read it", async () => {
  await using data = folder();
  const store = data.open();
  await Promise.all([store.get("k"), store.list(""), store.ping(), store.delete("k"), store.swap("k", "1", "2")]);
  assert.equal(existsSync(`${data.root}/data`), false);
  await store.set("k", "1");
  const modes = [`${data.root}/data`, data.path, `${data.path}-wal`].map((path) => Deno.statSync(path).mode & 0o777);
  assert.deepEqual(modes, [0o700, 0o600, 0o600]);
  await store.close();
  await assert.rejects(store.get("k"), StoreUnavailableError);
});

Deno.test("a file of a newer format, or one that is no database, is refused and left alone", async () => {
  await using data = folder();
  Deno.mkdirSync(`${data.root}/data`);
  const database = new DatabaseSync(data.path);
  database.exec("PRAGMA user_version = 2");
  database.close();
  const store = data.open();
  await assert.rejects(store.set("k", "1"), /has format 2, and this version .* reads format 1/);
  Deno.writeTextFileSync(data.path, "my notes ".repeat(100));
  await assert.rejects(store.set("k", "1"), /cannot be used/);
  assert.equal(Deno.readTextFileSync(data.path), "my notes ".repeat(100));
  await store.close();
});

Deno.test("expired rows leave the file", async () => {
  await using data = folder();
  const clock = testClock();
  const store = data.open(clock);
  await store.set("old", "1", { ttlMs: 1000 });
  clock.advance(61_000);
  await store.set("new", "1");
  await store.close();
  const database = new DatabaseSync(data.path);
  assert.deepEqual(database.prepare("SELECT key FROM entries").all().map((row) => row.key), ["new"]);
  database.close();
});

Deno.test("a lease outlives its lifetime by renewing itself", async () => {
  const clock = testClock();
  const store = openStore({ path: ":memory:", clock });
  const lease = await acquireLease(store, "lease", { clock });
  for (let round = 0; round < 5; round++) {
    clock.advance(6000);
    await systemClock.sleep(1);
  }
  await lease.assertHeld();
  await lease.release();
  assert.equal(await store.get("lease"), undefined);
  await store.close();
});

Deno.test("processes that create the same file at once lose no update", async () => {
  await using data = folder();
  const script = `
    import { openStore } from "${import.meta.resolve("../../lib/store/mod.ts")}";
    const store = openStore({ path: Deno.args[0], clock: { now: Date.now } });
    for (let done = 0; done < 25;) {
      const seen = await store.get("n");
      if (await store.swap("n", seen, String(Number(seen ?? 0) + 1))) done++;
    }`;
  const run = () => new Deno.Command(Deno.execPath(), { args: ["eval", script, data.path] }).output();
  for (const { stderr, code } of await Promise.all([run(), run(), run()])) {
    assert.equal(code, 0, new TextDecoder().decode(stderr));
  }
  const store = data.open();
  assert.equal(await store.get("n"), "75");
  await store.close();
});
