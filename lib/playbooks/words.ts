import { stemmer as english } from "@orama/stemmers/english";
import { stemmer as russian } from "@orama/stemmers/russian";
import { fold } from "../text/fold.ts";

const FILLERS = new Set(
  "a an the my our your this that these please of to for is are be been it and и в во на с со ли же бы пожалуйста"
    .split(" "),
);

export function wordsOf(text: string): string[] {
  const plain = fold(text).replace(/n['’]t\b|(?<=\b(?:did|does|was|were|is|are|has|have))nt\b/g, " not");
  return (plain.match(/[\p{L}\p{N}]+/gu) ?? []).filter((word) => !FILLERS.has(word));
}

export function stemOf(word: string): string {
  return /[а-я]/.test(word) ? russian(word) : english(word);
}

export function stemsOf(text: string): string[] {
  return wordsOf(text).map(stemOf);
}
