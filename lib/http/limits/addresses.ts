import { isLoopback } from "../../config/http.ts";
import { Refusal } from "../refusal.ts";

/**
 * Keeps web pages away from a server on a private address. A foreign page gives itself away by its Origin or, after
 * rebinding its own name to this address, by the Host.
 */
export class Addresses {
  readonly #origins: Set<string>;
  readonly #hostnames: Set<string>;

  /** `origins` are the public address and the pages that may call. Loopback is always allowed, on any port. */
  constructor(origins: readonly string[]) {
    const urls = origins.map((origin) => new URL(origin));
    this.#origins = new Set(urls.map((url) => url.origin));
    this.#hostnames = new Set(urls.map((url) => url.hostname));
  }

  checkOrigin(request: Request): void {
    const origin = request.headers.get("origin");
    if (origin === null) return;
    const url = URL.parse(origin);
    if (url && (isLoopback(url.hostname) || this.#origins.has(url.origin))) return;
    throw new Refusal("origin_not_allowed", { detail: origin });
  }

  /** The port is not compared, because proxies drop or change it. */
  checkHost(request: Request): void {
    const host = request.headers.get("host") ?? new URL(request.url).host;
    const hostname = host.replace(/:\d+$/, "").toLowerCase();
    if (isLoopback(hostname) || this.#hostnames.has(hostname)) return;
    throw new Refusal("host_not_allowed", { detail: host });
  }
}
