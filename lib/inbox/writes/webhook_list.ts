/** A server may decode these and then climb out of the listed path. */
const HIDDEN_SEPARATOR = /%2f|%5c|%25|;/i;

/** Whether `url` has the origin of a listed address and lies at or below its path. */
export function isListed(url: URL, list: readonly URL[]): boolean {
  if (url.username || url.password) return false;
  return list.some(({ origin, pathname }) => {
    const prefix = pathname.replace(/\/$/, "");
    if (url.origin !== origin || !`${url.pathname}/`.startsWith(`${prefix}/`)) return false;
    return !prefix || !HIDDEN_SEPARATOR.test(url.pathname.slice(prefix.length));
  });
}

/** A webhook's path and query often hold its secret. */
export function maskUrl(address: string): string {
  const url = URL.parse(address);
  if (!url?.host) return "***";
  return `${url.protocol}//${url.host}${url.pathname === "/" ? "" : "/***"}${url.search && "?***"}`;
}
