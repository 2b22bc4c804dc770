import assert from "node:assert/strict";
import { DatabaseSync } from "node:sqlite";
import { SECOND } from "../../../lib/clock.ts";
import { Connections } from "../../../lib/http/oauth/connections.ts";
import { Keyring } from "../../../lib/http/oauth/keyring.ts";
import { openStore } from "../../../lib/store/mod.ts";
import { silentObserver } from "../../../lib/telemetry/observer.ts";
import { json, KEY, refusal } from "./flow.ts";
import { openOAuth, tempDir } from "./server.ts";

function query(path, sql) {
  const database = new DatabaseSync(path);
  const rows = database.prepare(sql).all();
  database.close();
  return rows;
}

Deno.test("a connection survives a restart, and no file or log line holds a secret", async () => {
  await using dir = await tempDir();
  const env = { OAUTH_DB_PATH: `${dir.path}/oauth.sqlite` };
  let client, tokens, project, clock;
  {
    await using server = await openOAuth({ env });
    ({ project, clock } = server);
    client = await server.register({ token_endpoint_auth_method: "client_secret_post" });
    const code = await server.code(client);
    tokens = await json(server.exchange(client, code));
    const files = [...Deno.readDirSync(dir.path)].map(({ name }) => `${dir.path}/${name}`);
    const written = files.map((file) => Deno.readTextFileSync(file)).join() + JSON.stringify(server.logs);
    assert.ok(written.includes("encryptedToken"));
    for (const secret of [project.token, code, tokens.access_token, tokens.refresh_token, client.client_secret]) {
      assert.ok(!written.includes(secret) && !written.includes(btoa(secret).slice(0, -4)));
    }
    for (const file of files) assert.equal(Deno.statSync(file).mode & 0o077, 0);
  }
  await using server = await openOAuth({ env, project, clock });
  assert.equal(await server.accessOf(tokens.access_token), "write");
  await json(server.refresh(client, tokens.refresh_token));
});

Deno.test("another key or public origin prevents start-up, and harms nothing", async () => {
  await using dir = await tempDir();
  const env = { OAUTH_DB_PATH: `${dir.path}/oauth.sqlite` };
  await using server = await openOAuth({ env });
  const tokens = await server.connect(await server.register());
  await assert.rejects(openOAuth({ env: { ...env, OAUTH_ENCRYPTION_KEY: "1".repeat(64) } }), /OAUTH_ENCRYPTION_KEY/);
  await assert.rejects(openOAuth({ env, origin: "https://moved.example" }), /made for https:\/\/mcp\.example/);
  await using again = await openOAuth({ env: { ...env, OAUTH_ENCRYPTION_KEY: KEY.toUpperCase() } });
  assert.equal(await again.accessOf(tokens.access_token), "write");
});

Deno.test("a file that cannot be opened prevents start-up", async () => {
  await using dir = await tempDir();
  await assert.rejects(openOAuth({ env: { OAUTH_DB_PATH: dir.path } }), /cannot be used/);
});

Deno.test("a damaged record is an outage, not a reason for the client to drop its tokens", async () => {
  await using dir = await tempDir();
  const path = `${dir.path}/oauth.sqlite`;
  await using server = await openOAuth({ env: { OAUTH_DB_PATH: path } });
  const client = await server.register();
  const tokens = await server.connect(client);
  query(path, "UPDATE entries SET value = '{}' WHERE key LIKE 'oauth:connection:%'");
  assert.equal(await server.accessOf(tokens.access_token), "store_unavailable");
  assert.deepEqual(await refusal(server.refresh(client, tokens.refresh_token)), [503, "temporarily_unavailable"]);
  assert.deepEqual(await refusal(server.revoke(client, tokens.refresh_token)), [503, "temporarily_unavailable"]);
});

Deno.test("strangers who register and open consent pages store nothing and push nobody out", async () => {
  await using dir = await tempDir();
  const path = `${dir.path}/oauth.sqlite`;
  await using server = await openOAuth({ env: { OAUTH_DB_PATH: path } });
  const client = await server.register();
  const page = await server.open(client);
  for (let stranger = 0; stranger < 1100; stranger++) await server.open(await server.register());
  assert.deepEqual(query(path, "SELECT key FROM entries").map(({ key }) => key), ["oauth:binding"]);
  await json(server.exchange(client, (await server.callback(page)).searchParams.get("code")));
  await server.connect(await server.register());
});

Deno.test("a project's 1001st connection displaces its idlest, and no other project's", async () => {
  let now = 0;
  const clock = { now: () => now };
  const store = openStore({ path: ":memory:", clock });
  const connections = new Connections(store, await Keyring.derive(KEY), clock, silentObserver);
  const open = (projectId) =>
    connections.open({ projectId, projectToken: "t", clientKey: "c", scopes: [], redirectUri: "", codeChallenge: "" });
  const [neighbour, idlest] = [await open("other"), await open("full")];
  now += SECOND;
  const recent = await open("full");
  const [[key, record]] = await store.list(`oauth:connection:${recent.slice(0, 12)}`);
  for (let copy = 0; copy < 997; copy++) await store.set(`${key}${copy}`, record);
  const alive = () =>
    Promise.all([neighbour, idlest, recent].map(async (code) => !!await connections.find("code", code)));
  await open("full");
  assert.deepEqual(await alive(), [true, true, true]);
  await open("full");
  assert.deepEqual(await alive(), [true, false, true]);
  await store.close();
});

Deno.test("an encrypted project token cannot be read for another connection or with another key", async () => {
  const [keyring, other] = [await Keyring.derive(KEY), await Keyring.derive("1".repeat(64))];
  const encrypted = await keyring.encrypt("token", "mine");
  assert.equal(await keyring.decrypt(encrypted, "mine"), "token");
  assert.notEqual(await keyring.encrypt("token", "mine"), encrypted);
  await assert.rejects(keyring.decrypt(encrypted, "yours"));
  await assert.rejects(other.decrypt(encrypted, "mine"));
});
