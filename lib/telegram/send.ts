import { InputFile } from "grammy/web";
import type { ForceReply, InlineKeyboardMarkup, Message } from "grammy/types";
import type { ParseMode } from "../config/telegram.ts";
import { causeOf } from "../i18n/explained_error.ts";
import type { Prose } from "../i18n/prose.ts";
import { quote } from "../text/quote.ts";
import type { Bot } from "./bot.ts";
import { TelegramError } from "./errors.ts";
import { literalTokens, markupTokens } from "./markup.ts";
import { isBalanced, split } from "./split.ts";

const BUTTONS_PER_ROW = 3;

export interface Text {
  /** Never read as markup. */
  heading: string;
  body: string;
  mode: ParseMode;
}

export interface Photo {
  name: string;
  bytes: Uint8Array;
}

export interface Sent {
  messages: Message[];
  warnings: Prose[];
}

const SENT_PLAIN: Prose = {
  en: "The markup was not valid, so the text went out as it was written, without formatting.",
  ru: "В разметке была ошибка, поэтому текст отправлен как есть, без форматирования.",
};

/** A button sends its position: its value may be longer than the 64 bytes that Telegram carries. */
export function keyboard(labels: readonly string[]): InlineKeyboardMarkup {
  const buttons = labels.map((text, position) => ({ text, callback_data: String(position) }));
  const rows = Array.from(
    { length: Math.ceil(buttons.length / BUTTONS_PER_ROW) },
    (_, row) => buttons.slice(row * BUTTONS_PER_ROW, (row + 1) * BUTTONS_PER_ROW),
  );
  return { inline_keyboard: rows };
}

/** Sends a text of any length. Only its last message carries `controls`, so nobody answers half of it. */
export async function sendText(
  bot: Bot,
  chatId: number,
  { heading, body, mode }: Text,
  controls: InlineKeyboardMarkup | ForceReply | undefined,
): Promise<Sent> {
  const tokens = [...literalTokens(heading, mode), ...markupTokens(body, mode)];
  const parts = split(tokens);
  const sendPlain = (text: string, markup: typeof controls): Promise<Sent> =>
    sendText(bot, chatId, { heading: text, body: "", mode: "none" }, markup);
  if (parts.length > 1 && !isBalanced(tokens)) {
    return { ...await sendPlain(heading + body, controls), warnings: [SENT_PLAIN] };
  }
  const sent: Sent = { messages: [], warnings: [] };
  for (const part of parts) {
    const options = {
      parse_mode: mode === "none" ? undefined : mode,
      reply_markup: part === parts.at(-1) ? controls : undefined,
      // A preview would make Telegram visit a link that nobody has agreed to yet.
      link_preview_options: { is_disabled: true },
    };
    try {
      sent.messages.push(await bot.call((api, signal) => api.sendMessage(chatId, part.raw, options, signal)));
    } catch (error) {
      // Markup is refused in many wordings, and whatever was refused has not been sent.
      if (!(error instanceof TelegramError) || error.failure !== "refused" || mode === "none") throw error;
      sent.messages.push(...(await sendPlain(part.plain, options.reply_markup)).messages);
      sent.warnings = [SENT_PLAIN];
    }
  }
  return sent;
}

/** A photo that fails becomes a warning, and the others still go. */
export async function sendPhotos(bot: Bot, chatId: number, photos: readonly Photo[]): Promise<Sent> {
  const sent: Sent = { messages: [], warnings: [] };
  for (const { name, bytes } of photos) {
    try {
      sent.messages.push(await bot.call((api, signal) => api.sendPhoto(chatId, new InputFile(bytes), {}, signal)));
    } catch (error) {
      const cause = causeOf(error);
      sent.warnings.push({
        en: `The image ${quote(name)} was not sent. ${cause.en}`,
        ru: `Изображение ${quote(name)} не отправлено. ${cause.ru}`,
      });
    }
  }
  return sent;
}
