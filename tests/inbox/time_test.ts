import assert from "node:assert/strict";
import * as fc from "fast-check";
import { ExplainedError } from "../../lib/i18n/explained_error.ts";
import { formatTime, parseRange } from "../../lib/inbox/time.ts";
import { TEST_NOW } from "../support/clock.ts";

function read(typed, zone = "Europe/Moscow") {
  const { since, until } = parseRange(typed, zone, TEST_NOW);
  return [since, until].map((time) => time && formatTime(time, zone));
}

Deno.test("a day is read in the team's zone, and is whole as an upper bound", () => {
  const spelt = ["05.03.26", "5.03", "05.03.2026 г.", "5 марта", "5 Марта 2026 года", "5th March", "Mar 5, 2026"];
  for (const day of ["2026-03-05", "05.03.2026", "5.3.2026", " 2026-03-05\r\n", ...spelt]) {
    assert.deepEqual(read({ since: day, until: day }), ["2026-03-05T00:00:00+03:00", "2026-03-06T00:00:00+03:00"]);
  }
  assert.deepEqual(read({ since: "Yesterday", until: "СЕГОДНЯ" }), [
    "2026-03-11T00:00:00+03:00",
    "2026-03-13T00:00:00+03:00",
  ]);
  assert.deepEqual(read({ since: "2026-02", until: "2026-02" }), [
    "2026-02-01T00:00:00+03:00",
    "2026-03-01T00:00:00+03:00",
  ]);
});

Deno.test("a day with no year is in the past, or at most a month ahead", () => {
  assert.deepEqual(read({ since: "31 марта", until: "31 марта" }), [
    "2026-03-31T00:00:00+03:00",
    "2026-04-01T00:00:00+03:00",
  ]);
  assert.equal(read({ until: "Dec 31" })[1], "2026-01-01T00:00:00+03:00");
});

Deno.test("a day on which the clocks change ends at local midnight", () => {
  assert.deepEqual(read({ since: "2026-03-29", until: "2026-03-29" }, "Europe/London"), [
    "2026-03-29T00:00:00+00:00",
    "2026-03-30T00:00:00+01:00",
  ]);
});

Deno.test("times and spans are read in their usual spellings", () => {
  for (
    const [since, expected] of Object.entries({
      "2026-03-05T09:30": "03-05T09:30",
      "2026-03-05 09:30:00": "03-05T09:30",
      "05.03.2026 9:30": "03-05T09:30",
      "05.03.2026, 09:30": "03-05T09:30",
      "2026-03-05T06:30:00.000Z": "03-05T09:30",
      "2026-03-05 11:30 +05:00": "03-05T09:30",
      "2026-03-05 09:30+03:00": "03-05T09:30",
      "24h": "03-11T12:00",
      "90 min": "03-12T10:30",
      "7 days ago": "03-05T12:00",
      "1W": "03-05T12:00",
      "2ч": "03-12T10:00",
      "7 дней": "03-05T12:00",
      "2 часа назад": "03-12T10:00",
      "1 сутки": "03-11T12:00",
      "позавчера": "03-10T00:00",
      "5 марта, 9:30": "03-05T09:30",
      "now": "03-12T12:00",
    })
  ) assert.equal(read({ since })[0], `2026-${expected}:00+03:00`, since);
});

Deno.test("an impossible, ambiguous or reversed date is refused with the reason", () => {
  for (
    const until of [
      "31.02.2026",
      "2026-13-01",
      "03/05/2026",
      "last week",
      "5 мартобря",
      "5.13",
      "2 месяца",
      "2026-03-05T25:00",
    ]
  ) {
    assert.throws(() => read({ until }), /until: .* is not a date/, until);
  }
  assert.throws(() => read({ since: "today", until: "yesterday" }), /range is empty/);
});

Deno.test("any text gives a time that can be shown, or an explained error", async () => {
  const pieces = fc.constantFrom("2026", "0000", "99999", "03", "31", "-", ".", ":", "T", " ", "+", "z", "w", "h");
  await fc.assert(
    fc.property(fc.oneof(fc.string(), fc.array(pieces).map((all) => all.join(""))), (since) => {
      try {
        assert.match(read({ since })[0], /T\d\d:\d\d:\d\d[+-]/);
      } catch (error) {
        assert.ok(error instanceof ExplainedError, String(error));
      }
    }),
    { seed: 1, numRuns: 500 },
  );
});
