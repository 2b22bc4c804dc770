import type { ParseMode } from "../config/telegram.ts";

/** A piece of a message that must not be cut. */
export interface Token {
  /** As it is sent with markup. */
  raw: string;
  /** As it is sent without. */
  plain: string;
  /** At least the number of characters that Telegram counts for it. */
  width: number;
  /** Starts a span, which a cut has to end with `end` and start again with `raw`. */
  opens?: { end: string };
  closes?: true;
}

const ESCAPES: Record<ParseMode, (character: string) => string> = {
  none: (character) => character,
  HTML: (character) => ({ "&": "&amp;", "<": "&lt;", ">": "&gt;" })[character] ?? character,
  MarkdownV2: (character) => character.replace(/[_*[\]()~`>#+\-=|{}.!\\]/, "\\$&"),
  Markdown: (character) => character.replace(/[_*`[]/, "\\$&"),
};

const HTML_TOKEN = /<\/[a-z-]*\s*>|<([a-z][a-z-]*)(?:\s[^<>]{0,4000})?>|&#?\w{1,10};|[^]/giu;
const LINK = String.raw`!?\[(?:\\.|[^\[\]\\]){0,1000}\]\((?:\\.|[^)\\]){0,2000}\)`;
const MARKDOWN_V2_MARK = /^(?:```(?:[\w+#-]*\n)?|`|__|\|\||[*_~])$/;
const MARKDOWN_MARK = /^(?:```(?:[\w+#-]*\n)?|[`*_])$/;

function piece(raw: string, width: number = raw.length): Token {
  return { raw, plain: raw, width };
}

/** Text that stays text in the given mode. */
export function literalTokens(text: string, mode: ParseMode): Token[] {
  return [...text].map((character) => ({ ...piece(character), raw: ESCAPES[mode](character) }));
}

/** Text that is written in the given mode. Telegram remains the judge of whether it is valid. */
export function markupTokens(text: string, mode: ParseMode): Token[] {
  if (mode === "none") return literalTokens(text, mode);
  return mode === "HTML" ? htmlTokens(text) : markdownTokens(text, mode === "MarkdownV2");
}

function htmlTokens(text: string): Token[] {
  return [...text.matchAll(HTML_TOKEN)].map(([raw, tag]): Token => {
    if (tag) return { ...piece(raw, 0), opens: { end: `</${tag}>` } };
    return raw.startsWith("</") ? { ...piece(raw, 0), closes: true } : piece(raw);
  });
}

function markdownTokens(text: string, isV2: boolean): Token[] {
  const next = new RegExp(String.raw`\\[!-~]|${LINK}|\`\`\`(?:[\w+#-]{0,30}\n)?|${isV2 ? "__|\\|\\||" : ""}[^]`, "y");
  const character = /[^]/uy;
  const tokens: Token[] = [];
  const ends: string[] = [];
  for (let at = 0; at < text.length; at += tokens[tokens.length - 1].raw.length) {
    const end = ends.at(-1);
    // Nothing nests in code, nor anywhere in the old Markdown.
    const verbatim = end !== undefined && (!isV2 || end.startsWith("`"));
    const isUnderline = !verbatim && end === "_" && text.startsWith("__", at) && !text.startsWith("___", at);
    if (end !== undefined && text.startsWith(end, at) && !isUnderline) {
      ends.pop();
      tokens.push({ ...piece(end, 0), closes: true });
      continue;
    }
    const isEscape = isV2 && text[at] === "\\";
    const pattern = (verbatim && !isEscape) || text[at] > "~" ? character : next;
    pattern.lastIndex = at;
    const raw = pattern.exec(text)?.[0] ?? text[at];
    if (!verbatim && (isV2 ? MARKDOWN_V2_MARK : MARKDOWN_MARK).test(raw)) {
      const opens = { end: raw.startsWith("```") ? "```" : raw };
      ends.push(opens.end);
      tokens.push({ ...piece(raw, 0), opens });
    } else tokens.push(piece(raw));
  }
  return tokens;
}
