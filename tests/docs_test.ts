import assert from "node:assert/strict";
import { existsSync, globSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("..", import.meta.url));
const read = (path) => readFileSync(join(root, path), "utf8");
const pages = globSync(["*.md", "docs/*.md"], { cwd: root });
const manual = pages.map(read).join("\n");

function anchorsOf(page) {
  const headings = read(page).match(/(?<=^#+ ).*/gm);
  return headings.map((heading) => heading.toLowerCase().replace(/[^\p{L}\d _-]/gu, "").replaceAll(" ", "-"));
}

Deno.test("every link in the manual leads somewhere", () => {
  const broken = pages.flatMap((page) =>
    [...read(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].filter(([, path, anchor]) => {
      const target = path ? join(dirname(page), path) : page;
      return !existsSync(join(root, target)) || anchor && !anchorsOf(target).includes(anchor);
    }).map(([link]) => `${page} ${link}`)
  );
  assert.deepEqual(broken, []);
});

Deno.test("every variable that the configuration reads is in the manual", () => {
  const source = globSync("lib/config/*.ts", { cwd: root }).map(read).join("\n");
  const names = new Set(source.match(/(?<=\w\(")[A-Z][A-Z_]{3,}(?=")/g));
  assert.ok(names.size > 40);
  assert.deepEqual([...names].filter((name) => !manual.includes(name)), []);
});

Deno.test("every task that the manual names exists", () => {
  const { tasks } = JSON.parse(read("deno.json"));
  assert.deepEqual(manual.match(/(?<=deno task )[a-z][\w:]*/g).filter((name) => !(name in tasks)), []);
});
