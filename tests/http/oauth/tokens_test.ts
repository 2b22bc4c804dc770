import assert from "node:assert/strict";
import * as fc from "fast-check";
import { HOUR, MINUTE } from "../../../lib/clock.ts";
import { testClock } from "../../support/clock.ts";
import { json, refusal } from "./flow.ts";
import { openOAuth } from "./server.ts";

const BAD_GRANT = [400, "invalid_grant"];
const DEAD = "invalid_oauth_token";

Deno.test("a code buys opaque tokens, which are not cached", async () => {
  await using server = await openOAuth();
  const client = await server.register();
  const response = await server.exchange(client, await server.code(client));
  assert.equal(response.headers.get("cache-control"), "no-store");
  const { access_token, refresh_token, ...rest } = await response.json();
  assert.deepEqual(rest, { token_type: "Bearer", expires_in: 3600, scope: "read write offline_access" });
  for (const token of [access_token, refresh_token]) assert.match(token, /^[\w-]{43}$/);
  assert.equal(await server.accessOf(access_token), "write");
});

Deno.test("a connection may write only if the client asked and the user agreed", async () => {
  await using server = await openOAuth();
  const client = await server.register();
  const cases = [
    ["read write", "yes", "read write", "write"],
    [" write  read", "yes", "read write", "write"],
    ["write", undefined, "read", "read"],
    ["read", "yes", "read", "read"],
    [undefined, "yes", "read", "read"],
  ];
  for (const [scope, allow_write, granted, access] of cases) {
    const tokens = await server.connect(client, { scope }, { allow_write });
    assert.deepEqual([tokens.scope, await server.accessOf(tokens.access_token)], [granted, access]);
    assert.equal(tokens.refresh_token, undefined);
  }
  const code = await server.code(client, {}, {});
  assert.equal((await json(server.exchange(client, code, { scope: "read write" }))).scope, "read offline_access");
});

Deno.test("a read-only server neither offers nor grants write", async () => {
  await using server = await openOAuth({ env: { TELETYPE_MCP_READ_ONLY: "true" } });
  const metadata = await json(server.send("/.well-known/oauth-protected-resource/mcp"));
  assert.deepEqual(metadata.scopes_supported, ["read", "offline_access"]);
  assert.deepEqual(await refusal(server.authorize(await server.register())), [400, "invalid_scope"]);
});

Deno.test("a wrong verifier, redirect, resource or client gets nothing, and does not spoil the code", async () => {
  await using server = await openOAuth();
  const [client, other] = [await server.register(), await server.register()];
  const code = await server.code(client);
  const cases = [
    [{ code_verifier: "w".repeat(43) }, "invalid_grant"],
    [{ code_verifier: "short" }, "invalid_grant"],
    [{ code_verifier: undefined }, "invalid_request"],
    [{ redirect_uri: "https://assistant.example/other" }, "invalid_grant"],
    [{ resource: "https://elsewhere.example/mcp" }, "invalid_target"],
    [{ client_id: other.client_id }, "invalid_grant"],
    [{ grant_type: "client_credentials" }, "unsupported_grant_type"],
    [{ grant_type: "password" }, "unsupported_grant_type"],
  ];
  for (const [fields, error] of cases) {
    assert.deepEqual(await refusal(server.exchange(client, code, fields)), [400, error], JSON.stringify(fields));
  }
  await json(server.exchange(client, code, { redirect_uri: undefined, resource: undefined }));
});

Deno.test("a replayed code ends its connection, unless the sender lacks the verifier", async () => {
  await using server = await openOAuth();
  const client = await server.register();
  const code = await server.code(client);
  const tokens = await json(server.exchange(client, code));
  assert.deepEqual(await refusal(server.exchange(client, code, { code_verifier: "w".repeat(43) })), BAD_GRANT);
  assert.equal(await server.accessOf(tokens.access_token), "write");
  assert.deepEqual(await refusal(server.exchange(client, code)), BAD_GRANT);
  assert.equal(await server.accessOf(tokens.access_token), DEAD);
  assert.deepEqual(await refusal(server.refresh(client, tokens.refresh_token)), BAD_GRANT);
});

