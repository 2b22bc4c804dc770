import { ExplainedError } from "../../i18n/explained_error.ts";
import type { InboxContext } from "../context.ts";
import { checkAddress, type Resolve } from "./address.ts";

/** In base64 this makes 5 MB, the most that models take in one image. */
export const MAX_FILE_BYTES = 3_750_000;
const MAX_REDIRECTS = 5;
const REDIRECTS = [301, 302, 303, 307, 308];

export function tooLarge(): ExplainedError {
  const megabytes = MAX_FILE_BYTES / 1e6;
  return new ExplainedError({
    en: `The file is larger than ${megabytes} MB.`,
    ru: `Файл больше ${megabytes.toLocaleString("ru")} МБ.`,
  });
}

async function readBody({ body, headers }: Response): Promise<Uint8Array> {
  if (Number(headers.get("Content-Length")) > MAX_FILE_BYTES) {
    await body?.cancel();
    throw tooLarge();
  }
  const chunks: Uint8Array<ArrayBuffer>[] = [];
  let size = 0;
  for await (const chunk of body ?? []) {
    size += chunk.length;
    if (size > MAX_FILE_BYTES) throw tooLarge();
    chunks.push(chunk);
  }
  return await new Blob(chunks).bytes();
}

async function follow(ctx: InboxContext, address: string, resolve: Resolve, signal: AbortSignal): Promise<Uint8Array> {
  const apiOrigin = new URL(ctx.config.apiBase).origin;
  let next = URL.parse(address);
  for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
    const url = await checkAddress(next, apiOrigin, resolve);
    signal.throwIfAborted();
    const response = await ctx.fetch(new Request(url, { redirect: "manual", signal }));
    if (response.ok) return await readBody(response);
    await response.body?.cancel();
    const location = response.headers.get("Location");
    if (!REDIRECTS.includes(response.status) || location === null) {
      throw new ExplainedError({
        en: `The file's host answered HTTP ${response.status}. The link may have expired.`,
        ru: `Сервер с файлом ответил HTTP ${response.status}. Возможно, срок действия ссылки истёк.`,
      });
    }
    next = URL.parse(location, url);
  }
  throw new ExplainedError({
    en: "The file's address redirects too many times.",
    ru: "По адресу файла слишком много перенаправлений.",
  });
}

/** Fetches a file with no token, checking each address on the way. */
export async function download(ctx: InboxContext, address: string, resolve: Resolve): Promise<Uint8Array> {
  const patience = Math.max(0, Math.floor(Math.min(ctx.config.requestTimeoutMs, ctx.api.timeLeft())));
  const signal = AbortSignal.any([ctx.signal, AbortSignal.timeout(patience)]);
  // A name lookup takes no signal.
  const givenUp = new Promise<never>((_, reject) => signal.addEventListener("abort", () => reject(signal.reason)));
  try {
    return await Promise.race([follow(ctx, address, resolve, signal), givenUp]);
  } catch (error) {
    if (error instanceof ExplainedError) throw error;
    throw new ExplainedError(
      signal.aborted
        ? { en: "The file's host did not answer in time.", ru: "Сервер с файлом не ответил вовремя." }
        : { en: "The file's host could not be reached.", ru: "Не удалось связаться с сервером, где лежит файл." },
    );
  }
}
