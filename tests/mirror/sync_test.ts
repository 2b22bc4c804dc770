import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";
import { customerWrites, deleteMessage, editMessage, generateProject } from "../../evals/projects/mod.ts";
import { deleteHistory, explainFileFailure, historyPaths } from "../../lib/mirror/files.ts";
import { createMirrors } from "../../lib/mirror/mod.ts";
import { TEST_NOW } from "../support/clock.ts";
import { until } from "../support/until.ts";
import { gate } from "../teletype/connect.ts";
import { assertHolds, ORDERS, setUp } from "./setup.ts";

const SCRIPT = fileURLToPath(new URL("sync_process.ts", import.meta.url));

function syncProcess(dataDir, { mode = "", limits = "" } = {}) {
  const args = [
    "-c",
    `${limits} exec "$@"`,
    "sh",
    Deno.execPath(),
    "run",
    "-A",
    "--no-code-cache",
    SCRIPT,
    dataDir,
    mode,
  ];
  return new Deno.Command("sh", { args, stdout: "piped" }).spawn();
}

async function lastLineOf(child) {
  return new TextDecoder().decode((await child.output()).stdout).trim().split("\n").at(-1);
}

for (const messageOrder of ORDERS) {
  Deno.test(`a first sync reads each row once, and the server then uses its file (${messageOrder} order)`, async () => {
    await using world = setUp({ onDisk: true, messageOrder, size: { clients: 300, messages: 5000 } });
    const { mirrors, api, fake, project, update, dataDir } = world;
    assert.equal((await update({ since: TEST_NOW })).coverage.storage, "memory");
    assert.deepEqual([...Deno.readDirSync(dataDir)], []);
    fake.resetRequests();
    const { complete, path } = await mirrors.sync(api);
    const rows = 5000 + project.dialogs.length + project.clients.length;
    assert.ok(complete && fake.requestCount() <= 1.2 * rows / 100, `${fake.requestCount()}`);
    assert.equal(Deno.statSync(path).mode & 0o777, 0o600);
    customerWrites(project, project.dialogs[7], "after the sync");
    const { coverage, held } = await update();
    assert.equal(coverage.storage, "disk");
    assertHolds(held, project);
    deleteHistory(path);
    assert.equal((await update()).coverage.storage, "memory");
  });

  Deno.test(`a full sync finds old edits and deletions (${messageOrder} order)`, async () => {
    await using world = setUp({ onDisk: true, messageOrder });
    const { mirrors, api, project, update } = world;
    await mirrors.sync(api);
    editMessage(project, project.messages[3], "edited long after");
    const { messages } = project.dialogs.find(({ id }) => id === project.messages[0].dialogId);
    for (const message of [...messages, project.messages[200], project.messages[700]]) deleteMessage(project, message);
    await update();
    const { complete, untracedDeletions } = await mirrors.sync(api, { full: true });
    assert.deepEqual([complete, untracedDeletions], [true, 0]);
    assertHolds((await update()).held, project);
  });
}

Deno.test("a copy belongs to its project: a new token keeps it, and no other project sees it", async () => {
  const other = generateProject({ seed: 9, now: TEST_NOW });
  await using world = setUp({ onDisk: true, projects: [other] });
  const { mirrors, api, project, update, call } = world;
  await mirrors.sync(api);
  project.token = "new-token";
  assert.equal((await update({}, call())).coverage.storage, "disk");
  await assert.rejects(update({}, api), { code: "unauthorized" });
  assertHolds((await update({}, call({ token: other.token }))).held, other);
});

Deno.test("a sync outlasts passing faults, and gives up on a lasting one with its cause", async () => {
  await using world = setUp({ onDisk: true });
  const { mirrors, api, fake, project, update } = world;
  const stop = fake.inject({ on: ({ params }) => params.page === "9", kind: "error", times: Infinity });
  const { complete, gap } = await mirrors.sync(api);
  assert.deepEqual([complete, /internal error/.test(gap.cause.en)], [false, true]);
  stop();
  fake.inject({ on: "/dialogs", kind: "reset", times: 4 });
  assert.equal((await mirrors.sync(api)).complete, true);
  assertHolds((await update()).held, project);
});

