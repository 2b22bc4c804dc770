import { SECOND } from "../clock.ts";
import { ExplainedError } from "../i18n/explained_error.ts";
import { quote } from "../text/quote.ts";
import { type Environment, unquoted } from "./variables.ts";

export type ParseMode = "HTML" | "MarkdownV2" | "Markdown" | "none";

export interface TelegramBot {
  token: string;
  /** Without a trailing slash. */
  apiRoot: string;
}

export interface TelegramConfig extends TelegramBot {
  /** A private chat's id, which is also the id of the person in it. */
  chatId: number;
  /** The pause after a failed poll, before it grows. Successful polls follow each other without one. */
  pollIntervalMs: number;
  pollTimeoutSeconds: number;
  emergencyTimeoutMs: number;
  timeoutMs: number;
  /** Unset: the locale's own. */
  timeoutText: string | undefined;
  heartbeatMs: number;
  parseMode: ParseMode;
  forceReply: boolean;
  includeImages: boolean;
  maxImages: number;
  /** Unset: no receipts. A receipt without a text uses the locale's own. */
  receipt: { text: string | undefined; silent: boolean } | undefined;
  clockSkewMs: number;
}

const OFF = ["none", "off", "false", "0", "no", "disable", "disabled"];

/** `undefined` for a name that is no markup mode. */
export function parseModeNamed(name: string): ParseMode | undefined {
  const wanted = name.trim().toLowerCase();
  if (OFF.includes(wanted)) return "none";
  return (["HTML", "MarkdownV2", "Markdown"] as const).find((mode) => mode.toLowerCase() === wanted);
}

/** The bot alone, which is enough to look for a chat id. */
export function readTelegramBot(env: Environment): TelegramBot | undefined {
  const token = unquoted(env.TELEGRAM_BOT_TOKEN ?? "").replace(/^bot(?=\d)/, "");
  if (!token) return undefined;
  if (!/^\d+:[\w-]+$/.test(token)) {
    throw new ExplainedError({
      en: "TELEGRAM_BOT_TOKEN is not a bot token. Copy the whole token from @BotFather: digits, a colon, then letters.",
      ru: "TELEGRAM_BOT_TOKEN не похож на токен бота. Скопируйте его из @BotFather целиком: цифры, двоеточие и буквы.",
    });
  }
  const apiRoot = unquoted(env.TELEGRAM_API_ROOT ?? "").replace(/\/+$/, "") || "https://api.telegram.org";
  if (!/^https?:$/.test(URL.parse(apiRoot)?.protocol ?? "")) {
    throw new ExplainedError({
      en: "TELEGRAM_API_ROOT must be an http or https URL, such as https://api.telegram.org.",
      ru: "TELEGRAM_API_ROOT должен быть адресом http или https, например https://api.telegram.org.",
    });
  }
  return { token, apiRoot };
}

/** `undefined` unless both the token and the chat are set. A bad number falls back to its default. */
export function readTelegramConfig(env: Environment): TelegramConfig | undefined {
  const text = (name: string): string | undefined => unquoted(env[`TELEGRAM_${name}`] ?? "") || undefined;
  const flag = (name: string): boolean => !OFF.includes(text(name)?.toLowerCase() ?? "");
  const number = (name: string, fallback: number, least: number): number => {
    const value = Number(text(name));
    return Number.isFinite(value) && value >= 0 ? Math.max(least, Math.floor(value)) : fallback;
  };

  const chat = text("CHAT_ID");
  const bot = chat === undefined ? undefined : readTelegramBot(env);
  if (chat === undefined || !bot) return undefined;
  if (!/^[1-9]\d{0,15}$/.test(chat)) {
    throw new ExplainedError({
      en: `TELEGRAM_CHAT_ID must be the id of a private chat, a positive number, not ${quote(chat)}.`,
      ru: `В TELEGRAM_CHAT_ID нужен id личного чата, положительное число, а не ${quote(chat)}.`,
    }, {
      hint: {
        en: "Unset it, write to the bot, then run `teletype-mcp doctor --online` to see your id.",
        ru: "Уберите переменную, напишите боту и запустите `teletype-mcp doctor --online`, чтобы узнать свой id.",
      },
    });
  }
  const receiptIsBlank = env.TELEGRAM_READ_RECEIPT_TEXT !== undefined && text("READ_RECEIPT_TEXT") === undefined;
  return {
    ...bot,
    chatId: Number(chat),
    pollIntervalMs: number("POLL_INTERVAL_MS", 2000, 10),
    pollTimeoutSeconds: Math.min(50, number("GETUPDATES_TIMEOUT_SECONDS", 25, 1)),
    emergencyTimeoutMs: number("EMERGENCY_TIMEOUT_SECONDS", number("DEFAULT_TIMEOUT_SECONDS", 6_048_000, 1), 1) *
      SECOND,
    timeoutMs: number("NON_EMERGENCY_TIMEOUT_SECONDS", 180, 1) * SECOND,
    timeoutText: text("NON_EMERGENCY_TIMEOUT_TEXT"),
    heartbeatMs: number("HEARTBEAT_INTERVAL_MS", 5000, 10),
    parseMode: parseModeNamed(text("PARSE_MODE") ?? "") ?? "HTML",
    forceReply: flag("FORCE_REPLY"),
    includeImages: flag("INCLUDE_IMAGES"),
    maxImages: number("MAX_IMAGES", 8, 0),
    receipt: flag("READ_RECEIPT_ENABLED") && !receiptIsBlank
      ? { text: text("READ_RECEIPT_TEXT"), silent: flag("READ_RECEIPT_SILENT") }
      : undefined,
    clockSkewMs: number("CLOCK_SKEW_SECONDS", 120, 0) * SECOND,
  };
}