Deno.test("refresh tokens rotate, and replaying any old one ends that connection alone", async () => {
  await using server = await openOAuth();
  const client = await server.register();
  const [first, bystander] = [await server.connect(client), await server.connect(client)];
  let [previous, latest] = [first, first];
  for (let turn = 0; turn < 10; turn++) {
    [previous, latest] = [latest, await json(server.refresh(client, latest.refresh_token))];
  }
  assert.equal(await server.accessOf(previous.access_token), "write");
  assert.equal(await server.accessOf(first.access_token), DEAD);
  assert.deepEqual(await refusal(server.refresh(client, first.refresh_token)), BAD_GRANT);
  assert.equal(await server.accessOf(latest.access_token), DEAD);
  assert.deepEqual(await refusal(server.refresh(client, latest.refresh_token)), BAD_GRANT);
  assert.equal(await server.accessOf(bystander.access_token), "write");
  assert.ok(server.logs.some(({ reason }) => reason === "replay"));
});

Deno.test("of many who spend one code at once, one gets tokens", async () => {
  await using server = await openOAuth();
  const client = await server.register();
  const code = await server.code(client);
  const answers = await Promise.all(Array.from({ length: 8 }, () => server.exchange(client, code)));
  assert.deepEqual(answers.map(({ status }) => status).sort(), [200, ...Array(7).fill(400)]);
});

Deno.test("refreshes that overlap share one answer, and one that follows it is a replay", async () => {
  await using server = await openOAuth({ clock: testClock({ skipUpTo: 0 }) });
  const client = await server.register();
  const { refresh_token } = await server.connect(client);
  const refresh = (_, place) => server.clock.sleep(place * 10).then(() => json(server.refresh(client, refresh_token)));
  const [first, ...others] = await Promise.all(Array.from({ length: 12 }, refresh));
  assert.deepEqual(others, Array(11).fill(first));
  assert.equal(await server.accessOf(first.access_token), "write");
  assert.deepEqual(await refusal(server.refresh(client, refresh_token)), BAD_GRANT);
  assert.equal(await server.accessOf(first.access_token), DEAD);
});

Deno.test("a refresh that is under way does not revive a revoked connection", async () => {
  await using server = await openOAuth();
  const client = await server.register();
  const { access_token, refresh_token } = await server.connect(client);
  server.fake.before(undefined, () => json(server.revoke(client, access_token)));
  assert.deepEqual(await refusal(server.refresh(client, refresh_token)), BAD_GRANT);
});

Deno.test("a refresh can give up write for good, and never gain it", async () => {
  await using server = await openOAuth();
  const [client, other] = [await server.register(), await server.register()];
  const wide = await server.connect(client);
  assert.deepEqual(await refusal(server.refresh(other, wide.refresh_token)), BAD_GRANT);
  const narrow = await json(server.refresh(client, wide.refresh_token, { scope: "read" }));
  assert.deepEqual([narrow.scope, await server.accessOf(narrow.access_token)], ["read offline_access", "read"]);
  const widened = server.refresh(client, narrow.refresh_token, { scope: "read write" });
  assert.deepEqual(await refusal(widened), [400, "invalid_scope"]);
  assert.equal((await json(server.refresh(client, narrow.refresh_token))).scope, "read offline_access");
});

Deno.test("a connection outlives an outage of Teletype, but not the project token's withdrawal", async () => {
  await using server = await openOAuth();
  const client = await server.register();
  const first = await server.connect(client);
  const repair = server.fake.inject({ kind: "error", times: Infinity });
  const renewed = await json(server.refresh(client, first.refresh_token));
  repair();
  server.project.token = "replaced";
  assert.deepEqual(await refusal(server.refresh(client, renewed.refresh_token)), BAD_GRANT);
  assert.equal(await server.accessOf(renewed.access_token), DEAD);
});

