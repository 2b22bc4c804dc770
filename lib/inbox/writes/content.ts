// What a message carries.
import type { Prose } from "../../i18n/prose.ts";
import type { Message, MessageContent } from "../../teletype/mod.ts";
import { quote, shorten } from "../../text/quote.ts";
import type { InboxContext } from "../context.ts";
import { findTemplate } from "../lookup.ts";
import { plainText, type Recognise, sameText } from "./duplicates.ts";
import { fillPlaceholders, leftOf, placeholdersIn, refuseUnfilled } from "./placeholders.ts";
import { refusal, refuseIgnored } from "./refusal.ts";
import { lines } from "./results.ts";
import { quoteWhole } from "./reveal.ts";
import type { Send } from "./send.ts";
import { readUpload, USE_URL } from "./upload.ts";

export interface ContentArgs {
  text?: string;
  template_name?: string;
  template_variables?: Record<string, string>;
  attachment_url?: string;
  attachment_path?: string;
}

export interface Content {
  message: MessageContent;
  description: Prose;
  guard: Pick<Send, "content" | "plainText" | "recognise">;
}

export function webAddress(text: string, parameter: string): URL {
  const url = URL.parse(text);
  // Several addresses in a row would parse as one with a long path.
  if (url && /^https?:$/.test(url.protocol) && !/\s+https?:\/\//i.test(text)) return url;
  const typed = quote(shorten(text, 200));
  throw refusal({
    en: `${parameter} ${typed} is not an http(s) address.`,
    ru: `${parameter} ${typed} — не адрес http(s).`,
  }, {
    en: "Pass one whole address that begins with https://.",
    ru: "Передайте один полный адрес, начинающийся с https://.",
  });
}

async function readText({ api }: InboxContext, args: ContentArgs): Promise<string | undefined> {
  const { text, template_name: name, template_variables: variables } = args;
  if (name !== undefined) {
    const filled = fillPlaceholders((await findTemplate(api, name)).text, variables ?? {});
    if (text === undefined || sameText(text, filled)) return filled;
    refuseIgnored({ template_name: name }, { en: "beside a different text", ru: "вместе с другим text" });
  }
  if (text && placeholdersIn(text).length > 0) {
    if (variables) return fillPlaceholders(text, variables);
    for (const template of await api.templates()) refuseUnfilled(leftOf(template.text, text), "template_variables");
  }
  refuseIgnored({ template_variables: variables }, { en: "without a template", ru: "без шаблона" });
  return text;
}

/** A channel may deliver a text and its file as two messages. */
function recogniser(text: string | undefined, fileName: string | undefined): Recognise {
  const parts = [
    ...text ? [(message: Message) => sameText(message.text, text)] : [],
    ...fileName === undefined ? [] : [(message: Message) => message.attachments.some(({ name }) => name === fileName)],
  ];
  return (since) => {
    const found = parts.map((carries) => since.find(carries));
    return found.every((message) => message !== undefined) ? [...new Set(found)] : [];
  };
}

/** `attachment` is whatever tells one file from another. */
export function guardOf(text: string | undefined, attachment?: { key: unknown; name: string }): Content["guard"] {
  return {
    content: [plainText(text ?? ""), attachment?.key],
    plainText: attachment ? undefined : text,
    recognise: recogniser(text, attachment?.name),
  };
}

export async function readContent(context: InboxContext, args: ContentArgs): Promise<Content> {
  const { attachment_url: url, attachment_path: path } = args;
  if (path) refuseIgnored({ attachment_url: url }, { en: "beside attachment_path", ru: "вместе с attachment_path" });
  if (path && /^https?:/i.test(path)) {
    throw refusal({ en: "attachment_path is a web address.", ru: "в attachment_path передан веб-адрес." }, USE_URL);
  }
  const link = url === undefined ? undefined : webAddress(url, "attachment_url");
  const [words, upload] = await Promise.all([readText(context, args), path ? readUpload(context, path) : undefined]);
  const text = words && plainText(words) ? words : undefined;
  const attachment = upload
    ? { key: upload.digest, name: upload.file.name }
    : link && { key: link.href, name: link.pathname.split("/").at(-1)! };
  if (!text && !attachment) {
    throw refusal({ en: "there is nothing to send.", ru: "отправлять нечего." }, {
      en: "Pass text, template_name or an attachment.",
      ru: "Передайте text, template_name или вложение.",
    });
  }
  const source = attachment && quoteWhole(path ?? link!.href);
  return {
    message: { text, url: link?.href, file: upload?.file },
    description: lines(
      text && { en: `Text: ${quoteWhole(text)}`, ru: `Текст: ${quoteWhole(text)}` },
      source && { en: `Attachment: ${source}`, ru: `Вложение: ${source}` },
    ),
    guard: guardOf(text, attachment),
  };
}
