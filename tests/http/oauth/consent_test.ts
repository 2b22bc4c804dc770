import assert from "node:assert/strict";
import * as fc from "fast-check";
import { MINUTE } from "../../../lib/clock.ts";
import { until } from "../../support/until.ts";
import { json, REDIRECT, refusal } from "./flow.ts";
import { openOAuth, ORIGIN } from "./server.ts";

const BROWSER = { accept: "text/html" };
const STALE = [400, "consent_expired_or_invalid"];

Deno.test("the consent page says who asks and where access goes, under a strict policy", async () => {
  await using server = await openOAuth();
  const { html, headers } = await server.open(await server.register());
  assert.ok(html.includes("<bdi>Assistant</bdi>") && html.includes("<strong>assistant.example</strong>"));
  assert.doesNotMatch(html, /<input[^>]* checked/);
  assert.match(headers.get("content-security-policy"), /^default-src 'none'; .*frame-ancestors 'none'$/);
  assert.doesNotMatch(headers.get("content-security-policy"), /script-src|unsafe/);
  assert.equal(headers.get("cache-control"), "no-store");
  assert.match(headers.get("set-cookie"), /^__Host-.*; HttpOnly; Secure; SameSite=Lax$/);
});

Deno.test("a client's name stays text, whatever it holds", async () => {
  await using server = await openOAuth();
  const tags = (html) => html.match(/<[^\s>]+/g).join();
  const plain = tags((await server.open(await server.register())).html);
  const pieces = fc.constantFrom(
    "<script>",
    "</bdi>",
    "<img src=x onerror=a()>",
    '"',
    "<!--",
    "\u202e",
    "\n",
    "a",
    "я",
  );
  await fc.assert(
    fc.asyncProperty(fc.string({ unit: pieces, maxLength: 20 }), async (client_name) => {
      const { html } = await server.open(await server.register({ client_name }));
      assert.equal(tags(html), plain);
      assert.ok(!html.includes("\u202e"));
    }),
    { seed: 7, numRuns: 40 },
  );
});

Deno.test("the page follows the browser's language until its user picks the other", async () => {
  await using server = await openOAuth();
  const russian = { "accept-language": "de, ru-RU;q=0.8, en;q=0.5" };
  const client = await server.register();
  const page = await server.open(client, {}, russian);
  assert.match(page.html, /<html lang="ru">[^]*Подключить/);
  const link = /<a href="([^"]+)" lang="en">/.exec(page.html)[1].replace("&amp;", "&");
  const english = await server.send(link, { headers: { ...russian, cookie: page.cookie } });
  assert.ok((await english.text()).includes(`value="${page.requestId}"`));
  const cookie = english.headers.get("set-cookie").split(";")[0];
  assert.equal(cookie, "teletype_oauth_locale=en");
  assert.match((await server.open(client, {}, { ...russian, cookie })).html, /<html lang="en">/);
});

Deno.test("a bad authorization request is explained, and redirects nowhere", async () => {
  await using server = await openOAuth();
  const client = await server.register();
  const cases = [
    [{ redirect_uri: "https://elsewhere.example/callback" }, "invalid_redirect_uri"],
    [{ redirect_uri: `${REDIRECT}/../other` }, "invalid_redirect_uri"],
    [{ redirect_uri: `${REDIRECT}?next=1` }, "invalid_redirect_uri"],
    [{ redirect_uri: "https://assistant.example:8443/callback" }, "invalid_redirect_uri"],
    [{ resource: "https://elsewhere.example/mcp" }, "invalid_target"],
    [{ code_challenge: undefined }, "invalid_request"],
    [{ code_challenge: "short" }, "invalid_request"],
    [{ code_challenge_method: "plain" }, "invalid_request"],
    [{ code_challenge_method: undefined }, "invalid_request"],
    [{ response_type: "token" }, "unsupported_response_type"],
    [{ scope: "read admin" }, "invalid_scope"],
    [{ state: "s".repeat(5000) }, "invalid_request"],
    [{ client_id: undefined }, "invalid_request"],
  ];
  for (const [query, code] of cases) {
    assert.deepEqual(await refusal(server.authorize(client, query)), [400, code], JSON.stringify(query));
    const page = await server.authorize(client, query, BROWSER);
    assert.equal(page.headers.get("location"), null);
    assert.ok((await page.text()).includes(`<code>${code}</code>`));
  }
  const twice = server.send(`${server.authorizePath(client)}&redirect_uri=https://elsewhere.example/`);
  assert.deepEqual(await refusal(twice), [400, "invalid_request"]);
});

