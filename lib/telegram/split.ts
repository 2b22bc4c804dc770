import type { Token } from "./markup.ts";

const MOST_CHARACTERS = 4096;
// Telegram refuses 32,768 bytes before it parses them. The rest is room for the spans that a cut ends and starts.
const MOST_BYTES = 24_000;

export interface Part {
  raw: string;
  /** What to send instead if Telegram refuses the markup. */
  plain: string;
}

const encoder = new TextEncoder();

/** Cuts a text into messages, at a line break or a space where there is one. A span goes on in the next message. */
export function split(tokens: readonly Token[]): Part[] {
  const parts: Part[] = [];
  const open: Token[] = [];
  for (let start = 0; start < tokens.length;) {
    const taken = tokens.slice(start, cutAfter(tokens, start));
    start += taken.length;
    const reopened = open.map((token) => token.raw).join("");
    for (const token of taken) {
      if (token.opens) open.push(token);
      if (token.closes) open.pop();
    }
    const ended = start < tokens.length ? open.map((token) => token.opens?.end).reverse().join("") : "";
    // Telegram refuses a message of nothing but spaces.
    if (!taken.some((token) => token.width > 0 && token.plain.trim())) continue;
    parts.push({
      raw: reopened + taken.map((token) => token.raw).join("") + ended,
      plain: taken.map((token) => token.plain).join(""),
    });
  }
  return parts;
}

/** Whether every span that starts also ends. */
export function isBalanced(tokens: readonly Token[]): boolean {
  return tokens.reduce((depth, token) => depth + (token.opens ? 1 : token.closes ? -1 : 0), 0) === 0;
}

function cutAfter(tokens: readonly Token[], start: number): number {
  let width = 0;
  let bytes = 0;
  let afterLine: number | undefined;
  let afterSpace: number | undefined;
  for (let at = start; at < tokens.length; at++) {
    const token = tokens[at];
    width += token.width;
    bytes += encoder.encode(token.raw).length;
    if (at > start && (width > MOST_CHARACTERS || bytes > MOST_BYTES)) {
      let cut = afterLine ?? afterSpace ?? at;
      // An empty span at either side of a cut would read as another mark: `_` twice is an underline.
      while (tokens[cut]?.closes) cut++;
      while (cut > start + 1 && tokens[cut - 1].opens) cut--;
      return cut;
    }
    if (width < MOST_CHARACTERS / 2) continue;
    if (token.raw === "\n") afterLine = at + 1;
    if (token.raw === " ") afterSpace = at + 1;
  }
  return tokens.length;
}
