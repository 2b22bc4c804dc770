import type { Context } from "hono";
import { html } from "hono/html";
import { isLoopback } from "../../config/http.ts";
import { type Locale, type Prose, type Say, sayIn } from "../../i18n/prose.ts";
import { type Markup, renderPage } from "../pages/layout.ts";
import type { OAuthFailure } from "./failure.ts";
import type { Consent } from "./pending_consents.ts";

export const CONSENT_PATH = "/oauth/consent";

const STYLE = `
body { --width: 35rem; }
.card > :last-child { margin-bottom: 0; }
.facts { margin: 1.25rem 0; border: 1px solid var(--line); border-radius: var(--radius); background: var(--well); }
.facts div { padding: .7rem 1rem; overflow: hidden; }
.facts div + div { border-top: 1px solid var(--line); }
.facts dt { color: var(--muted); font-size: .8125rem; }
.facts dd { margin: 0; }
.facts strong { font-size: 1.0625rem; }
.facts code { display: block; max-height: 4.5em; overflow: hidden; color: var(--muted); font-size: .8125rem; }
fieldset { min-width: 0; margin: 0 0 1.25rem; padding: 0; border: 0; }
legend, .field { display: block; margin-bottom: .35rem; padding: 0; font-weight: 600; }
.right { display: grid; grid-template-columns: 1.25rem 1fr; column-gap: .75rem; padding: .35rem 0; }
.right .muted { grid-column: 2; }
.right input { width: 1.25rem; height: 1.25rem; margin: .125rem 0 0; }
label.right { cursor: pointer; }
.given::before { content: ""; width: .5rem; height: .9rem; margin: .2rem auto 0; border: solid var(--accent);
  border-width: 0 2px 2px 0; rotate: 45deg; }
#where { margin-top: .5rem; }
#problem { margin: .5rem 0 0; }
.actions { display: flex; flex-wrap: wrap; gap: .75rem; margin-top: 1.25rem; }
.actions button { flex: 1 1 7rem; }
.actions .primary { flex-grow: 3; }
`;

const WORDS = {
  title: { en: "Connect your Teletype project", ru: "Подключите проект Teletype" },
  lead: {
    en: "An application is asking for access. Go on only if you started this yourself and recognise the address below.",
    ru: "Приложение запрашивает доступ. Продолжайте, только если вы сами начали подключение и узнаёте адрес ниже.",
  },
  who: { en: "It calls itself (not verified)", ru: "Оно называет себя (не проверено)" },
  unnamed: { en: "No name given", ru: "Название не указано" },
  destination: { en: "Access will be handed to", ru: "Доступ получит" },
  thisDevice: { en: "A program on this device", ru: "Программа на этом устройстве" },
  rights: { en: "It will be able to", ru: "Приложение сможет" },
  read: { en: "Read the inbox", ru: "Читать переписку" },
  readMeans: { en: "Conversations, customers and settings.", ru: "Диалоги, карточки клиентов и настройки." },
  stay: { en: "Stay connected", ru: "Оставаться на связи" },
  stayMeans: {
    en: "Until you disconnect it or change the token.",
    ru: "Пока вы не отключите его или не смените токен.",
  },
  hour: { en: "Work for one hour", ru: "Работать один час" },
  hourMeans: { en: "Then it has to ask again.", ru: "Потом доступ придётся запросить снова." },
  write: { en: "Also send messages and make changes", ru: "Также отправлять сообщения и вносить изменения" },
  writeMeans: {
    en: "Replies reach real customers. Leave this off for read-only access.",
    ru: "Ответы получат настоящие клиенты. Без этой отметки доступ будет только для чтения.",
  },
  token: { en: "Project API token", ru: "API-токен проекта" },
  where: {
    en: "In Teletype: Settings → Integrations → Public API. This server keeps it encrypted; the application never " +
      "sees it.",
    ru: "В Teletype: Настройки → Интеграции → Public API. Сервер хранит токен в зашифрованном виде и не передаёт " +
      "приложению.",
  },
  connect: { en: "Connect", ru: "Подключить" },
  cancel: { en: "Cancel", ru: "Отмена" },
  failed: { en: "This request cannot go on", ru: "Не удалось выполнить запрос" },
  startOver: {
    en: "Go back to your application and start connecting again.",
    ru: "Вернитесь в приложение и начните подключение заново.",
  },
} satisfies Record<string, Prose>;

