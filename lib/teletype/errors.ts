import { SECOND } from "../clock.ts";
import { ExplainedError } from "../i18n/explained_error.ts";
import { compose, type Prose } from "../i18n/prose.ts";
import { quote, shorten } from "../text/quote.ts";

const TRY_AGAIN: Prose = { en: "Try again in a moment.", ru: "Повторите попытку чуть позже." };
const CHECK_TOKEN: Prose = {
  en: "Check the token, and that the Public API is on: Teletype → Settings → Integrations → Public API.",
  ru: "Проверьте токен и включён ли публичный API: Teletype → Настройки → Интеграции → Public API.",
};
const MAY_HAVE_APPLIED: Prose = {
  en: "The outcome is unknown: the change may have been applied.",
  ru: "Результат неизвестен: изменение могло вступить в силу.",
};
const LOOK_FIRST: Prose = {
  en: "Read the current state before repeating it.",
  ru: "Прежде чем повторять, проверьте текущее состояние.",
};

const FAILURES = {
  unauthorized: { en: "Teletype did not accept the API token", ru: "Teletype не принял API-токен", hint: CHECK_TOKEN },
  forbidden: { en: "Teletype does not allow this action", ru: "Teletype запрещает это действие", hint: CHECK_TOKEN },
  not_found: { en: "Teletype did not find what was asked for", ru: "Teletype не нашёл запрошенный объект" },
  rate_limited: { en: "Teletype's rate limit was reached", ru: "Превышен лимит запросов к Teletype", hint: TRY_AGAIN },
  invalid: { en: "Teletype refused the request", ru: "Teletype отклонил запрос" },
  bad_id: { en: "This cannot be a Teletype id", ru: "Это не может быть идентификатором Teletype" },
  link_as_id: {
    en: "A link was given where an id is needed",
    ru: "Вместо id передана ссылка",
    hint: {
      en: "Pass a dialog's link to read_conversation_thread as dialog_id: its result has the ids.",
      ru: "Передайте ссылку на диалог в read_conversation_thread как dialog_id: нужные id будут в результате.",
    },
  },
  bad_key: {
    en: "A field name cannot be empty or hold square brackets",
    ru: "Имя поля не может быть пустым или содержать квадратные скобки",
  },
  server_error: { en: "Teletype had an internal error", ru: "В Teletype произошла внутренняя ошибка", hint: TRY_AGAIN },
  network: { en: "The connection to Teletype failed", ru: "Сбой соединения с Teletype", hint: TRY_AGAIN },
  timeout: { en: "Teletype did not answer in time", ru: "Teletype не ответил вовремя", hint: TRY_AGAIN },
  unreadable: { en: "Teletype's answer could not be read", ru: "Не удалось разобрать ответ Teletype", hint: TRY_AGAIN },
  too_large: {
    en: "Teletype's answer is larger than this server accepts",
    ru: "Ответ Teletype превышает допустимый размер",
    hint: { en: "Raise MAX_RESPONSE_BYTES.", ru: "Увеличьте MAX_RESPONSE_BYTES." },
  },
  redirect: {
    en: "Teletype answered with a redirect, which is not followed so that the token goes nowhere else",
    ru: "Teletype ответил перенаправлением; оно не выполняется, чтобы токен не ушёл на другой адрес",
    hint: { en: "Check the API's address in the settings.", ru: "Проверьте адрес API в настройках." },
  },
  out_of_time: { en: "The call ran out of time", ru: "Время, отведённое на вызов, истекло", hint: TRY_AGAIN },
  cancelled: { en: "The call was cancelled", ru: "Вызов отменён" },
} satisfies Record<string, Prose & { hint?: Prose }>;

export type FailureCode = keyof typeof FAILURES;

interface FailureDetails {
  /** The HTTP status, or the code in the answer's body. */
  status?: number;
  /** Someone else's words: Teletype's message, or the value that was refused. */
  said?: string;
  retryAfterMs?: number;
  outcomeUnknown?: boolean;
}

function explain(code: FailureCode, { status, said, outcomeUnknown }: FailureDetails): Prose {
  const tail = (status ? ` (${status})` : "") + (said === undefined ? "" : `: ${quote(shorten(said, 200))}`);
  const stop = /[.!?]"$/.test(tail) ? "" : ".";
  return compose((say) => `${say(FAILURES[code])}${tail}${stop}${outcomeUnknown ? ` ${say(MAY_HAVE_APPLIED)}` : ""}`);
}

function advise(code: FailureCode, { retryAfterMs, outcomeUnknown }: FailureDetails): Prose | undefined {
  if (outcomeUnknown) return LOOK_FIRST;
  const failure: Prose & { hint?: Prose } = FAILURES[code];
  if (!retryAfterMs || failure.hint !== TRY_AGAIN) return failure.hint;
  const seconds = Math.ceil(retryAfterMs / SECOND);
  return { en: `Try again in ${seconds} s.`, ru: `Повторите попытку через ${seconds} с.` };
}

/** Every failure of a request. Unless `outcomeUnknown` is set, the request certainly changed nothing. */
export class TeletypeError extends ExplainedError {
  override name = "TeletypeError";
  readonly code: FailureCode;
  readonly details: FailureDetails;
  readonly outcomeUnknown: boolean;

  constructor(code: FailureCode, details: FailureDetails = {}) {
    super(explain(code, details), { hint: advise(code, details) });
    this.code = code;
    this.details = details;
    this.outcomeUnknown = details.outcomeUnknown ?? false;
  }
}

/** A request has failed, and the call may go on without its answer: this is neither a bug nor a cancellation. */
export function isRequestFailure(error: unknown): error is TeletypeError {
  return error instanceof TeletypeError && error.code !== "cancelled";
}

export function failedWith(error: unknown, ...codes: FailureCode[]): error is TeletypeError {
  return error instanceof TeletypeError && codes.includes(error.code);
}
