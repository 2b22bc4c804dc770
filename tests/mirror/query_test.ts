import assert from "node:assert/strict";
import * as fc from "fast-check";
import { addDialog, customerWrites, emptyProject } from "../../evals/projects/mod.ts";
import { parseQuery } from "../../lib/mirror/query.ts";
import { fold } from "../../lib/text/fold.ts";
import { TEST_NOW } from "../support/clock.ts";
import { setUp } from "./setup.ts";

/** Runs `check` with a search of those texts through the index. */
async function withTexts(texts, check) {
  const project = emptyProject({ now: TEST_NOW });
  const dialog = addDialog(project);
  for (const text of texts) customerWrites(project, dialog, text);
  await using world = setUp({ project });
  await world.mirrors.use(world.api, async (mirror) => {
    await mirror.update();
    await check((typed) => [...mirror.messages({ query: parseQuery(typed) })].map(({ text }) => text), [
      ...mirror.messages(),
    ]);
  });
}

const FINDS = [
  ["возврат", "Жду ВОЗВРАТА денег"],
  ["возвратом", "Оформите возврат"],
  ["посылка", "Нет двух посылок"],
  ["посылок", "Где посылка?"],
  ["каналом", "Это канал"],
  ["еще", "Ещё не пришло"],
  ["счёт", "Пришлите счета"],
  ["refund", "I was Refunded"],
  ["refunding", "a refund, please"],
  ["delivery", "two deliveries"],
  ["deliveries", "late delivery"],
  ["cancelled order", "Orders: please cancel them"],
  ["«оплата картой»", "Картой не прошла оплата"],
  ["4512", "Заказ №784512"],
  ["заказ #784512", "по заказу 784 512"],
  ["89120001122", "мой номер +7 (912) 000-11-22"],
  ["+7 912 000 11 22", "звоните 89120001122"],
  ["inv-22", "Invoice INV-2207"],
  ['5" NOT (a*', 'size 5" not (a* b)'],
  ["ок", "срок"],
  ["👍", "ok 👍"],
];
const SKIPS = [
  ["refund OR delivery", "late delivery"],
  ["заказ в пути", "Ваш заказ на пути"],
  ["c++", "c and d"],
  ["a_c", "abc"],
  ["a%", "ab"],
  ["784513", "Заказ №784512"],
  ["возврат", "возврoт"],
];

Deno.test("a query finds word forms and spaced numbers, and its operators are plain text", async () => {
  await withTexts([...FINDS, ...SKIPS].map(([, text]) => text), (search) => {
    assert.deepEqual(FINDS.filter(([query, text]) => !search(query).includes(text)), []);
    assert.deepEqual(SKIPS.filter(([query, text]) => search(query).includes(text)), []);
  });
});

Deno.test("the index finds whatever a substring or a reading of every message would", async () => {
  const unit = fc.constantFrom(..."аЁеокцaiyS 1278-+().\"'*%_:\nİ👍", "\u200b", "\0", "ing", "ами", "    ", "000");
  const texts = await fc.sample(fc.string({ unit, minLength: 3, maxLength: 24, size: "max" }), {
    seed: 1,
    numRuns: 200,
  });
  await withTexts(texts, async (search, messages) => {
    const piece = fc.tuple(fc.constantFrom(...texts), fc.nat(12), fc.nat(12))
      .map(([text, from, length]) => [...text].slice(from, from + length).join(""));
    await fc.assert(
      fc.property(fc.oneof(piece, fc.string({ unit, maxLength: 5 })), (typed) => {
        const query = parseQuery(typed);
        fc.pre(query !== undefined);
        const found = search(typed);
        assert.deepEqual(
          found,
          messages.filter((message) => query.find(message) !== undefined).map(({ text }) => text),
        );
        assert.deepEqual(texts.filter((text) => fold(text).includes(fold(typed)) && !found.includes(text)), []);
      }),
      { seed: 1, numRuns: 600 },
    );
  });
});

Deno.test("enormous words and numbers are searched like any other text", async () => {
  const texts = ["1 ".repeat(1e6) + "2345", `deliver${"ay".repeat(5e5)}`, `посыл${"оа".repeat(2e5)}`];
  await withTexts(texts, (search) => {
    assert.deepEqual(["112345", "deliveries", "посылка"].map((query) => search(query).length), [1, 0, 0]);
  });
});