interface ConsentView {
  consent: Consent;
  locale: Locale;
  /** What was wrong with the token just sent. */
  failure?: OAuthFailure;
  writeTicked?: boolean;
}

/** Tells a browser from a program, which gets its errors as JSON. */
export function wantsPage(c: Context): boolean {
  return c.req.header("accept")?.includes("text/html") ?? false;
}

function facts({ clientName, redirectUri }: Consent, say: Say): Markup {
  // A parsed URL spells a look-alike host in Punycode.
  const { host, hostname, href } = new URL(redirectUri);
  return html`
    <dl class="facts">
      <div>
        <dt>${say(WORDS.who)}</dt>
        <dd><strong><bdi>${clientName || say(WORDS.unnamed)}</bdi></strong></dd>
      </div>
      <div>
        <dt>${say(WORDS.destination)}</dt>
        <dd><strong>${isLoopback(hostname) ? say(WORDS.thisDevice) : host}</strong><code>${href}</code></dd>
      </div>
    </dl>
  `;
}

function rights({ consent: { scopes }, writeTicked }: ConsentView, say: Say): Markup {
  const words = (right: Prose, meaning: Prose): Markup =>
    html`<span>${say(right)}</span><span class="muted small">${say(meaning)}</span>`;
  const stays = scopes.includes("offline_access");
  const write = html`
    <label class="right">
      <input type="checkbox" name="allow_write" value="yes" ${writeTicked && "checked"}>
      ${words(WORDS.write, WORDS.writeMeans)}
    </label>
  `;
  return html`
    <fieldset>
      <legend>${say(WORDS.rights)}</legend>
      <div class="right given">${words(WORDS.read, WORDS.readMeans)}</div>
      <div class="right given">${stays ? words(WORDS.stay, WORDS.stayMeans) : words(WORDS.hour, WORDS.hourMeans)}</div>
      ${scopes.includes("write") && write}
    </fieldset>
  `;
}

export function consentPage(c: Context, view: ConsentView): Promise<Response> {
  const { consent, locale, failure } = view;
  const say = sayIn(locale);
  const body = html`
    <form class="card" method="post" action="${CONSENT_PATH}">
      <h1>${say(WORDS.title)}</h1>
      <p class="muted">${say(WORDS.lead)}</p>
      ${facts(consent, say)} ${rights(view, say)}
      <input type="hidden" name="request_id" value="${consent.requestId}">
      <label class="field" for="token">${say(WORDS.token)}</label>
      <input id="token" type="password" name="api_token" required maxlength="512" autocomplete="off"
        aria-describedby="problem where" aria-invalid="${String(failure !== undefined)}" ${failure && "autofocus"}>
      ${failure && html`<p id="problem" class="notice small" role="alert">${say(failure.prose)}</p>`}
      <p id="where" class="muted small">${say(WORDS.where)}</p>
      <div class="actions">
        <button class="primary" name="action" value="connect">${say(WORDS.connect)}</button>
        <button name="action" value="cancel" formnovalidate>${say(WORDS.cancel)}</button>
      </div>
    </form>
  `;
  const address = `${CONSENT_PATH}?request_id=${consent.requestId}`;
  return renderPage(c, { locale, title: say(WORDS.title), body, style: STYLE, address, status: failure?.status });
}

export function failurePage(c: Context, locale: Locale, failure: OAuthFailure): Promise<Response> {
  const say = sayIn(locale);
  const body = html`
    <div class="card">
      <h1>${say(WORDS.failed)}</h1>
      <p class="notice" role="alert">${say(failure.prose)}</p>
      <p>${say(WORDS.startOver)}</p>
      <p class="muted"><code>${failure.code}</code></p>
    </div>
  `;
  return renderPage(c, { locale, title: say(WORDS.failed), body, style: STYLE, status: failure.status });
}
