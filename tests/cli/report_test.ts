import assert from "node:assert/strict";
import { createFakeTeletype } from "../../evals/fake/mod.ts";
import { emptyProject, seedProject } from "../../evals/projects/mod.ts";
import { runCli } from "../../lib/cli/mod.ts";
import { TEST_NOW, testClock } from "../support/clock.ts";

async function report(project, line, { env, fault } = {}) {
  const folder = await Deno.makeTempDir();
  const [clock, out, err] = [testClock(), [], []];
  const fake = createFakeTeletype({ project, clock });
  if (fault) fake.inject(fault);
  const code = await runCli(["report", ...line.split(" ").map((word) => word.replace("FOLDER", folder))], {
    env: { TELETYPE_API_TOKEN: project.token, TELETYPE_MCP_DATA_DIR: ":memory:", ...env },
    out: (text) => out.push(text),
    err: (text) => err.push(text),
    interrupted: new AbortController().signal,
    app: { fetch: fake.fetch, clock },
  });
  const page = await Deno.readTextFile(`${folder}/page.html`).catch(() => undefined);
  await Deno.remove(folder, { recursive: true });
  return { code, out: out.join("\n"), err: err.join("\n"), page };
}

const demo = () => seedProject("demo", { now: TEST_NOW });

Deno.test("report prints aligned tables, whichever toolsets are served", async () => {
  const env = { TELETYPE_MCP_TOOLSETS: "conversations" };
  const { code, out } = await report(demo(), "--since yesterday --group-by Day --sla-minutes 5", { env });
  const table = out.split("\n\n")[2].split("\n");
  assert.equal(code, 0);
  assert.deepEqual(table.map((line) => line.slice(0, 10).trim()), ["By day", "2026-03-11", "2026-03-12"]);
  assert.equal(new Set(table.map(({ length }) => length)).size, 1);
  assert.match(out, /target 5 min/);
});

Deno.test("the page has the printed figures, loads nothing, and keeps names as text", async () => {
  const project = demo();
  for (const row of [project, ...project.clients, ...project.channels]) row.name = '"><script>alert(1)</script>';
  const { code, out, page } = await report(project, "--html FOLDER/page.html --since 30d --include ratings,closed");
  assert.equal(code, 0);
  assert.ok(page.includes(`<strong>${out.match(/New conversations +(\d+)/)[1]}</strong>`));
  assert.equal(page.match(/class="column"/g).length, 2 * 31);
  assert.match(page, /Lowest rated[^]*&lt;script&gt;/);
  assert.doesNotMatch(page, /<script|<link|src=|url\(|undefined|NaN|>false/);
});

Deno.test("an empty project makes a whole page, in Russian too", async () => {
  const line = "--html FOLDER/page.html --since yesterday --until yesterday";
  const { page } = await report(emptyProject({ now: TEST_NOW }), line, { env: { TELETYPE_MCP_LOCALE: "ru" } });
  assert.match(page, /lang="ru"[^]*Отчёт о поддержке[^]*>11 мар[^<–]*\(UTC\+03:00\)/);
  assert.doesNotMatch(page, /undefined|NaN/);
});

Deno.test("a partial report, a bad flag and a page that cannot be written each exit with 1", async () => {
  const fault = { on: "/dialog/sessions", kind: "error", times: Infinity };
  const partial = await report(demo(), "--include closed --html FOLDER/page.html", { fault });
  assert.match(partial.page, /role="alert">Incomplete/);
  const wrong = await report(demo(), "--group-by week");
  assert.match(wrong.err, /operator/);
  const unwritten = await report(demo(), "--html FOLDER/none/page.html");
  assert.match(unwritten.out + unwritten.err, /^Period[^]*Cannot write/);
  assert.deepEqual([partial.code, wrong.code, unwritten.code], [1, 1, 1]);
});
