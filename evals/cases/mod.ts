import { ExplainedError } from "../../lib/i18n/explained_error.ts";
import { suggest } from "../../lib/text/nearest.ts";
import { quote, shorten } from "../../lib/text/quote.ts";
import type { Case } from "./case.ts";
import { HARD_READING } from "./hard_reading.ts";
import { HARD_WRITING } from "./hard_writing.ts";
import { READING } from "./reading.ts";
import { WRITING } from "./writing.ts";

const EVERYDAY = [...READING, ...WRITING];
const HARD = [...HARD_READING, ...HARD_WRITING];

export const CASES: readonly Case[] = [...EVERYDAY, ...HARD];

export const SPLITS = {
  all: CASES,
  core: EVERYDAY.filter(({ id }) => !id.endsWith("-heldout")),
  heldout: EVERYDAY.filter(({ id }) => id.endsWith("-heldout")),
  hard: HARD,
};

export type Split = keyof typeof SPLITS;

export function caseNamed(id: string): Case {
  const found = CASES.find((each) => each.id === id.toLowerCase());
  if (found) return found;
  const shown = quote(shorten(id, 80));
  throw new ExplainedError({ en: `There is no case ${shown}.`, ru: `Нет задания ${shown}.` }, {
    hint: suggest(id, CASES.map((each) => each.id)),
  });
}