Deno.test("the answer keeps the client's own query and state, and a loopback port may change", async () => {
  await using server = await openOAuth();
  const client = await server.register({ redirect_uris: ["http://127.0.0.1:1/cb?a=b%20c"] });
  const state = "a&b=c#я " + "s".repeat(3400);
  const query = { redirect_uri: "http://127.0.0.1:2/cb?a=b%20c", resource: "HTTPS://MCP.example/mcp/", state };
  const url = await server.callback(await server.open(client, query));
  assert.ok(url.href.startsWith("http://127.0.0.1:2/cb?a=b%20c&code="));
  assert.deepEqual([url.searchParams.get("state"), url.searchParams.get("iss")], [state, ORIGIN]);
  await json(server.exchange(client, url.searchParams.get("code"), { redirect_uri: query.redirect_uri }));
});

Deno.test("a consent posted from another site or another browser is refused, and stays open to its own", async () => {
  await using server = await openOAuth();
  const client = await server.register();
  const [page, stranger] = [await server.open(client), await server.open(client)];
  for (const origin of ["https://elsewhere.example", "https://mcp.example.elsewhere.example", "null", ""]) {
    assert.deepEqual(await refusal(server.answer(page, {}, { origin })), [403, "consent_origin_invalid"]);
  }
  for (const cookie of ["", stranger.cookie, page.cookie.replace("__Host-", "")]) {
    assert.deepEqual(await refusal(server.answer(page, {}, { cookie })), STALE);
  }
  assert.deepEqual(await refusal(server.answer(page, { request_id: client.client_id })), STALE);
  assert.equal(server.fake.requestCount(), 0);
  await server.callback(page);
});

Deno.test("a consent is answered once, and within ten minutes", async () => {
  await using server = await openOAuth();
  const client = await server.register();
  const page = await server.open(client);
  const answers = await Promise.all([1, 2, 3].map(() => server.answer(page)));
  assert.deepEqual(answers.map(({ status }) => status).sort(), [303, 400, 400]);

  const cancelled = await server.open(client);
  const url = await server.callback(cancelled, { action: "cancel", api_token: "" });
  assert.deepEqual(Object.fromEntries(url.searchParams), { error: "access_denied", state: "xyz", iss: ORIGIN });
  assert.deepEqual(await refusal(server.answer(cancelled)), STALE);

  const late = await server.open(client);
  server.clock.advance(10 * MINUTE);
  assert.deepEqual(await refusal(server.answer(late)), STALE);
});

Deno.test("two consent pages can be open in one browser", async () => {
  await using server = await openOAuth();
  const client = await server.register();
  const first = await server.open(client);
  const second = await server.open(client, {}, { cookie: first.cookie });
  await server.callback(second);
  await server.callback({ ...first, cookie: second.cookie });
});

Deno.test("a missing or wrong project token can be corrected, and is never shown back", async () => {
  await using server = await openOAuth();
  const page = await server.open(await server.register());
  assert.deepEqual(await refusal(server.answer(page, { api_token: " " })), [400, "project_token_required"]);
  assert.deepEqual(await refusal(server.answer(page, { action: "other" })), [400, "invalid_consent_request"]);
  assert.deepEqual(await refusal(server.answer(page, { api_token: "x".repeat(9000) })), [413, "payload_too_large"]);
  for (const api_token of ["mistyped", "токен", "two\nlines"]) {
    assert.deepEqual(await refusal(server.answer(page, { api_token })), [401, "project_token_not_verified"]);
  }
  const again = await (await server.answer(page, { api_token: "mistyped", allow_write: "yes" }, BROWSER)).text();
  assert.match(again, /name="allow_write"[^>]* checked[^]*did not accept this token/);
  assert.ok(!again.includes("mistyped"));
  await server.callback(page, { api_token: ` ${server.project.token}\r\n` });
});

Deno.test("an outage of Teletype does not pass for a wrong token", async () => {
  await using server = await openOAuth();
  const page = await server.open(await server.register());
  const repair = server.fake.inject({ kind: "reset", times: Infinity });
  assert.deepEqual(await refusal(server.answer(page)), [502, "teletype_unavailable"]);
  repair();
  await server.callback(page);
});

Deno.test("only so many tokens are checked at once", async () => {
  await using server = await openOAuth({ env: { MAX_CONCURRENT_REQUESTS: "1" } });
  const client = await server.register();
  const [first, second] = [await server.open(client), await server.open(client)];
  const held = Promise.withResolvers();
  server.fake.before(() => true, () => held.promise);
  const slow = server.callback(first);
  await until(() => server.fake.requestCount() === 1);
  assert.deepEqual(await refusal(server.answer(second)), [429, "oauth_busy"]);
  held.resolve();
  await slow;
  await server.callback(second);
});
