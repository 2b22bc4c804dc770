import { distance } from "fastest-levenshtein";
import { ExplainedError } from "../i18n/explained_error.ts";
import { compose, type Prose } from "../i18n/prose.ts";
import { fold } from "../text/fold.ts";
import { quote, shorten } from "../text/quote.ts";

const CANDIDATES_SHOWN = 10;
const LETTERS = /[\p{L}\p{N}]+/gu;

/** `exact` takes only an id or a whole name, as a write must. `lenient` falls back to words and parts of words. */
export type Strength = "lenient" | "exact";

/** How one sort of thing is named. */
export interface Kind<T> {
  noun: Prose;
  names(item: T): (string | undefined)[];
  /** People's names, whose words come in either order. */
  anyOrder?: boolean;
  /** A whole name is not always enough to pick one, so candidates are always listed with their ids. */
  needsId?: boolean;
  /** A further way to name the item in full. */
  isWhole?(item: T, input: string): boolean;
  /** One line among the candidates, without the id. */
  describe(item: T): string;
}

interface Item {
  id?: string;
}

/** A name that selects nothing, or more than one thing. The hint lists the candidates. */
export class LookupError extends ExplainedError {
  override name = "LookupError";

  constructor(readonly reason: "unknown" | "ambiguous", prose: Prose, hint: Prose) {
    super(prose, { hint });
  }
}

function wordsOf(folded: string): string[] {
  return folded.split(/[ ,]+/).filter(Boolean);
}

/** Everything that the input names, by the strictest rule that names anything. */
export function matchAll<T extends Item>(items: readonly T[], input: string, kind: Kind<T>, strength: Strength): T[] {
  const typed = fold(input);
  const words = wordsOf(typed);
  if (words.length === 0) return [];
  const sorted = words.toSorted().join(" ");
  const byName = (test: (name: string) => boolean) => (item: T): boolean =>
    kind.names(item).some((name) => name !== undefined && test(fold(name)));
  const whole = byName((name) => kind.anyOrder ? wordsOf(name).sort().join(" ") === sorted : name === typed);
  const rules = [
    (item: T): boolean => item.id === input.trim(),
    (item: T): boolean => whole(item) || (kind.isWhole?.(item, input) ?? false),
  ];
  if (strength === "lenient") {
    rules.push(
      byName((name) => words.every((word) => wordsOf(name).includes(word))),
      byName((name) => words.every((word) => name.includes(word))),
    );
  }
  for (const rule of rules) {
    const matches = items.filter(rule);
    if (matches.length > 0) return matches;
  }
  return [];
}

/** What a typo or a case ending may have been meant for. To offer, never to select. */
export function nearMisses<T extends Item>(items: readonly T[], input: string, kind: Kind<T>): T[] {
  const words = fold(input).match(LETTERS) ?? [];
  const isNear = (typed: string, word: string): boolean => {
    const slips = typed.length < 3 ? 0 : typed.length < 5 || typed[0] !== word[0] ? 1 : 2;
    return Math.abs(typed.length - word.length) <= slips && distance(typed, word) <= slips;
  };
  return words.length === 0 ? [] : items.filter((item) =>
    kind.names(item).some((name) => {
      const own = fold(name ?? "").match(LETTERS) ?? [];
      return words.every((typed) => own.some((word) => isNear(typed, word)));
    })
  );
}

export function listCandidates<T extends Item>(lead: Prose, items: readonly T[], kind: Kind<T>): Prose {
  // An id costs about 48 tokens.
  const needsId = (item: T): boolean =>
    !!item.id && (kind.needsId || matchAll(items, kind.names(item)[0] ?? "", kind, "exact").length !== 1);
  const lines = items.slice(0, CANDIDATES_SHOWN).map((item) =>
    `- ${kind.describe(item)}${needsId(item) ? ` id ${item.id}` : ""}`
  );
  const rest = items.length - lines.length;
  const more = rest > 0 ? [{ en: `…and ${rest} more.`, ru: `…и ещё ${rest}.` }] : [];
  return compose((say) => [say(lead), ...lines, ...more.map(say)].join("\n"));
}

/** Why `matches` is not one thing. `others` are offered when there is no match. */
export function lookupError<T extends Item>(
  input: string,
  kind: Kind<T>,
  { matches, others }: { matches: readonly T[]; others: readonly T[] },
): LookupError {
  const [typed, { en, ru }] = [quote(shorten(input.trim(), 100)), kind.noun];
  if (matches.length > 1) {
    const choose = {
      en: "Ask the user which is meant, then pass its id, or its whole name if no id is shown:",
      ru: "Уточните у пользователя, какой вариант нужен, и передайте его id, а если id не указан — полное имя:",
    };
    return new LookupError("ambiguous", {
      en: `${typed} matches more than one ${en} (${matches.length}).`,
      ru: `${ru} ${typed}: найдено несколько совпадений (${matches.length}).`,
    }, listCandidates(choose, matches, kind));
  }
  const offer = {
    en: "If one of these is meant, pass its id or whole name:",
    ru: "Если нужен один из этих вариантов, передайте его id или полное имя:",
  };
  const check = { en: "Check the spelling, or pass an id.", ru: "Проверьте написание или передайте id." };
  return new LookupError("unknown", {
    en: `No ${en} is known as ${typed}.`,
    ru: `${ru} ${typed}: точных совпадений нет.`,
  }, others.length > 0 ? listCandidates(offer, others, kind) : check);
}
