// A customer can choose where an attachment points, so it must not lead this server into its own network.
import { BlockList, isIP } from "node:net";
import { ExplainedError } from "../../i18n/explained_error.ts";

/** Every address of a host name. */
export type Resolve = (hostname: string) => Promise<string[]>;

const RESERVED = [
  "0.0.0.0/8 10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 169.254.0.0/16 172.16.0.0/12 192.0.0.0/24 192.0.2.0/24",
  "192.88.99.0/24 192.168.0.0/16 198.18.0.0/15 198.51.100.0/24 203.0.113.0/24 224.0.0.0/3",
  "2001::/23 2001:db8::/32 2002::/16 3fff::/20",
];
/** Outside 2000::/3 lie the local ranges and every form that wraps an IPv4 address. */
const GLOBAL_IPV6 = /^[23][0-9a-f]{3}:/i;

export const resolveHost: Resolve = async (hostname) => {
  const { lookup } = await import("node:dns/promises");
  return (await lookup(hostname, { all: true })).map(({ address }) => address);
};

function familyOf(address: string): "ipv4" | "ipv6" {
  return isIP(address) === 4 ? "ipv4" : "ipv6";
}

function isPublic(address: string): boolean {
  if (isIP(address) !== 4 && !(isIP(address) === 6 && GLOBAL_IPV6.test(address))) return false;
  const reserved = new BlockList();
  for (const range of RESERVED.join(" ").split(" ")) {
    const [first, bits] = range.split("/");
    reserved.addSubnet(first, Number(bits), familyOf(first));
  }
  return !reserved.check(address, familyOf(address));
}

/**
 * Throws unless the address is the API's own origin, or HTTPS on the usual port of a host that has only public
 * addresses. `fetch` looks the name up again and may be told otherwise: then the certificate check keeps the request
 * from being sent, and the one port keeps the handshake from probing other services.
 */
export async function checkAddress(url: URL | null, apiOrigin: string, resolve: Resolve): Promise<URL> {
  if (url && !url.username && !url.password && /^https?:$/.test(url.protocol)) {
    if (url.origin === apiOrigin) return url;
    const host = url.hostname.replace(/^\[|\]$/g, "");
    const addresses = url.protocol !== "https:" || url.port ? [] : isIP(host) ? [host] : await resolve(host);
    if (addresses.length > 0 && addresses.every(isPublic)) return url;
  }
  throw new ExplainedError({
    en:
      "The file was not fetched: its address, or one that it redirects to, is not a public HTTPS address on port 443.",
    ru: "Файл не загружен: его адрес или адрес перенаправления не является публичным адресом HTTPS с портом 443.",
  });
}
