import { closest, distance } from "fastest-levenshtein";
import type { Prose } from "../i18n/prose.ts";
import { quote, shorten } from "./quote.ts";

/** Asks whether the nearest known name was meant, or lists them all when none is near. */
export function suggest(typed: string, known: readonly string[]): Prose {
  const wanted = shorten(typed, 80).toLowerCase();
  const nearest = known.find((name) => wanted.length > 3 && name.includes(wanted)) ?? closest(wanted, known);
  if (nearest && (nearest.includes(wanted) || distance(wanted, nearest) <= Math.max(1, nearest.length / 3))) {
    return { en: `Did you mean ${quote(nearest)}?`, ru: `Возможно, имелось в виду ${quote(nearest)}?` };
  }
  const all = known.join(", ") || "—";
  return { en: `Known: ${all}.`, ru: `Допустимы: ${all}.` };
}

/** Near enough to be sure: one slip, or two in a long word. */
export function isTypoOf(typed: string, word: string): boolean {
  return distance(typed, word) <= (word.length < 8 ? 1 : 2);
}
