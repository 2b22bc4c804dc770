import assert from "node:assert/strict";
import * as fc from "fast-check";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { seedProject } from "../../evals/projects/mod.ts";
import { fingerprint } from "../../lib/text/digest.ts";
import { fold } from "../../lib/text/fold.ts";
import { stripInvisible } from "../../lib/text/invisible.ts";
import { quote, shorten } from "../../lib/text/quote.ts";
import { estimateTokens } from "../../lib/text/tokens.ts";
import { TEST_NOW } from "../support/clock.ts";

Deno.test("quoted text is one line that cannot close its quotes", async () => {
  const tricky = fc.string({ unit: fc.constantFrom('"', "\\", "\n", "\r", "\u2028", "\u0085", "\u200b", "a") });
  await fc.assert(
    fc.property(tricky, (text) => /^"([^"\\\n\r\u2028\u0085]|\\.)*"$/.test(stripInvisible(quote(text)))),
    {
      seed: 1,
    },
  );
});

Deno.test("shortening never splits a surrogate pair", () => {
  assert.deepEqual([shorten("ab😀cd", 4), shorten("ab😀cd", 5), shorten("abc", 3)], ["ab…", "ab😀…", "abc"]);
});

Deno.test("emoji sequences survive, and text hidden behind an emoji does not", () => {
  for (const emoji of ["👩🏽‍💻", "❤️", "1️⃣", "🏳️‍🌈", "🇷🇺", "🏴󠁧󠁢󠁳󠁣󠁴󠁿"]) assert.equal(stripInvisible(`${emoji}\u200b`), emoji);
  assert.equal(stripInvisible("🏴\u{E0068}\u{E0069}\u{E007F}😀\u{E0100}\uFE01\u2066x\u2069"), "🏴😀x");
});

Deno.test("removing an invisible character cannot join its neighbours into another", () => {
  assert.equal(stripInvisible("a\udb40\u200b\udc41b"), "ab");
});

Deno.test("folding ignores case, ё, spacing and composition", () => {
  assert.equal(fold("  СЕМЕ\u0308Н\u00a0 Пет\u00adров "), "семен петров");
});

Deno.test("a fingerprint ignores key order and sees nested values", () => {
  assert.equal(fingerprint({ a: 1, b: { c: 2, d: 3 } }), fingerprint({ b: { d: 3, c: 2 }, a: 1 }));
  assert.notEqual(fingerprint({ b: { c: 2 } }), fingerprint({ b: { c: 3 } }));
});

Deno.test("the token estimate is at or above the real count, and under twice that for real text", () => {
  const { dialogs, clients } = seedProject("demo", { now: TEST_NOW });
  const texts = dialogs.flatMap((dialog) => dialog.messages).map((message) => message.text ?? "");
  const usual = [
    JSON.stringify(dialogs.slice(0, 20)),
    JSON.stringify(clients),
    texts.filter((text) => /[а-я]/.test(text)).join("\n"),
    texts.filter((text) => !/[а-я]/.test(text)).join("\n"),
  ];
  for (const text of usual) {
    const ratio = estimateTokens(text) / countTokens(text);
    assert.ok(ratio >= 1 && ratio < 2, `${ratio}: ${text.slice(0, 60)}`);
  }
  for (
    const text of [
      "🧑🏽‍🚒🪼".repeat(200),
      "订单在哪里退款".repeat(200),
      "ГДЕ МОЙ ЗАКАЗ ВЕРНИТЕ ДЕНЬГИ ".repeat(200),
      "ult vjq pfrfp dthybnt ltymub ".repeat(200),
      "㐀 㑯 䶮 𠜎 龘".repeat(200),
      "1 2 3 ".repeat(200).trim(),
      clients.map(({ id }) => id).join(" "),
    ]
  ) {
    assert.ok(
      estimateTokens(text) >= countTokens(text),
      `${estimateTokens(text)} ${countTokens(text)} ${text.slice(0, 9)}`,
    );
  }
});
