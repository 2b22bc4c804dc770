import assert from "node:assert/strict";
import * as modern from "@modelcontextprotocol/client";
import { Client as LegacyClient } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport as LegacyTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { HOUR } from "../../lib/clock.ts";
import { openOAuth } from "../http/oauth/server.ts";
import { testClock } from "../support/clock.ts";
import { launchBrowser } from "./browser.ts";
import { onSocket } from "../support/processes.ts";

/** The server, an application's own site with its callback, and a browser. */
async function openScene(contextOptions) {
  const stack = new AsyncDisposableStack();
  const front = stack.use(onSocket((request) => server.http.fetch(request)));
  const server = stack.use(await openOAuth({ origin: front.url, clock: testClock({ skipUpTo: 0 }) }));
  const site = stack.use(onSocket(() => new Response("<h1>Site</h1>", { headers: { "content-type": "text/html" } })));
  const page = await stack.use(await launchBrowser()).newPage(contextOptions);
  page.setDefaultTimeout(60_000);
  const complaints = [];
  page.on("console", (message) => /Content Security Policy/.test(message.text()) && complaints.push(message.text()));
  // Another host name, so that the browser takes it for another site.
  const siteUrl = site.url.replace("127.0.0.1", "localhost");
  const redirect = `${siteUrl}/callback`;
  async function callback() {
    await page.waitForURL(`${redirect}?*`);
    return new URL(page.url()).searchParams;
  }
  async function showConsent(metadata) {
    const client = await server.register({ redirect_uris: [redirect], ...metadata });
    await page.goto(front.url + server.authorizePath(client, { redirect_uri: redirect }));
  }
  const scene = { server, page, url: front.url, siteUrl, redirect, complaints, callback, showConsent };
  return { ...scene, [Symbol.asyncDispose]: () => stack.disposeAsync() };
}

/** What an application gives the SDK: its metadata, somewhere to keep things, and a way to open a page. */
function provider({ redirect, page }) {
  const kept = {};
  return {
    redirectUrl: redirect,
    clientMetadata: { client_name: "Support assistant", redirect_uris: [redirect] },
    clientInformation: () => kept.client,
    saveClientInformation: (client) => void (kept.client = client),
    tokens: () => kept.tokens,
    saveTokens: (tokens) => void (kept.tokens = tokens),
    codeVerifier: () => kept.verifier,
    saveCodeVerifier: (verifier) => void (kept.verifier = verifier),
    discoveryState: () => kept.discovery,
    saveDiscoveryState: (discovery) => void (kept.discovery = discovery),
    redirectToAuthorization: (url) => page.goto(url.href),
  };
}

const SDKS = {
  2025: { Client: LegacyClient, Transport: LegacyTransport, answer: (query) => query.get("code") },
  2026: {
    Client: modern.Client,
    Transport: modern.StreamableHTTPClientTransport,
    options: { versionNegotiation: { mode: { pin: "2026-07-28" } } },
    answer: (query) => query,
  },
};

for (const [era, { Client, Transport, options, answer }] of Object.entries(SDKS)) {
  Deno.test(`the ${era} SDK client connects through a real browser, by keyboard, and renews by itself`, async () => {
    await using scene = await openScene();
    const { page, server } = scene;
    const authProvider = provider(scene);
    const transport = () => new Transport(new URL(`${scene.url}/mcp`), { authProvider });
    const newClient = () => new Client({ name: "test", version: "1" }, options);
    const first = transport();
    await assert.rejects(newClient().connect(first), /Unauthorized/);

    assert.match(await page.locator(".facts").innerText(), /Support assistant[^]*http:\/\/localhost:\d+\/callback/);
    for (const key of ["Tab", "Tab", "Space", "Tab"]) await page.keyboard.press(key);
    await page.keyboard.insertText("mistyped");
    await page.keyboard.press("Enter");
    assert.match(await page.getByRole("alert").innerText(), /did not accept this token/);
    await page.locator("#token:focus").waitFor();
    await page.keyboard.insertText(server.project.token);
    await page.keyboard.press("Enter");
    await first.finishAuth(answer(await scene.callback()));

    const client = newClient();
    await client.connect(transport());
    assert.equal(authProvider.tokens().scope, "read write offline_access");
    const before = authProvider.tokens();
    server.clock.advance(HOUR);
    // An agent makes its calls together, and each of them meets the expired token.
    const list = () => client.callTool({ name: "list_workspace_metadata", arguments: { resource: "channels" } });
    for (const { content } of [...await Promise.all([list(), list(), list()]), await list()]) {
      assert.ok(content[0].text.includes(server.project.channels[0].name));
    }
    assert.notEqual(authProvider.tokens().refresh_token, before.refresh_token);
    assert.deepEqual(scene.complaints, []);
    await client.close();
  });
}

Deno.test("on a Russian phone a hostile name stays text inside the page, and cancelling needs no token", async () => {
  await using scene = await openScene({ locale: "ru-RU", viewport: { width: 320, height: 640 } });
  const { page } = scene;
  const client_name = `<img src=x onerror="document.title='run'">${"W".repeat(35)}`;
  await scene.showConsent({ client_name });
  assert.equal(await page.locator("bdi").innerText(), client_name);
  assert.equal(await page.locator("img").count(), 0);
  assert.equal(await page.title(), "Подключите проект Teletype");
  assert.equal(await page.evaluate("document.documentElement.scrollWidth"), 320);
  await page.getByRole("link", { name: "English" }).click();
  await page.getByRole("button", { name: "Cancel" }).click();
  assert.equal((await scene.callback()).get("error"), "access_denied");
});

Deno.test("another site can neither post the consent form nor frame it", async () => {
  await using scene = await openScene();
  const { page, server } = scene;
  await scene.showConsent();
  const [consentUrl, requestId] = [page.url(), await page.locator("[name=request_id]").inputValue()];
  await page.goto(scene.siteUrl);
  await page.setContent(`<iframe src="${consentUrl}"></iframe>
    <form method="post" action="${scene.url}/oauth/consent">
      <input name="request_id" value="${requestId}"><input name="api_token" value="${server.project.token}">
      <button name="action" value="connect">Win a prize</button>
    </form>`);
  assert.match(page.frames()[1].url(), /^chrome-error:/);
  await page.getByRole("button").click();
  assert.equal(await page.locator("code").innerText(), "consent_origin_invalid");
  assert.equal(server.fake.requestCount(), 0);
});
