import { stripInvisible } from "../../text/invisible.ts";
import { quote } from "../../text/quote.ts";

function escaped(character: string): string {
  return character.replace(/[^]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** JSON with its invisible characters spelt out: they are written too, and a result would drop them. */
export function reveal(json: string): string {
  const visible = [...stripInvisible(json)];
  let next = 0;
  return Array.from(json, (character) => character === visible[next] ? visible[next++] : escaped(character)).join("");
}

/** For a text that is about to be written. */
export function quoteWhole(text: string): string {
  return reveal(quote(text));
}
