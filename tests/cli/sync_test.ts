import assert from "node:assert/strict";
import { createFakeTeletype } from "../../evals/fake/mod.ts";
import { deleteMessage, editMessage, seedProject } from "../../evals/projects/mod.ts";
import { runCli } from "../../lib/cli/mod.ts";
import { historyPaths } from "../../lib/mirror/files.ts";
import { TEST_NOW, testClock } from "../support/clock.ts";
import { openDesk } from "../support/harness.ts";

function terminal() {
  const clock = testClock();
  const project = seedProject("demo", { now: TEST_NOW });
  const fake = createFakeTeletype({ project, clock });
  const dataDir = Deno.makeTempDirSync();
  const env = { TELETYPE_API_TOKEN: project.token, TELETYPE_MCP_DATA_DIR: dataDir };
  async function sync(flags = [], { interrupted = new AbortController().signal, ...more } = {}) {
    const lines = [];
    const say = (line) => lines.push(line);
    const options = { env: { ...env, ...more }, out: say, err: say, interrupted, app: { fetch: fake.fetch, clock } };
    return { code: await runCli(["sync", ...flags], options), text: lines.join("\n") };
  }
  return {
    project,
    fake,
    clock,
    env,
    dataDir,
    sync,
    [Symbol.dispose]: () => Deno.removeSync(dataDir, { recursive: true }),
  };
}

Deno.test("a running server uses the copy from sync until it is deleted, and --full finds old changes", async () => {
  using world = terminal();
  const { project, fake, clock, env, sync, dataDir } = world;
  await using desk = await openDesk({ project, fake, clock, env });
  const search = async () => (await desk.ok("find_messages", { query: "zebra" })).data;
  assert.equal((await search()).coverage.source, "memory");

  const first = await sync();
  assert.equal(first.code, 0);
  assert.match(first.text, /\[#+-+\] \d+% \d+\/420[^]*100%[^]*up to date: 420 messages/);
  editMessage(project, project.messages[20], "zebra");
  deleteMessage(project, project.messages.find(({ text }) => text.includes("784512")));
  assert.match((await sync()).text, /deleted in Teletype since: 1/);
  assert.match((await sync(["--full"])).text, /up to date: 419 messages.*sqlite$/);
  const { coverage, total_matches } = await search();
  assert.deepEqual([coverage.source, total_matches], ["disk", 1]);

  assert.match((await sync(["--delete"])).text, /^Removed /);
  assert.deepEqual([...Deno.readDirSync(`${dataDir}/history`)], []);
  assert.equal((await search()).coverage.source, "memory");
  assert.match(
    (await sync(["--delete"], { TELETYPE_MCP_KEEP_HISTORY: "true" })).text,
    /no copy[^]*will make a new copy/,
  );
});

Deno.test("an interrupted or failed sync says how to go on", async () => {
  using world = terminal();
  const { fake, sync } = world;
  const ctrlC = new AbortController();
  const thirdPage = ({ params }) => params.page === "3";
  fake.before(thirdPage, () => ctrlC.abort());
  const stopped = await sync([], { interrupted: ctrlC.signal });
  assert.deepEqual([stopped.code, /Stopped.*again to go on/.test(stopped.text)], [130, true]);
  const stop = fake.inject({ on: thirdPage, kind: "error", times: Infinity });
  const failed = await sync();
  assert.deepEqual([failed.code, /of 420 messages.*internal error.*again to go on/.test(failed.text)], [1, true]);
  stop();
  assert.equal((await sync()).code, 0);
});

Deno.test("a copy can be removed after its token is revoked, but only when all are asked for", async () => {
  using world = terminal();
  const { project, sync, dataDir } = world;
  await sync();
  project.token = "another";
  assert.match((await sync(["--delete"])).text, /did not accept.*--delete --all/);
  for (const flags of [["--all"], ["--delete", "--all", "--full"]]) assert.equal((await sync(flags)).code, 1);
  assert.equal(historyPaths(dataDir).length, 1);
  await sync(["--delete", "--all"], { TELETYPE_API_TOKEN: undefined });
  assert.deepEqual(historyPaths(dataDir), []);
});

Deno.test("a sync of the demo, or with a wrong token, keeps nothing", async () => {
  using world = terminal();
  assert.match((await world.sync(["--demo"])).text, /420 messages[^]*not kept/);
  assert.equal((await world.sync([], { TELETYPE_API_TOKEN: "wrong" })).code, 1);
  assert.match((await world.sync([], { TELETYPE_MCP_DATA_DIR: ":memory:" })).text, /no data folder/);
  assert.deepEqual(historyPaths(world.dataDir), []);
});

Deno.test("a copy that cannot be removed, or a folder that cannot be read, is a clear error", async () => {
  using world = terminal();
  const { sync, dataDir } = world;
  await sync();
  // Nobody may unlink a folder, which stands in for a file that another program holds open on Windows.
  const [path] = historyPaths(dataDir);
  Deno.mkdirSync(`${path}-wal/held`, { recursive: true });
  const busy = await sync(["--delete"]);
  assert.equal(busy.code, 1);
  assert.match(busy.text, /was not removed[^]*Stop any server/);
  Deno.removeSync(`${path}-wal`, { recursive: true });
  assert.match((await sync(["--delete"])).text, /^Removed /);

  Deno.removeSync(`${dataDir}/history`);
  Deno.writeTextFileSync(`${dataDir}/history`, "");
  assert.match((await sync(["--delete", "--all"])).text, /history, cannot be read/);
});