Deno.test("a client that hangs up during a refresh can use the same token again", async () => {
  await using server = await openOAuth();
  const client = await server.register();
  const { refresh_token } = await server.connect(client);
  const leaving = new AbortController();
  server.fake.before(undefined, () => leaving.abort());
  const body = new URLSearchParams({ client_id: client.client_id, grant_type: "refresh_token", refresh_token });
  await server.send("/token", { method: "POST", body, signal: leaving.signal });
  await json(server.refresh(client, refresh_token));
});

Deno.test("a code lasts a minute and an access token an hour", async () => {
  await using server = await openOAuth();
  const client = await server.register();
  const [brief, lasting] = [await server.connect(client, { scope: "read" }), await server.connect(client)];
  const code = await server.code(client);
  server.clock.advance(MINUTE);
  assert.deepEqual(await refusal(server.exchange(client, code)), BAD_GRANT);
  server.clock.advance(HOUR - 5 * MINUTE);
  assert.equal(await server.accessOf(brief.access_token), "read");
  server.clock.advance(4 * MINUTE);
  for (const { access_token } of [brief, lasting]) assert.equal(await server.accessOf(access_token), DEAD);
  const renewed = await json(server.refresh(client, lasting.refresh_token));
  assert.equal(await server.accessOf(renewed.access_token), "write");
});

Deno.test("revoking either token ends the connection, but only for its own client", async () => {
  await using server = await openOAuth();
  const [client, other] = [await server.register(), await server.register()];
  await json(server.revoke(client, "unknown"));
  for (const kind of ["access_token", "refresh_token"]) {
    const tokens = await server.connect(client);
    await json(server.revoke(other, tokens[kind]));
    assert.equal(await server.accessOf(tokens.access_token), "write");
    await json(server.revoke(client, tokens[kind]));
    assert.equal(await server.accessOf(tokens.access_token), DEAD);
    assert.deepEqual(await refusal(server.refresh(client, tokens.refresh_token)), BAD_GRANT);
  }
});

Deno.test("no secret passes for another kind, and an altered one neither works nor harms", async () => {
  await using server = await openOAuth();
  const client = await server.register();
  const code = await server.code(client);
  const { access_token, refresh_token } = await json(server.exchange(client, code));
  for (const bearer of [code, refresh_token, server.project.token]) assert.equal(await server.accessOf(bearer), DEAD);
  assert.deepEqual(await refusal(server.refresh(client, access_token)), BAD_GRANT);
  assert.deepEqual(await refusal(server.exchange(client, refresh_token)), BAD_GRANT);
  for (let at = 0; at < 43; at++) {
    const altered = (secret) => secret.slice(0, at) + (secret[at] === "A" ? "B" : "A") + secret.slice(at + 1);
    assert.equal(await server.accessOf(altered(access_token)), DEAD);
    assert.deepEqual(await refusal(server.refresh(client, altered(refresh_token))), BAD_GRANT);
  }
  await json(server.refresh(client, refresh_token));
});

Deno.test("no value in any parameter makes an endpoint fail", async () => {
  await using server = await openOAuth();
  const client = await server.register();
  const names = "client_id client_secret code code_verifier redirect_uri resource scope grant_type refresh_token " +
    "response_type code_challenge state request_id api_token action aud __proto__";
  const noise = fc.dictionary(fc.constantFrom(...names.split(" ")), fc.string({ unit: "binary" }), { maxKeys: 2 });
  await fc.assert(
    fc.asyncProperty(noise, async (fields) => {
      const answers = [
        await server.authorize(client, fields),
        await server.answer(await server.open(client), fields),
        await server.exchange(client, await server.code(client), fields),
      ];
      for (const { status } of answers) assert.ok(status < 500);
    }),
    { seed: 7, numRuns: 60 },
  );
});
