import { basename, isAbsolute, relative, sep } from "node:path";
import type { ExplainedError } from "../../i18n/explained_error.ts";
import type { Prose } from "../../i18n/prose.ts";
import { sha256 } from "../../text/digest.ts";
import { quote, shorten } from "../../text/quote.ts";
import type { InboxContext } from "../context.ts";
import { refusal } from "./refusal.ts";

export interface Upload {
  file: File;
  digest: string;
}

export const USE_URL: Prose = { en: "Pass attachment_url instead.", ru: "Передайте вместо него attachment_url." };

function isInside(root: string, path: string): boolean {
  const way = relative(root, path);
  return way.split(sep)[0] !== ".." && !isAbsolute(way);
}

/** One answer for a missing file and a forbidden one, so that it tells nothing of what lies outside the roots. */
function notAllowed(path: string): ExplainedError {
  const named = quote(shorten(path, 300));
  return refusal({
    en: `${named} is not a readable file inside the allowed folders.`,
    ru: `${named} — не доступный для чтения файл из разрешённых папок.`,
  }, {
    en: "Give the full path of a file under TELETYPE_ALLOWED_FILE_ROOTS.",
    ru: "Укажите полный путь к файлу в одной из папок TELETYPE_ALLOWED_FILE_ROOTS.",
  });
}

/** Reads the bytes now, so that what is previewed and approved is what is sent. */
export async function readUpload(
  { config, transport }: Pick<InboxContext, "config" | "transport">,
  path: string,
): Promise<Upload> {
  if (transport !== "stdio") {
    throw refusal(
      { en: "attachment_path works only over stdio.", ru: "attachment_path работает только в stdio." },
      USE_URL,
    );
  }
  if (config.uploadRoots.length === 0) {
    throw refusal({
      en: "local uploads are off (see ENABLE_LOCAL_UPLOADS).",
      ru: "отправка локальных файлов выключена (см. ENABLE_LOCAL_UPLOADS).",
    }, USE_URL);
  }
  const deny = (): never => {
    throw notAllowed(path);
  };
  const real = await Deno.realPath(path).catch(deny);
  const roots = await Promise.allSettled(config.uploadRoots.map((root) => Deno.realPath(root)));
  if (!roots.some((root) => root.status === "fulfilled" && isInside(root.value, real))) deny();
  // Opening a pipe would wait for ever, so the kind is checked first.
  const checked = await Deno.lstat(real).catch(deny);
  if (!checked.isFile) deny();
  const { size } = checked;
  if (size === 0 || size > config.maxUploadBytes) {
    throw refusal({
      en: `the file has ${size} bytes, and must have 1 to ${config.maxUploadBytes} (MAX_UPLOAD_BYTES).`,
      ru: `размер файла в байтах — ${size}, а допустимо от 1 до ${config.maxUploadBytes} (MAX_UPLOAD_BYTES).`,
    });
  }
  const bytes = await Deno.readFile(real).catch(deny);
  // A link put in its place meanwhile, or a file still being written, is not what was checked.
  if (bytes.length !== size || await Deno.realPath(real).catch(deny) !== real) deny();
  const { getMimeType } = await import("hono/utils/mime");
  const name = basename(path);
  const type = getMimeType(name) ?? "application/octet-stream";
  return { file: new File([bytes], name, { type }), digest: sha256(bytes) };
}
