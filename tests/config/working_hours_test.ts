import assert from "node:assert/strict";
import * as fc from "fast-check";
import { HOUR } from "../../lib/clock.ts";
import { readConfig } from "../../lib/config/mod.ts";
import { ExplainedError } from "../../lib/i18n/explained_error.ts";
import { sayIn } from "../../lib/i18n/prose.ts";
import { describeHours, workingTime } from "../../lib/inbox/waiting/working_time.ts";

const read = (typed) => readConfig({ TELETYPE_MCP_WORKING_HOURS: typed }).waiting.workingHours;
const understood = (typed) => describeHours(read(typed), sayIn("en"));

Deno.test("working hours are read as people type them", () => {
  const spellings = {
    "Mon-Fri 09:00-18:00": [
      "Mon-Fri 9-18",
      " MON – FRI: 09:00 — 18:00 ",
      "Monday to Friday from 9am to 6pm",
      "9:00-18:00 mon-fri",
      "weekdays 9.00-18.00, weekends closed",
      "Пн.-Пт. 9-18; сб, вс — выходной",
      "с понедельника по пятницу с 9 до 18",
      "по будням с 9:00 до 18:00",
      '"пн-пт 9-18"',
    ],
    "Mon-Sun 09:00-21:00": ["9-21", "ежедневно 9:00–21:00", "every day 9am-9pm", "с 9 до 21 без выходных"],
    "Mon-Sun 00:00-24:00": ["24/7", "круглосуточно", "0-24"],
    "Mon-Fri 09:00-13:00, 14:00-18:30; Sat 10:00-16:00": ["пн-пт 9-13, 14-18:30\r\nсб 10-16"],
    "Mon 10:00-24:00; Wed 10:00-24:00; Fri 10:00-24:00": ["mon, wed and fri 10-0", "пн,ср,пт 10:00-24:00"],
    "Mon-Thu 09:00-18:00; Fri 09:00-16:45": ["Mon-Fri 9-18, Fri 9-16:45"],
    "Mon 00:00-06:00; Sat 22:00-24:00; Sun 00:00-06:00, 22:00-24:00": ["Sat-Sun 22-6", "sat-sun 10pm-6am"],
    "Mon-Thu 09:00-17:00; Sun 09:00-17:00": ["Sun-Thu 9-5pm"],
  };
  for (const [meant, all] of Object.entries(spellings)) {
    for (const typed of [meant, ...all]) assert.equal(understood(typed), meant, typed);
  }
});

Deno.test("working hours that are wrong or ambiguous stop the start with an example", () => {
  for (
    const typed of ["Mon-Fri", "9", "9-25", "9:70-18", "Mon-Fry 9-18", "9-18 MSK", "sun closed", "9-18, Sat 10-14"]
  ) {
    assert.throws(() => read(typed), /TELETYPE_MCP_WORKING_HOURS cannot be .*such as: Mon-Fri/, typed);
  }
  for (const typed of ["Mon-Fri 9-6", "1-5pm", "9-9"]) assert.throws(() => read(typed), /two ways/, typed);
});

Deno.test("any text gives a schedule that reads back the same, or a clear error", async () => {
  const part = fc.constantFrom("пн", "fri", "-", " ", ",", "9", "18", "22", ":30", "pm", "off", " до ", " 9-18 ", "?");
  await fc.assert(
    fc.property(
      fc.array(part, { minLength: 1 }).map((parts) => parts.join("")).filter((text) => text.trim() !== ""),
      (typed) => {
        let hours;
        try {
          hours = read(typed);
        } catch (error) {
          return error instanceof ExplainedError;
        }
        assert.deepEqual(read(describeHours(hours, sayIn("ru"))), hours);
      },
    ),
    { seed: 1, numRuns: 2000 },
  );
});

Deno.test("working time follows the wall clock across a change to summer time", () => {
  const hoursBetween = (typed, zone, from, to) =>
    workingTime(read(typed), zone)(Date.parse(from), Date.parse(to)) / HOUR;
  assert.equal(hoursBetween("Mon-Fri 9-18", "Europe/Berlin", "2026-03-27T17:00+01:00", "2026-03-30T10:30+02:00"), 2.5);
  assert.equal(hoursBetween("Sat 22-6", "Europe/Berlin", "2026-03-28T00:00Z", "2026-03-30T00:00Z"), 7);
  assert.equal(hoursBetween("Mon 0-24", "Pacific/Kiritimati", "2026-03-01T09:00Z", "2026-03-01T12:00Z"), 2);
  assert.equal(hoursBetween("Sun 0-24", "Pacific/Pago_Pago", "2026-03-02T09:00Z", "2026-03-02T12:00Z"), 2);
});
