import { badRequest, type Refusal } from "./refusal.ts";

const TAGS = "a b strong i em u ins s strike del code pre span blockquote tg-spoiler tg-emoji".split(" ");
const ENTITIES: Record<string, string> = { lt: "<", gt: ">", amp: "&", quot: '"' };

function unparsable(detail: string): Refusal {
  return badRequest(`can't parse entities: ${detail}`);
}

function bytesIn(text: string): number {
  return new TextEncoder().encode(text).length;
}

/** The text that the person reads, or Telegram's refusal. */
export function visibleText(raw: string, mode: string | undefined): string {
  if (bytesIn(raw) > 32_768) throw badRequest("text is too long");
  const parse = { "": String, html: parseHtml, markdownv2: parseV2, markdown: parseV1 }[mode?.toLowerCase() ?? ""];
  if (!parse) throw badRequest("unsupported parse_mode");
  const text = parse(raw);
  if (text === "") throw badRequest("message text is empty");
  if (text.trim() === "") throw badRequest("text must be non-empty");
  if ([...text].length > 4096) throw badRequest("message is too long");
  return text;
}

function parseHtml(raw: string): string {
  const open: string[] = [];
  const text = raw.replace(/<(\/?)([^\s>]*)[^>]*(>?)|&(#?\w+);/g, (whole, slash, name, end, entity, at) => {
    if (entity) return /^#\d+$/.test(entity) ? String.fromCodePoint(+entity.slice(1)) : ENTITIES[entity] ?? whole;
    const tag = name.toLowerCase();
    const where = `at byte offset ${bytesIn(raw.slice(0, at))}`;
    if (slash) {
      const started = open.pop();
      if (!started || (tag && tag !== started)) throw unparsable(`Unexpected end tag ${where}`);
    } else if (!TAGS.includes(tag) || !end) throw unparsable(`Unsupported start tag "${tag}" ${where}`);
    else open.push(tag);
    return "";
  });
  if (open.length > 0) throw unparsable(`Can't find end tag corresponding to start tag "${open.at(-1)}"`);
  return text;
}

function parseV2(raw: string): string {
  const open: string[] = [];
  const pieces =
    /\\([^])|```(?:\S*\n)?((?:\\[^]|[^\\`])*)```|`((?:\\[^]|[^\\`])*)`|\]\((?:\\.|[^\\)])*\)|__|\|\||^>|[_*[\]()~`>#+\-=|{}.!]/gm;
  const text = raw.replace(pieces, (mark, escaped, block, code, at) => {
    if (escaped !== undefined) return escaped;
    if ((block ?? code) !== undefined) return (block ?? code).replace(/\\([^])/g, "$1");
    if (mark === ">" && (at === 0 || raw[at - 1] === "\n")) return "";
    if (open.at(-1) === (mark.startsWith("]") ? "[" : mark)) open.pop();
    else if (["*", "_", "__", "~", "||", "[", "`"].includes(mark)) open.push(mark);
    else throw unparsable(`Character '${mark[0]}' is reserved and must be escaped with the preceding '\\'`);
    return "";
  });
  if (open.length > 0) throw unparsable(`Can't find end of the entity that starts with '${open.at(-1)}'`);
  return text;
}

function parseV1(raw: string): string {
  const pieces = /\\([_*`[])|```(?:\S*\n)?([^]*?)```|([_*`])([^]*?)\3|\[([^\]]*)\](?:\([^)]*\))?|[_*`[]/g;
  return raw.replace(pieces, (_mark, escaped, block, _pair, inner, label, at) => {
    const text = escaped ?? block ?? inner ?? label;
    if (text !== undefined) return text;
    throw unparsable(`Can't find end of the entity starting at byte offset ${bytesIn(raw.slice(0, at))}`);
  });
}
