import { html } from "hono/html";
import type { Config } from "../../config/mod.ts";
import { type Locale, type Prose, type Say, sayIn } from "../../i18n/prose.ts";
import { entryFor, type McpClient, TOKEN_PLACEHOLDER, TOKEN_VARIABLE } from "../../mcp_clients/entry.ts";
import { snippetOf } from "../../mcp_clients/snippet.ts";
import { MCP_CLIENTS } from "../../mcp_clients/table.ts";
import { VERSION } from "../../version.ts";
import { LANDING_STYLE } from "./landing_assets.ts";
import type { Markup, Page } from "./layout.ts";

const PROMISES: [Prose, Prose][] = [
  [{ en: "Reads are complete", ru: "Читает всё" }, {
    en: "The whole queue, search across the history, and reports. A result that is partial says so.",
    ru: "Вся очередь, поиск по истории и отчёты. Если результат неполный, в нём так и сказано.",
  }],
  [{ en: "A reply arrives once", ru: "Отправляет один раз" }, {
    en: "The recipient must match exactly, repeats are caught, and any change can be previewed.",
    ru: "Адресат должен совпасть точно, повторы отсекаются, любое изменение можно сначала посмотреть.",
  }],
  [{ en: "Jobs cost less", ru: "Экономит вызовы" }, {
    en: "One call triages the inbox, and results are lean enough to leave the model room to think.",
    ru: "Разбор входящих занимает один вызов, а краткие результаты не забивают контекст модели.",
  }],
];

function copyable(text: string, say: Say): Markup {
  const [copy, copied] = [say({ en: "Copy", ru: "Копировать" }), say({ en: "Copied", ru: "Скопировано" })];
  const button = html`<button type="button" hidden aria-live="polite" data-done="${copied}">${copy}</button>`;
  return html`<div class="copyable"><pre tabindex="0">${text}</pre>${button}</div>`;
}

function tokenAdvice({ tokenReference, input }: McpClient): Prose {
  if (input) return { en: "The editor asks for the token.", ru: "Редактор сам спросит токен." };
  return tokenReference
    ? { en: `The token comes from ${TOKEN_VARIABLE}.`, ru: `Токен берётся из переменной ${TOKEN_VARIABLE}.` }
    : { en: `Put your token in place of ${TOKEN_PLACEHOLDER}.`, ru: `Замените ${TOKEN_PLACEHOLDER} своим токеном.` };
}

function clientPanel(name: string, body: Markup, open: boolean): Markup {
  return html`<details name="client" ${open && "open"}><summary>${name}</summary>${body}</details>`;
}

function clientPanels(url: string, withOAuth: boolean, say: Say): Markup[] {
  const panels = MCP_CLIENTS.filter((client) => client.setup).flatMap((client, index) => {
    const entry = entryFor(client, { server: url });
    if (!entry) return [];
    const where = html`<code>${client.location.replaceAll("`", "")}</code>`;
    const advice = html`<p class="muted small">${say({ en: "File", ru: "Файл" })}: ${where}. ${
      say(tokenAdvice(client))
    }</p>`;
    return [clientPanel(client.name, html`${advice}${copyable(snippetOf(client, entry), say)}`, index === 0)];
  });
  if (!withOAuth) return panels;
  const advice = say({
    en: "Add a custom connector with this address. You will be sent here to enter the token.",
    ru: "Добавьте свой коннектор с этим адресом. Для ввода токена откроется страница этого сервера.",
  });
  const connector = html`<p class="muted small">${advice}</p>${copyable(url, say)}`;
  return [...panels, clientPanel("claude.ai, Claude Desktop, ChatGPT", connector, false)];
}

export function landingPage({ http, access }: Config, origin: string, locale: Locale): Page {
  const say = sayIn(locale);
  const url = `${origin}/mcp`;
  const title = say({ en: "Your Teletype inbox, in your AI agent", ru: "Обращения Teletype в вашем ИИ-агенте" });
  const lead = say({
    en: "This MCP server lets Claude, Cursor or Codex see who is waiting, read the thread, answer and report.",
    ru: "Через этот сервер MCP Claude, Cursor или Codex видят, кто ждёт, читают переписку, отвечают и строят отчёты.",
  });
  const token = say({
    en: "You need your project's token, from Settings → Integrations → Public API in Teletype.",
    ru: "Понадобится токен проекта из Teletype: Настройки → Интеграции → Public API.",
  });
  const footer = say({
    en: "A self-hosted server, not Teletype's own service. Whoever runs it handles your token and messages.",
    ru: "Это самостоятельно развёрнутый сервер, а не сервис Teletype. Токен и сообщения проходят через его владельца.",
  });
  const mode = access.readOnly ? ` · ${say({ en: "read-only", ru: "только чтение" })}` : "";
  const promises = PROMISES.map(([name, text]) =>
    html`
      <li>
        <h2>${say(name)}</h2>
        <p class="muted">${say(text)}</p>
      </li>
    `
  );
  const body = html`
    <section class="hero">
      <h1>${title}</h1>
      <p class="muted">${lead}</p>
      ${copyable(url, say)}
    </section>
    <ul class="promises">${promises}</ul>
    <section class="card">
      <h2>${say({ en: "Connect a client", ru: "Подключите клиент" })}</h2>
      <p class="muted">${token}</p>
      ${clientPanels(url, http.oauth !== undefined, say)}
    </section>
    <footer class="muted small">${footer}<br>teletype-mcp ${VERSION}${mode}</footer>
  `;
  return { locale, title, body, style: LANDING_STYLE, script: "/assets/copy.js", address: "/" };
}
