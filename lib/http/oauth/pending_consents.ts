// A consent that waits for its user is not stored: it travels in the form, signed, and counts only beside the cookie of
// the browser that opened it. Strangers who open consent pages therefore use up nothing.
import type { Context } from "hono";
import { getCookie, setCookie } from "hono/cookie";
import * as z from "zod";
import { MINUTE, SECOND } from "../../clock.ts";
import { sha256 } from "../../text/digest.ts";
import type { Authority } from "./authority.ts";
import { OAuthFailure } from "./failure.ts";
import { randomText } from "./keyring.ts";
import { SCOPE } from "./scopes.ts";

const CONSENT_LIFETIME_MS = 10 * MINUTE;
const BROWSER_COOKIE = "teletype_oauth_browser";
// Leaves room for the project token in a form of 8 KB.
const MAX_REQUEST_ID_LENGTH = 6000;

const ASKED = z.object({
  clientKey: z.string(),
  clientName: z.string(),
  redirectUri: z.string(),
  codeChallenge: z.string(),
  scopes: z.array(SCOPE),
  state: z.string().optional(),
});
const PACKED = ASKED.extend({ nonce: z.string(), browser: z.string(), expiresAt: z.number() });

type Asked = z.infer<typeof ASKED>;

export interface Consent extends Asked {
  requestId: string;
}

function expired(): OAuthFailure {
  return new OAuthFailure("consent_expired_or_invalid", {
    en: "This request has expired, was already answered, or was opened in another browser. Cookies must be on.",
    ru: "Запрос устарел, уже обработан или был открыт в другом браузере. Для подключения нужны cookie.",
  });
}

// The prefix keeps a sibling subdomain from planting the cookie.
function cookiePrefix({ issuer }: Authority): "host" | undefined {
  return issuer.startsWith("https:") ? "host" : undefined;
}

function connectedKey(requestId: string): string {
  return `oauth:answered:${sha256(requestId)}`;
}

// Anyone can cancel, so cancellations share 4096 keys. One that is overwritten is merely open again to its own browser.
function cancelledKey(requestId: string): string {
  return `oauth:cancelled:${sha256(requestId).slice(0, 3)}`;
}

export async function beginConsent(authority: Authority, c: Context, asked: Asked): Promise<Consent> {
  const prefix = cookiePrefix(authority);
  // Kept if it is there, so that two consent pages can be open at once.
  const browser = getCookie(c, BROWSER_COOKIE, prefix) || randomText(43);
  const requestId = await authority.keyring.pack("consent", {
    ...asked,
    nonce: randomText(12),
    browser: sha256(browser),
    expiresAt: authority.runtime.clock.now() + CONSENT_LIFETIME_MS,
  });
  if (requestId.length > MAX_REQUEST_ID_LENGTH) {
    throw new OAuthFailure("invalid_request", {
      en: "The parameters state and redirect_uri are too long: keep them under 3,500 bytes together.",
      ru: "Параметры state и redirect_uri слишком длинные: вместе они должны быть короче 3500 байт.",
    });
  }
  const maxAge = CONSENT_LIFETIME_MS / SECOND;
  setCookie(c, BROWSER_COOKIE, browser, { prefix, maxAge, httpOnly: true, sameSite: "Lax" });
  return { ...asked, requestId };
}

/** The consent, if it is this browser's and still unanswered. */
export async function resumeConsent(authority: Authority, c: Context, requestId: string): Promise<Consent> {
  const { keyring, store, runtime } = authority;
  const packed = await keyring.unpack("consent", requestId, PACKED);
  const browser = getCookie(c, BROWSER_COOKIE, cookiePrefix(authority));
  if (!packed || !browser || packed.browser !== sha256(browser) || packed.expiresAt <= runtime.clock.now()) {
    throw expired();
  }
  const marks = await Promise.all([store.get(connectedKey(requestId)), store.get(cancelledKey(requestId))]);
  if (marks.includes(sha256(requestId))) throw expired();
  return { ...packed, requestId };
}

/** Of all who try to connect with one consent, only the first gets past this. */
export async function claimConsent({ store }: Authority, { requestId }: Consent): Promise<void> {
  const options = { ttlMs: CONSENT_LIFETIME_MS };
  if (!await store.swap(connectedKey(requestId), undefined, sha256(requestId), options)) throw expired();
}

export function cancelConsent({ store }: Authority, { requestId }: Consent): Promise<void> {
  return store.set(cancelledKey(requestId), sha256(requestId), { ttlMs: CONSENT_LIFETIME_MS });
}
