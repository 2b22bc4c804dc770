import assert from "node:assert/strict";
import { launchBrowser } from "./browser.ts";
import { startServer } from "../support/processes.ts";

Deno.test("on a phone and by keyboard, the landing page copies a snippet that names the server", async () => {
  await using server = await startServer({});
  await using browser = await launchBrowser();
  const permissions = ["clipboard-read", "clipboard-write"];
  const page = await browser.newPage({ viewport: { width: 360, height: 740 }, permissions });
  const complaints = [];
  page.on("console", (message) => complaints.push(message.text()));
  await page.goto(server.url);
  await page.getByText("Cursor", { exact: true }).focus();
  for (const key of ["Enter", "Tab", "Tab", "Enter"]) await page.keyboard.press(key);
  await page.getByText("Copied").waitFor();
  const copied = JSON.parse(await page.evaluate("navigator.clipboard.readText()"));
  assert.equal(copied.mcpServers.teletype.url, `${server.url}/mcp`);
  assert.deepEqual([await page.evaluate("document.documentElement.scrollWidth"), complaints], [360, []]);
});
