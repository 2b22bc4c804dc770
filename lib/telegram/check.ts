import type { Clock } from "../clock.ts";
import type { TelegramBot } from "../config/telegram.ts";
import type { Fetch } from "../fetch.ts";
import { ExplainedError } from "../i18n/explained_error.ts";
import { compose, type Prose } from "../i18n/prose.ts";
import type { Store } from "../store/mod.ts";
import { quote } from "../text/quote.ts";
import { Bot } from "./bot.ts";
import { webhookIsSet, wrongChat } from "./errors.ts";
import { Ledger } from "./ledger.ts";

export interface CheckOptions {
  bot: TelegramBot;
  /** Unset while the user does not know it yet. */
  chatId: number | undefined;
  store: Store;
  fetch: Fetch;
  clock: Clock;
  signal: AbortSignal;
}

export interface Finding {
  ok: boolean;
  prose: Prose;
  hint?: Prose;
}

/** Checks the bot and the chat, and looks for the chat id if it is missing or wrong. Sends and confirms nothing. */
export async function checkTelegram(options: CheckOptions): Promise<Finding[]> {
  const bot = new Bot(options.bot, options);
  const findings: Finding[] = [];
  try {
    const [me, webhook] = await Promise.all([
      bot.call((api, signal) => api.getMe(signal)),
      bot.call((api, signal) => api.getWebhookInfo(signal)),
    ]);
    const name = `@${me.username}`;
    findings.push({ ok: true, prose: { en: `The bot is ${name}.`, ru: `Бот: ${name}.` } });
    if (webhook.url) throw webhookIsSet();
    const chat = await checkChat(bot, options.chatId).catch(failed);
    findings.push(chat.ok ? chat : { ...chat, hint: await suggestChats(bot, name, options) });
  } catch (error) {
    findings.push(failed(error));
  }
  return findings;
}

function failed(error: unknown): Finding {
  if (!(error instanceof ExplainedError)) throw error;
  return { ok: false, prose: error.prose, hint: error.hint };
}

async function checkChat(bot: Bot, chatId: number | undefined): Promise<Finding> {
  if (chatId === undefined) {
    return { ok: false, prose: { en: "TELEGRAM_CHAT_ID is not set.", ru: "Переменная TELEGRAM_CHAT_ID не задана." } };
  }
  const chat = await bot.call((api, signal) => api.getChat(chatId, signal));
  if (chat.type !== "private") throw wrongChat();
  const person = nameOf(chat);
  return { ok: true, prose: { en: `Questions go to ${person}.`, ru: `Вопросы получает ${person}.` } };
}

function nameOf({ first_name, username }: { first_name: string; username?: string }): string {
  return quote(username ? `${first_name} @${username}` : first_name);
}

async function suggestChats(bot: Bot, botName: string, options: CheckOptions): Promise<Prose> {
  const { store } = options;
  if (await store.get(new Ledger(store, options.bot).pollerKey) !== undefined) {
    return {
      en: "A running server is reading this bot's messages. Stop it, write to the bot, and run this check again.",
      ru: "Сообщения бота читает запущенный сервер. Остановите его, напишите боту и повторите проверку.",
    };
  }
  const updates = await bot.call((api, signal) => api.getUpdates({ timeout: 0 }, signal));
  const lines = new Set(updates.flatMap(({ message }) => {
    return message?.chat.type === "private" ? [`TELEGRAM_CHAT_ID=${message.chat.id} (${nameOf(message.chat)})`] : [];
  }));
  if (lines.size === 0) {
    return {
      en: `Send any message to ${botName} in Telegram, then run this check again to see your chat id.`,
      ru: `Напишите боту ${botName} в Telegram любое сообщение и повторите проверку: она покажет id вашего чата.`,
    };
  }
  const lead = {
    en: "These people have written to the bot. Anyone can, so take only your own id:",
    ru: "Эти люди писали боту. Написать может кто угодно, поэтому берите только свой id:",
  };
  return compose((say) => `${say(lead)} ${[...lines].join(", ")}`);
}
