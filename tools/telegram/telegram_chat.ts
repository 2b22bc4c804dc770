import { resolve } from "node:path";
import * as z from "zod";
import { SECOND } from "../../lib/clock.ts";
import { type ParseMode, parseModeNamed } from "../../lib/config/telegram.ts";
import { ExplainedError } from "../../lib/i18n/explained_error.ts";
import { attend } from "../../lib/mcp/approval/waiting.ts";
import { defineContentTool, type Tool } from "../../lib/mcp/define_tool.ts";
import { param } from "../../lib/mcp/params.ts";
import { readPhoto } from "../../lib/telegram/photos.ts";
import { quote } from "../../lib/text/quote.ts";
import { awaitOutcome, deskOf, emergency, waitMsOf } from "./outcome.ts";

const quickReply = z.object({
  text: param(z.string().max(200), undefined, { verbatim: true }),
  callback_data: param(z.string().max(1000).optional(), { en: "Default: text", ru: "По умолчанию text" }, {
    verbatim: true,
  }),
});

function modeNamed(name: string): ParseMode {
  const mode = parseModeNamed(name);
  if (mode) return mode;
  throw new ExplainedError({
    en: `Nothing was sent: parse_mode must be HTML, MarkdownV2, Markdown or none, not ${quote(name)}.`,
    ru: `Ничего не отправлено: parse_mode может быть HTML, MarkdownV2, Markdown или none, но не ${quote(name)}.`,
  });
}

export const telegramChat: Tool = defineContentTool({
  name: "telegram_chat",
  toolset: "telegram",
  effect: "local",
  title: { en: "Ask your human in Telegram", ru: "Спросить человека в Telegram" },
  description: {
    en: "Ask the person you work for, never a customer, in Telegram, and wait for their text, images or button. " +
      "After a timeout, get the answer with get_last_feedback_response instead of asking again.",
    ru: "Спросить в Telegram человека, на которого вы работаете (не клиента), и дождаться текста, изображений или " +
      "кнопки. После тайм-аута не спрашивайте снова, а вызовите get_last_feedback_response.",
  },
  enabled: (config) => config.telegram !== undefined,
  input: {
    summary: param(z.string().max(40_000).optional(), { en: "The question", ru: "Вопрос" }, { verbatim: true }),
    images: param(z.array(z.string()).max(20).optional(), {
      en: "Absolute paths of local images",
      ru: "Абсолютные пути к изображениям",
    }),
    quick_replies: param(z.array(quickReply).max(30).optional(), { en: "Buttons", ru: "Кнопки" }),
    emergency,
    parse_mode: param(z.string().max(40).optional(), {
      en: "HTML (the usual default), MarkdownV2, Markdown or none",
      ru: "HTML (обычно по умолчанию), MarkdownV2, Markdown или none",
    }),
    project_directory: param(z.string().max(1000).default("."), {
      en: "Shown above the question",
      ru: "Показывается над вопросом",
    }),
  },
  async run(args, context) {
    const { say, signal, transport } = context;
    if (args.images && transport !== "stdio") {
      throw new ExplainedError({
        en: "Nothing was sent: images are read from the server's disk, so they work only over stdio.",
        ru: "Ничего не отправлено: изображения читаются с диска сервера, поэтому доступны только через stdio.",
      });
    }
    const desk = await deskOf(context);
    const mode = args.parse_mode ? modeNamed(args.parse_mode) : desk.options.config.parseMode;
    const photos = await Promise.all((args.images ?? []).map(readPhoto));
    const waitMs = waitMsOf(desk, args.emergency);
    // A remote caller's folder is not on this machine.
    const folder = transport === "stdio" ? resolve(args.project_directory) : args.project_directory;
    const heading = say({
      en: `Project: ${folder}\nTimeout: ${waitMs / SECOND} s\n\n`,
      ru: `Проект: ${folder}\nОжидание: ${waitMs / SECOND} с\n\n`,
    });
    const stock = say({ en: "Could you review my latest changes?", ru: "Посмотрите мои последние изменения?" });
    const text = { heading, body: args.summary ?? stock, mode };
    const choices = args.quick_replies?.map(({ text, callback_data }) => ({
      label: text,
      value: callback_data ?? text,
    }));
    return await attend(context, async () => {
      const { question, warnings } = await desk.ask({ kind: "question", text, choices, photos, waitMs }, signal);
      return await awaitOutcome(desk, question, { isEmergency: args.emergency, notes: warnings }, context);
    });
  },
});
