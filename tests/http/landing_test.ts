import assert from "node:assert/strict";
import { openDesk } from "../support/harness.ts";

async function page(url, { env, headers } = {}) {
  await using desk = await openDesk({ transport: "http", env });
  const response = await desk.http.fetch(new Request(url, { headers }));
  return { status: response.status, headers: response.headers, html: await response.text() };
}

Deno.test("the landing page gives snippets with the server's real address, under a strict policy", async () => {
  const local = await page("http://localhost:5000/");
  assert.match(local.html, /Claude Code[^]*http:\/\/localhost:5000\/mcp[^]*\[mcp_servers\.teletype\]/);
  assert.match(local.headers.get("content-security-policy"), /^default-src 'none'; style-src 'sha256-/);
  assert.doesNotMatch(local.html, /(src|href)="(https?:)?\/\/|ChatGPT/);
  const hosted = await page("http://127.0.0.1:4311/", { env: { PUBLIC_BASE_URL: "https://mcp.example.com" } });
  assert.ok(hosted.html.includes("https://mcp.example.com/mcp") && !hosted.html.includes("127.0.0.1"));
});

Deno.test("its language comes from the cookie, then from the browser", async () => {
  const russian = { "accept-language": "ru-RU,ru;q=0.9,en;q=0.8" };
  assert.match((await page("http://localhost/", { headers: russian })).html, /lang="ru"[^]*Подключите клиент/);
  const headers = { ...russian, cookie: "teletype_oauth_locale=en" };
  assert.match((await page("http://localhost/", { headers })).html, /Connect a client/);
});

Deno.test("its script is served, and no other file is", async () => {
  assert.match((await page("http://localhost/assets/copy.js")).html, /clipboard/);
  assert.equal((await page("http://localhost/assets/deno.json")).status, 404);
});
