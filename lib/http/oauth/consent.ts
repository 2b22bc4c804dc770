import type { Context } from "hono";
import { SECOND } from "../../clock.ts";
import { sentences } from "../../i18n/prose.ts";
import { failedWith, TeletypeError } from "../../teletype/mod.ts";
import { chooseLocale } from "../pages/layout.ts";
import type { Authority } from "./authority.ts";
import { consentPage, wantsPage } from "./consent_page.ts";
import { OAuthFailure } from "./failure.ts";
import { checkAuthorization } from "./grants.ts";
import { checkResource, readParameters, required } from "./parameters.ts";
import { beginConsent, cancelConsent, claimConsent, type Consent, resumeConsent } from "./pending_consents.ts";
import { projectOf } from "./project.ts";

const VERIFY_WITHIN_MS = 20 * SECOND;

function notVerified(): OAuthFailure {
  return new OAuthFailure("project_token_not_verified", {
    en: "Teletype did not accept this token. Copy it again, and check that the Public API is on.",
    ru: "Teletype не принял этот токен. Скопируйте его заново и проверьте, включён ли публичный API.",
  });
}

/** The part of the flow that a person sees. */
export class ConsentDesk {
  readonly #authority: Authority;
  #verifying = 0;

  constructor(authority: Authority) {
    this.#authority = authority;
  }

  /**
   * `GET /authorize`. A bad request is explained here and never sent back: anyone can register any address, so an
   * automatic redirect would make this server an open redirector (RFC 9700, 4.11.2).
   */
  async ask(c: Context): Promise<Response> {
    const { clients, scopes, resource } = this.#authority;
    const query = readParameters(new URL(c.req.url).search);
    const client = await clients.named(required(query, "client_id"));
    await clients.checkNotExpired(client);
    const asked = await checkAuthorization(client, query, scopes);
    checkResource(query, resource);
    const who = { clientKey: client.key, clientName: client.name, state: query.state };
    return this.#show(c, await beginConsent(this.#authority, c, { ...asked, ...who }));
  }

  /** `GET /oauth/consent`: the same page, as for another language. */
  async askAgain(c: Context): Promise<Response> {
    return this.#show(c, await resumeConsent(this.#authority, c, c.req.query("request_id") ?? ""));
  }

  /** `POST /oauth/consent`. */
  async answer(c: Context): Promise<Response> {
    const { issuer, connections, runtime } = this.#authority;
    if (c.req.header("origin") !== issuer) {
      throw new OAuthFailure("consent_origin_invalid", {
        en: `This form is accepted only from a page at ${issuer}.`,
        ru: `Эта форма принимается только со страницы на ${issuer}.`,
      });
    }
    const { request_id, action, api_token = "", allow_write } = readParameters(await c.req.text());
    if (!request_id || (action !== "connect" && action !== "cancel")) {
      throw new OAuthFailure("invalid_consent_request", {
        en: "The form needs request_id and an action of connect or cancel.",
        ru: "В форме нужны request_id и action со значением connect или cancel.",
      });
    }
    const consent = await resumeConsent(this.#authority, c, request_id);
    if (action === "cancel") {
      await cancelConsent(this.#authority, consent);
      return this.#sendBack(c, consent, { error: "access_denied" });
    }

    const [projectToken, writeTicked] = [api_token.trim(), allow_write === "yes"];
    let projectId: string;
    try {
      projectId = await this.#verify(projectToken, c.req.raw.signal);
    } catch (error) {
      if (!(error instanceof OAuthFailure && wantsPage(c))) throw error;
      runtime.observer.count("refusal", error.code);
      return this.#show(c, consent, { failure: error, writeTicked });
    }
    await claimConsent(this.#authority, consent);
    const { clientKey, redirectUri, codeChallenge } = consent;
    const scopes = consent.scopes.filter((scope) => scope !== "write" || writeTicked);
    const code = await connections.open({ projectId, projectToken, clientKey, redirectUri, codeChallenge, scopes });
    runtime.observer.log("info", "oauth_consent_given", { project_id: projectId, scope: scopes.join(" ") });
    return this.#sendBack(c, consent, { code });
  }

  #show(c: Context, consent: Consent, retry?: { failure: OAuthFailure; writeTicked: boolean }): Promise<Response> {
    return consentPage(c, { consent, locale: chooseLocale(c, this.#authority.runtime.config.locale), ...retry });
  }

  #sendBack(c: Context, { redirectUri, state }: Consent, outcome: Record<string, string>): Response {
    const url = new URL(redirectUri);
    const added = new URLSearchParams({ ...outcome, ...state && { state }, iss: this.#authority.issuer });
    url.search += `${url.search && "&"}${added}`;
    return c.redirect(url, 303);
  }

  /** The id of the project that the token opens. */
  async #verify(token: string, signal: AbortSignal): Promise<string> {
    const { runtime } = this.#authority;
    if (token === "") {
      throw new OAuthFailure("project_token_required", {
        en: "Paste the project's API token.",
        ru: "Вставьте API-токен проекта.",
      });
    }
    if (!/^[!-~]+$/.test(token)) throw notVerified();
    if (this.#verifying >= runtime.config.http.maxConcurrentRequests) {
      throw new OAuthFailure("oauth_busy", {
        en: "The server is busy checking other tokens. Try again in a moment.",
        ru: "Сервер занят проверкой других токенов. Повторите попытку чуть позже.",
      });
    }
    this.#verifying++;
    try {
      return await projectOf(runtime, token, VERIFY_WITHIN_MS, signal);
    } catch (error) {
      if (!(error instanceof TeletypeError)) throw error;
      const { prose } = error;
      if (failedWith(error, "unauthorized", "forbidden")) throw notVerified();
      const unchecked = { en: "The token could not be checked.", ru: "Не удалось проверить токен." };
      throw new OAuthFailure("teletype_unavailable", sentences(unchecked, prose));
    } finally {
      this.#verifying--;
    }
  }
}
