import assert from "node:assert/strict";
import * as fc from "fast-check";
import { visibleText } from "../../evals/fake_telegram/entities.ts";
import { literalTokens, markupTokens } from "../../lib/telegram/markup.ts";
import { isBalanced, split } from "../../lib/telegram/split.ts";

const SPANS = {
  HTML: [["<b><i>", "</i></b>"], ['<a href="https://example.test/?a=1&amp;b">', "</a>"], ["<pre>", "</pre>"]],
  MarkdownV2: [["*_", "_*"], ["__", "__"], ["||", "||"], ["```ts\n", "```"], ["`", "`"]],
  Markdown: [["*", "*"], ["_", "_"], ["```ts\n", "```"]],
};
const SEEDED = { seed: 5, numRuns: 25 };
const dense = (text) => text.replace(/\s/g, "");
const shown = (parts, mode) => parts.map(({ raw }) => visibleText(raw, mode)).join("");
const run = (...units) =>
  fc.tuple(fc.constantFrom(...units), fc.integer({ min: 1, max: 2500 })).map(([unit, times]) => unit.repeat(times));

for (const [mode, spans] of Object.entries(SPANS)) {
  Deno.test(`every part of a long ${mode} text is valid by itself, and nothing is lost`, async () => {
    const span = fc.tuple(fc.constantFrom(["", ""], ...spans), run("я", "🦔", "два слова", "a\nb"));
    await fc.assert(
      fc.property(fc.array(span, { minLength: 1, maxLength: 4 }), (pieces) => {
        const tokens = markupTokens(pieces.map(([[start, end], text]) => start + text + end).join(" "), mode);
        assert.ok(isBalanced(tokens));
        assert.equal(dense(shown(split(tokens), mode)), dense(pieces.map(([, text]) => text).join("")));
      }),
      SEEDED,
    );
  });

  Deno.test(`literal text stays text in ${mode}`, async () => {
    await fc.assert(
      fc.property(fc.array(run("<b>&amp;", "_*[`", "a.b!(c)", "&"), { minLength: 1, maxLength: 3 }), (runs) => {
        assert.equal(shown(split(literalTokens(runs.join(""), mode)), mode), runs.join(""));
      }),
      SEEDED,
    );
  });
}

Deno.test("links and escapes are never cut, however many bytes they take", () => {
  const links = "[a\\.b](https://example.test/very/long/path_with_marks) \\* ".repeat(900);
  assert.equal(shown(split(markupTokens(links, "MarkdownV2")), "MarkdownV2"), "a.b * ".repeat(900));
  const anchors = '<a href="https://example.test/very/long/path/to/somewhere">a</a>'.repeat(900);
  assert.equal(shown(split(markupTokens(anchors, "HTML")), "HTML"), "a".repeat(900));
});
