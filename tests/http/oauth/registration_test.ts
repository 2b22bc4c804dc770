import assert from "node:assert/strict";
import { DAY } from "../../../lib/clock.ts";
import { json, REDIRECT, refusal } from "./flow.ts";
import { openOAuth, ORIGIN } from "./server.ts";

Deno.test("a 401 leads through both discovery documents to every endpoint", async () => {
  await using server = await openOAuth();
  const refused = await server.mcp({});
  const path = "/.well-known/oauth-protected-resource/mcp";
  assert.equal(refused.headers.get("www-authenticate"), `Bearer resource_metadata="${ORIGIN}${path}"`);
  const resource = await json(server.send(path));
  assert.equal(resource.resource, `${ORIGIN}/mcp`);
  assert.deepEqual(resource.authorization_servers, [ORIGIN]);
  assert.deepEqual(resource.scopes_supported, ["read", "write", "offline_access"]);
  const metadata = await json(server.send("/.well-known/oauth-authorization-server"));
  assert.equal(metadata.issuer, ORIGIN);
  assert.deepEqual(metadata.code_challenge_methods_supported, ["S256"]);
  assert.deepEqual(
    ["authorization", "token", "registration", "revocation"].map((name) => metadata[`${name}_endpoint`]),
    ["/authorize", "/token", "/register", "/revoke"].map((path) => ORIGIN + path),
  );
});

Deno.test("a page at another origin may call the token endpoint and read its errors, but not the consent page", async () => {
  await using server = await openOAuth();
  const headers = { "origin": "https://inspector.example", "access-control-request-method": "POST" };
  const allowed = async (path, method) =>
    (await server.send(path, { method, headers })).headers.get("access-control-allow-origin");
  assert.equal(await allowed("/token", "OPTIONS"), "*");
  assert.equal(await allowed("/token", "POST"), "*");
  for (const path of ["/authorize", "/oauth/consent", "/mcp"]) assert.equal(await allowed(path, "GET"), null);
});

Deno.test("an endpoint names the method that it takes", async () => {
  await using server = await openOAuth();
  for (const [path, method, allow] of [["/token", "GET", "POST"], ["/authorize", "POST", "GET"]]) {
    const response = await server.send(path, { method });
    assert.deepEqual([response.status, response.headers.get("allow")], [405, allow]);
  }
});

Deno.test("only HTTPS and loopback redirect URIs can be registered", async () => {
  await using server = await openOAuth();
  for (const uri of [REDIRECT, "http://localhost:3000/cb", "http://127.0.0.1/cb?a=b", "http://[::1]:9/"]) {
    assert.deepEqual((await server.register({ redirect_uris: [uri] })).redirect_uris, [uri]);
  }
  const bad = [
    "http://assistant.example/cb",
    "http://localhost.assistant.example/cb",
    "javascript:alert(1)",
    "https://assistant.example/cb#",
    "https://trusted.example@assistant.example/",
    "https://assistant.example/a\r\nb",
    "/cb",
  ];
  for (const redirect_uris of [...bad.map((uri) => [REDIRECT, uri]), [], undefined, Array(11).fill(REDIRECT)]) {
    assert.deepEqual(await refusal(server.tryRegister({ redirect_uris })), [400, "invalid_redirect_uri"]);
  }
});

Deno.test("metadata that is malformed or too long is refused", async () => {
  await using server = await openOAuth();
  const invalid = [400, "invalid_client_metadata"];
  for (const metadata of [{ client_name: 1 }, { token_endpoint_auth_method: "tls" }, { logo_uri: "x".repeat(4096) }]) {
    assert.deepEqual(await refusal(server.tryRegister(metadata)), invalid);
  }
  assert.deepEqual(await refusal(server.send("/register", { method: "POST", body: "{" })), invalid);
  assert.deepEqual(await refusal(server.tryRegister({ logo_uri: "x".repeat(20_000) })), [413, "payload_too_large"]);
});

Deno.test("a client with a secret must show it, in the form or as Basic", async () => {
  await using server = await openOAuth();
  const client = await server.register({ token_endpoint_auth_method: undefined });
  const other = await server.register({ token_endpoint_auth_method: "client_secret_post" });
  const code = await server.code(client);
  for (const client_secret of [undefined, "wrong", other.client_secret]) {
    assert.deepEqual(await refusal(server.exchange(client, code, { client_secret })), [401, "invalid_client"]);
  }
  const basic = (secret) => ({ authorization: `Basic ${btoa(`${client.client_id}:${secret}`)}` });
  assert.match((await server.exchange({}, code, {}, basic("wrong"))).headers.get("www-authenticate"), /^Basic /);
  const tokens = await json(server.exchange({}, code, {}, basic(client.client_secret)));
  await json(server.refresh(client, tokens.refresh_token));
});

Deno.test("a client id whose redirect URI was rewritten is unknown", async () => {
  await using server = await openOAuth();
  const { client_id } = await server.register();
  const packed = new TextDecoder().decode(Uint8Array.fromBase64(client_id.slice(0, -22), { alphabet: "base64url" }));
  assert.ok(packed.includes(REDIRECT));
  const redirect_uri = "https://elsewhere.example/callback";
  const rewritten = new TextEncoder().encode(packed.replace(REDIRECT, redirect_uri));
  const forged = rewritten.toBase64({ alphabet: "base64url", omitPadding: true }) + client_id.slice(-22);
  assert.deepEqual(await refusal(server.authorize({ client_id: forged }, { redirect_uri })), [401, "invalid_client"]);
});

Deno.test("a registration lasts 30 days, and longer only while it has a renewable connection", async () => {
  await using server = await openOAuth();
  const [idle, busy] = [await server.register(), await server.register()];
  await server.connect(idle, { scope: "read" });
  const first = await server.connect(busy);
  server.clock.advance(29 * DAY);
  await server.open(idle);
  server.clock.advance(400 * DAY);
  assert.deepEqual(await refusal(server.authorize(idle)), [401, "invalid_client"]);
  await server.open(busy);
  const renewed = await json(server.refresh(busy, first.refresh_token));
  await json(server.revoke(busy, renewed.refresh_token));
  assert.deepEqual(await refusal(server.authorize(busy)), [401, "invalid_client"]);
  assert.deepEqual(await refusal(server.refresh(busy, renewed.refresh_token)), [401, "invalid_client"]);
});
