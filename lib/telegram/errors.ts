import { ExplainedError, type ExplainedErrorOptions } from "../i18n/explained_error.ts";
import type { Prose } from "../i18n/prose.ts";
import { quote, shorten } from "../text/quote.ts";

/** `setup` lasts until a person mends it, `outage` may pass by itself, and the rest are about one request. */
export type TelegramFailure = "setup" | "outage" | "conflict" | "refused";

export class TelegramError extends ExplainedError {
  override name = "TelegramError";
  readonly failure: TelegramFailure;

  constructor(failure: TelegramFailure, prose: Prose, options?: ExplainedErrorOptions) {
    super(prose, options);
    this.failure = failure;
  }
}

export function unreachable(): TelegramError {
  return new TelegramError("outage", { en: "Telegram did not answer.", ru: "Telegram не ответил." }, {
    hint: {
      en: "Check the network and TELEGRAM_API_ROOT. A message that was being sent may have arrived.",
      ru: "Проверьте сеть и TELEGRAM_API_ROOT. Сообщение, которое отправлялось в этот момент, могло дойти.",
    },
  });
}

export function webhookIsSet(): TelegramError {
  return new TelegramError("setup", {
    en: "This Telegram bot has a webhook, so its answers go to another service. The webhook was left as it is.",
    ru: "У этого Telegram-бота настроен вебхук, поэтому ответы уходят другому сервису. Вебхук не тронут.",
  }, {
    hint: {
      en: "Create a separate bot with @BotFather and put its token in TELEGRAM_BOT_TOKEN.",
      ru: "Создайте отдельного бота через @BotFather и укажите его токен в TELEGRAM_BOT_TOKEN.",
    },
  });
}

export function wrongChat(): TelegramError {
  return new TelegramError("setup", {
    en: "TELEGRAM_CHAT_ID is not a private chat that this bot knows.",
    ru: "В TELEGRAM_CHAT_ID указан не личный чат, известный этому боту.",
  }, {
    hint: {
      en: "Open the bot in Telegram and press Start, then run `teletype-mcp doctor --online` to see the chat id.",
      ru: "Откройте бота в Telegram, нажмите «Старт» и запустите `teletype-mcp doctor --online`, чтобы узнать id чата.",
    },
  });
}

/** Explains a refusal of the Bot API. */
export function refusal(code: number, description: string): TelegramError {
  if (code === 401 || code === 404) {
    return new TelegramError("setup", {
      en: "Telegram does not accept the bot's token.",
      ru: "Telegram не принимает токен бота.",
    }, {
      hint: {
        en: "Copy the current token from @BotFather into TELEGRAM_BOT_TOKEN.",
        ru: "Скопируйте действующий токен из @BotFather в TELEGRAM_BOT_TOKEN.",
      },
    });
  }
  if (code === 403) {
    return new TelegramError("setup", {
      en: "The person has blocked the Telegram bot or has not started it.",
      ru: "Человек заблокировал Telegram-бота или ещё не запустил его.",
    }, {
      hint: {
        en: "They need to open the bot in Telegram and press Start or Restart.",
        ru: "Нужно открыть бота в Telegram и нажать «Старт» или «Перезапустить».",
      },
    });
  }
  if (code === 409) {
    if (description.includes("webhook")) return webhookIsSet();
    return new TelegramError("conflict", {
      en: "Another program is reading this Telegram bot's updates and takes its answers.",
      ru: "Обновления этого Telegram-бота читает другая программа, и ответы достаются ей.",
    }, {
      hint: {
        en:
          "Stop it or use a separate bot. Copies of this server can share a bot if they share a data folder or Redis.",
        ru: "Остановите её или заведите отдельного бота. Копиям этого сервера для общего бота нужна общая папка " +
          "данных или Redis.",
      },
    });
  }
  if (description.includes("chat not found")) return wrongChat();
  const detail = `${code} ${quote(shorten(description, 200))}`;
  const prose = { en: `Telegram refused the request: ${detail}.`, ru: `Telegram отклонил запрос: ${detail}.` };
  if (code === 429 || code >= 500) {
    return new TelegramError("outage", prose, { hint: { en: "Try again later.", ru: "Повторите позже." } });
  }
  return new TelegramError("refused", prose);
}
