// From a goal in English or Russian to a playbook, by weighted words. No model is involved.
import { distance } from "fastest-levenshtein";
import { type Cue, DOUBTS, VOCABULARY } from "./vocabulary.ts";
import { stemOf, wordsOf } from "./words.ts";

const CONFIDENT = 8;
const PLAUSIBLE = 3;
/** Below this, a goal has only words that many jobs share. */
const ENOUGH = 5;
const LEAD = 2;
const SHORTEST_MISTYPED = 5;

export interface Route {
  /** Only `high` and `medium` may run unasked. */
  confidence: "high" | "medium" | "low" | "none";
  /** Every playbook, best first. */
  ranking: { id: string; score: number }[];
  chosen?: string;
}

interface Word {
  text: string;
  stem: string;
}

function read(text: string): Word[] {
  return wordsOf(text).map((word) => ({ text: word, stem: stemOf(word) }));
}

const phrasesIn = new Map<string, Word[][]>();

function prepare([weight, ...lists]: Cue): { weight: number; groups: Word[][][] } {
  return { weight, groups: lists.map((list) => phrasesIn.getOrInsertComputed(list, () => list.split(", ").map(read))) };
}

const CUES = Object.entries(VOCABULARY).map(([id, cues]) => ({ id, cues: [...cues, ...DOUBTS].map(prepare) }));
const KNOWN = [...phrasesIn.values()].flat(2);
const KNOWN_STEMS = new Set(KNOWN.map(({ stem }) => stem));

/** One letter missing, added or swapped with its neighbour. A changed letter too often makes another real word. */
function isSlip(typed: string, meant: string): boolean {
  if (typed[0] !== meant[0] || Math.abs(typed.length - meant.length) > 1) return false;
  const edits = distance(typed, meant);
  if (typed.length !== meant.length || meant.length > 7 && edits === 1) return edits === 1;
  return edits === 2 && [...typed].sort().join() === [...meant].sort().join();
}

function corrected({ text, stem }: Word): string {
  if (KNOWN_STEMS.has(stem) || text.length < SHORTEST_MISTYPED) return stem;
  return KNOWN.find((known) => known.text.length >= SHORTEST_MISTYPED && isSlip(text, known.text))?.stem ?? stem;
}

export function route(goal: string): Route {
  const stems = ` ${read(goal).map(corrected).join(" ")} `;
  const says = (phrase: Word[]): boolean => stems.includes(` ${phrase.map(({ stem }) => stem).join(" ")} `);
  const ranking = CUES.map(({ id, cues }) => ({
    id,
    score: Math.max(
      0,
      cues.reduce((sum, cue) => cue.groups.every((any) => any.some(says)) ? sum + cue.weight : sum, 0),
    ),
  })).sort((a, b) => b.score - a.score);
  const [best, second] = ranking;
  if (best.score < PLAUSIBLE) return { confidence: "none", ranking };
  if (best.score < ENOUGH || best.score - second.score < LEAD) return { confidence: "low", ranking };
  return { confidence: best.score >= CONFIDENT ? "high" : "medium", ranking, chosen: best.id };
}
