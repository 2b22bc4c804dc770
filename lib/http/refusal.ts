import type { Locale, Prose } from "../i18n/prose.ts";
import { quote } from "../text/quote.ts";

interface Kind {
  status: number;
  /** `detail` is the limit that was passed, or the value that was refused. */
  explain(detail: string): Prose;
  headers?: Record<string, string>;
}

const RETRY_SOON = { "Retry-After": "1" };

const LIST_THE_ORIGIN: Prose = {
  en: "Its operator can list them in ALLOWED_ORIGINS.",
  ru: "Администратор может разрешить их в ALLOWED_ORIGINS.",
};
const SEND_NO_ORIGIN: Prose = {
  en: "Only http and https pages can be allowed. Use a client that sends no Origin header.",
  ru: "Разрешить можно только страницы http и https. Используйте клиент, который не передаёт заголовок Origin.",
};

const KINDS = {
  payload_too_large: {
    status: 413,
    explain: (limit) => ({
      en: `The request body is over ${limit} bytes.`,
      ru: `Тело запроса больше ${limit} байт.`,
    }),
  },
  string_too_long: {
    status: 413,
    explain: (limit) => ({
      en: `A string in the request is over ${limit} characters.`,
      ru: `Одна из строк в запросе длиннее ${limit} символов.`,
    }),
  },
  invalid_json: {
    status: 400,
    explain: () => ({
      en: "The request body must be valid JSON in UTF-8.",
      ru: "Тело запроса должно быть корректным JSON в кодировке UTF-8.",
    }),
  },
  json_too_deep: {
    status: 400,
    explain: (limit) => ({
      en: `The request is nested more than ${limit} levels deep.`,
      ru: `В запросе больше ${limit} уровней вложенности.`,
    }),
  },
  batch_too_large: {
    status: 400,
    explain: (limit) => ({
      en: `A batch holds at most ${limit} messages.`,
      ru: `В пакете может быть не больше ${limit} сообщений.`,
    }),
  },
  origin_not_allowed: {
    status: 403,
    explain(origin): Prose {
      const remedy = /^https?:\/\//i.test(origin) ? LIST_THE_ORIGIN : SEND_NO_ORIGIN;
      return {
        en: `Pages at ${quote(origin)} may not call this server. ${remedy.en}`,
        ru: `Страницам с ${quote(origin)} этот сервер недоступен. ${remedy.ru}`,
      };
    },
  },
  host_not_allowed: {
    status: 403,
    explain: (host) => ({
      en: `This server does not answer to ${quote(host)}. Its operator can set that address in PUBLIC_BASE_URL.`,
      ru: `Сервер не отвечает по адресу ${quote(host)}. Администратор может указать этот адрес в PUBLIC_BASE_URL.`,
    }),
  },
  method_not_allowed: {
    status: 405,
    explain: (method) => ({
      en: `This address takes only ${method}.`,
      ru: `Этот адрес принимает только ${method}.`,
    }),
  },
  multiple_authentication_methods: {
    status: 400,
    explain: () => ({
      en: "Send either Authorization or X-Teletype-Api-Token, not both.",
      ru: "Передайте либо Authorization, либо X-Teletype-Api-Token, но не оба заголовка.",
    }),
  },
  invalid_oauth_token: {
    status: 401,
    explain: () => ({
      en: "The access token is unknown, expired or revoked. Connect again.",
      ru: "Токен доступа неизвестен, истёк или отозван. Подключитесь заново.",
    }),
  },
  teletype_api_token_required: {
    status: 401,
    explain: () => ({
      en: "Send the project's Teletype API token in the X-Teletype-Api-Token header.",
      ru: "Передайте токен API проекта Teletype в заголовке X-Teletype-Api-Token.",
    }),
  },
  invalid_header: {
    status: 400,
    explain: () => ({
      en: "A header is mistyped.",
      ru: "В заголовке ошибка.",
    }),
  },
  unsupported_media_type: {
    status: 415,
    explain: () => ({
      en: "Content-Type must be application/json.",
      ru: "Заголовок Content-Type должен быть application/json.",
    }),
  },
  unknown_session: {
    status: 404,
    explain: () => ({
      en: "This server holds no such event stream for this token. Open /sse again.",
      ru: "Для этого токена на сервере нет такого потока событий. Откройте /sse заново.",
    }),
  },
  not_found: {
    status: 404,
    explain: () => ({
      en: "There is nothing at this address. MCP is served at /mcp.",
      ru: "По этому адресу ничего нет. MCP работает по адресу /mcp.",
    }),
  },
  too_many_concurrent_requests: {
    status: 429,
    headers: RETRY_SOON,
    explain: () => ({
      en: "Too many requests are running at once. This one was not started: send it again.",
      ru: "Одновременно выполняется слишком много запросов. Этот запрос не был начат: отправьте его ещё раз.",
    }),
  },
  too_many_streams: {
    status: 429,
    headers: RETRY_SOON,
    explain: () => ({
      en: "Too many event streams are open. Close one, or connect to /mcp.",
      ru: "Открыто слишком много потоков событий. Закройте один из них или подключитесь к /mcp.",
    }),
  },
  mcp_handler_failed: {
    status: 500,
    explain: () => ({
      en: "The server failed. Its log has the cause under this response's X-Request-Id.",
      ru: "На сервере произошёл сбой. Причину можно найти в журнале по X-Request-Id этого ответа.",
    }),
  },
  store_unavailable: {
    status: 503,
    headers: RETRY_SOON,
    explain: () => ({
      en: "The server cannot reach its storage. Try again shortly.",
      ru: "Сервер не может обратиться к хранилищу. Повторите попытку чуть позже.",
    }),
  },
  shutting_down: {
    status: 503,
    headers: RETRY_SOON,
    explain: () => ({
      en: "The server is shutting down. This request was not started: send it again.",
      ru: "Сервер завершает работу. Этот запрос не был начат: отправьте его ещё раз.",
    }),
  },
} satisfies Record<string, Kind>;

export interface RefusalOptions {
  detail?: string | number;
  /** Said after the usual words. */
  advice?: Prose;
  headers?: Record<string, string>;
}

/** Ends a request before it reaches MCP. A guard throws it, and the route answers with `toResponse`. */
export class Refusal extends Error {
  override name = "Refusal";

  constructor(readonly code: keyof typeof KINDS, private readonly options: RefusalOptions = {}) {
    super(code);
  }

  toResponse(locale: Locale): Response {
    const { detail = "", advice, headers } = this.options;
    const kind: Kind = KINDS[this.code];
    const message = [kind.explain(String(detail)), advice].flatMap((prose) => prose?.[locale] ?? []).join(" ");
    return Response.json({ error: this.code, message }, {
      status: kind.status,
      headers: { ...kind.headers, ...headers },
    });
  }
}
