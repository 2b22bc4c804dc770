import type { Context } from "hono";
import { getCookie, setCookie } from "hono/cookie";
import { html, raw } from "hono/html";
import { parseAccept } from "hono/utils/accept";
import type { ContentfulStatusCode } from "hono/utils/http-status";
import { DAY, SECOND } from "../../clock.ts";
import { type Locale, LOCALES, type Prose } from "../../i18n/prose.ts";
import { STYLE } from "./style.ts";

/** What Hono's `html` tag returns. Every string put into it is escaped. */
export type Markup = ReturnType<typeof html>;

export interface Page {
  locale: Locale;
  title: string;
  /** The contents of `<main>`. */
  body: Markup;
  /** Rules of this page alone. `--width` on `body` sets the column's width. */
  style?: string;
  /** The path of this page's script. Without one, no script can run. */
  script?: string;
  /** The path and query that show this page again. With it, the masthead links to the other language. */
  address?: string;
  status?: ContentfulStatusCode;
}

const LOCALE_COOKIE = "teletype_oauth_locale";
const LANGUAGE_NAMES: Prose = { en: "English", ru: "Русский" };
const MARK = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32" aria-hidden="true">` +
  `<path fill="#3a4fe0" d="M9 1h14a9 9 0 0 1 9 9v12a9 9 0 0 1-9 9H0V10a9 9 0 0 1 9-9"/>` +
  `<path stroke="#fff" stroke-width="3" stroke-linecap="round" d="M9 12h14M9 20h8"/></svg>`;

function localeOf(tag: string | undefined): Locale | undefined {
  return LOCALES.find((locale) => locale === tag?.toLowerCase().split("-")[0]);
}

/** `?lang=`, which is then remembered; else the remembered language; else the browser's; else `fallback`. */
export function chooseLocale(c: Context, fallback: Locale): Locale {
  const picked = localeOf(c.req.query("lang"));
  if (picked) setCookie(c, LOCALE_COOKIE, picked, { maxAge: 365 * DAY / SECOND, sameSite: "Lax", httpOnly: true });
  const spoken = parseAccept(c.req.header("accept-language") ?? "").filter(({ q }) => q > 0).map(({ type }) => type);
  return picked ?? [getCookie(c, LOCALE_COOKIE), ...spoken].map(localeOf).find(Boolean) ?? fallback;
}

function languageLinks(current: Locale, address: string): Markup[] {
  const separator = address.includes("?") ? "&" : "?";
  return LOCALES.filter((locale) => locale !== current).map((locale) =>
    html`<a href="${address}${separator}lang=${locale}" lang="${locale}">${LANGUAGE_NAMES[locale]}</a>`
  );
}

/** A whole document, under a policy that lets it load nothing from elsewhere and nobody frame it. */
export async function renderPage(c: Context, page: Page): Promise<Response> {
  const { locale, title, body, script, address, status = 200 } = page;
  const style = STYLE + (page.style ?? "");
  const styleHash = new Uint8Array(await crypto.subtle.digest("SHA-256", new TextEncoder().encode(style))).toBase64();
  // No form-action: browsers apply it to every redirect after a post, and an OAuth client's callback may go anywhere.
  const policy = [
    "default-src 'none'",
    `style-src 'sha256-${styleHash}'`,
    "img-src data:",
    ...script ? ["script-src 'self'"] : [],
    "base-uri 'none'",
    "frame-ancestors 'none'",
  ];
  const document = await html`
    <!DOCTYPE html>
    <html lang="${locale}">
      <head>
        <meta charset="utf-8">
        <meta name="viewport" content="width=device-width, initial-scale=1">
        <title>${title}</title>
        <link rel="icon" href="data:image/svg+xml,${encodeURIComponent(MARK)}">
        ${raw(`<style>${style}</style>`)} ${script && html`<script type="module" src="${script}"></script>`}
      </head>
      <body>
        <header class="masthead">
          <span class="brand">${raw(MARK)}Teletype MCP</span>
          ${address && languageLinks(locale, address)}
        </header>
        <main>${body}</main>
      </body>
    </html>
  `;
  return c.html(document, status, {
    "Content-Security-Policy": policy.join("; "),
    "Content-Language": locale,
    "Cache-Control": "no-store",
    // Under no-referrer a browser would post this page's own form with `Origin: null`.
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
  });
}