Deno.test("a killed sync goes on where it stopped", async () => {
  await using world = setUp({ onDisk: true });
  const child = syncProcess(world.dataDir, { mode: "hang" });
  for await (const _ of child.stdout) break;
  child.kill("SIGKILL");
  await child.status;
  assert.equal((await world.mirrors.sync(world.api)).complete, true);
  assert.deepEqual(world.fake.requestsTo("/messages").map(({ params }) => +params.page), [
    1,
    9,
    10,
    11,
    12,
    13,
    14,
    15,
  ]);
  assertHolds((await world.update()).held, world.project);
});

Deno.test("two processes can fill one file at once", async () => {
  await using world = setUp({ onDisk: true });
  const children = [syncProcess(world.dataDir), syncProcess(world.dataDir)];
  assert.deepEqual(await Promise.all(children.map(lastLineOf)), ["complete", "complete"]);
  const { coverage, held } = await world.update();
  assert.deepEqual([coverage.storage, coverage.messages], ["disk", 1500]);
  assertHolds(held, world.project);
});

Deno.test("two servers on one file both answer rightly as messages arrive", async () => {
  await using world = setUp({ onDisk: true });
  const { mirrors, call, project, clock, dataDir } = world;
  const servers = [mirrors, createMirrors({ clock, dataDir })];
  await Promise.all(servers.map((server) => server.sync(call({ live: true }))));
  for (const dialog of project.dialogs.slice(0, 3)) {
    customerWrites(project, dialog, "Hello?");
    await Promise.all(servers.map((server) =>
      server.use(call({ live: true }), async (mirror) => {
        assert.equal((await mirror.update()).complete, true);
        assertHolds([...mirror.messages()], project);
      })
    ));
  }
});

Deno.test("a full disk is named as the cause, and the sync goes on once there is room", async () => {
  await using world = setUp({ onDisk: true });
  const cramped = syncProcess(world.dataDir, { limits: "trap '' XFSZ; ulimit -f 1500;" });
  assert.match(await lastLineOf(cramped), /^ExplainedError: .* cannot be read or written: .* free space/);
  assert.equal((await world.mirrors.sync(world.api)).complete, true);
  assertHolds((await world.update()).held, world.project);
});

Deno.test("a damaged file gives a clear error, and a new sync mends it", async () => {
  const damages = [
    (bytes) => bytes.fill(7, 0, 100),
    (bytes) => bytes.fill(7, 40_000),
    (bytes) => bytes.slice(0, 99_000),
  ];
  for (const damage of damages) {
    await using world = setUp({ onDisk: true, size: { messages: 500 } });
    const { mirrors, api, update, project } = world;
    const { path } = await mirrors.sync(api);
    Deno.writeFileSync(path, damage(Deno.readFileSync(path)));
    await assert.rejects(update(), (error) => /is damaged/.test(error.message) && /sync --delete/.test(error.hint.en));
    deleteHistory(path);
    await mirrors.sync(api);
    assertHolds((await update()).held, project);
  }
});

Deno.test("with keepHistory, the first use starts a sync in the background", async () => {
  await using world = setUp({ onDisk: true, mirrorOptions: { keepHistory: true } });
  const { mirrors, api, update, fake, project, dataDir, call } = world;
  await mirrors.keep(call({ token: "wrong" }));
  assert.deepEqual(historyPaths(dataDir), []);
  const caller = new AbortController();
  await update({ since: TEST_NOW }, call({ signal: caller.signal }));
  caller.abort();
  await until(() => fake.requestsTo(({ params }) => params.page === "15").length > 0);
  await mirrors.keep(api);
  fake.resetRequests();
  assertHolds((await update({ skipFailed: true })).held, project);
  assert.equal(fake.requestCount(), 2);
});

Deno.test("closing stops a background sync", async () => {
  await using world = setUp({ onDisk: true, mirrorOptions: { keepHistory: true } });
  gate(world.fake, ({ params }) => Number(params.page) > 2);
  const kept = world.mirrors.keep(world.api);
  await until(() => world.fake.requestCount() > 8);
  await world.mirrors.close();
  await kept;
  await until(() => world.fake.inFlight() === 0);
});

Deno.test("a failure that leaves the file as it was is not called damage", () => {
  const messages = ["access permission denied", "authorization denied", "locking protocol", "out of memory"];
  for (const message of [...messages, "unable to open database file: /corrupt/a.sqlite"]) {
    const error = Object.assign(new Error(message), { code: "ERR_SQLITE_ERROR" });
    assert.ok(explainFileFailure("/corrupt/a.sqlite", error).message.endsWith(`read or written: ${message}.`), message);
  }
});
