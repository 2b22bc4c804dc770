import type { ChannelRef } from "./model.ts";

// A plain-text mail has angle brackets too, as in "Anna <anna@example.com> wrote:".
const MARKUP =
  /<\/(?:html|body|div|p|span|a|b|i|u|strong|em|font|table|td|li|h[1-6]|blockquote|pre)\s*>|<[bh]r\s*\/?>|<(?:html|body|div|p)>|<(?:html|body|div|p|img|br|table)\s+[a-z:-]+=/i;

let converter: Promise<(html: string) => string> | undefined;

async function loadConverter(): Promise<(html: string) => string> {
  // @ts-types="@types/html-to-text"
  const { compile } = await import("html-to-text");
  const convert = compile({
    wordwrap: false,
    // A reply may stand outside the <body> of the mail that it quotes.
    baseElements: { selectors: [] },
    formatters: {
      altText: (element, _walk, builder) => builder.addInline(element.attribs?.alt ? `[${element.attribs.alt}]` : ""),
      cell: (element, walk, builder) => {
        walk(element.children, builder);
        builder.addInline(" ");
      },
    },
    selectors: [
      { selector: "a", options: { hideLinkHrefIfSameAsText: true } },
      { selector: 'a[href^="data:"i]', format: "inline" },
      { selector: "img", format: "altText" },
      { selector: "title", format: "skip" },
      { selector: "tr", format: "block", options: { leadingLineBreaks: 1, trailingLineBreaks: 1 } },
      ...["td", "th"].map((selector) => ({ selector, format: "cell" })),
      ...[1, 2, 3, 4, 5, 6].map((level) => ({ selector: `h${level}`, options: { uppercase: false } })),
    ],
  });
  return (html) => {
    try {
      return convert(html).trim();
    } catch {
      // Tags nested thousands deep overflow the converter's stack. The words must still come through.
      return html.replace(/<[^<>]*>/g, " ").replace(/\s+/g, " ").trim();
    }
  };
}

/** Replaces the text of every HTML mail among freshly decoded rows. The converter is loaded for the first one. */
export async function convertHtmlMail<T extends { channel?: ChannelRef }>(
  rows: T[],
  bodyOf: (row: T) => { text: string } | undefined,
): Promise<void> {
  for (const row of rows) {
    const body = row.channel?.type === "email" ? bodyOf(row) : undefined;
    if (body && MARKUP.test(body.text)) body.text = (await (converter ??= loadConverter()))(body.text);
  }
}
