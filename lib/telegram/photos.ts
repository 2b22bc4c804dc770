import { basename, isAbsolute } from "node:path";
import { ExplainedError } from "../i18n/explained_error.ts";
import type { Prose } from "../i18n/prose.ts";
import { imageTypeOf } from "../image_type.ts";
import { quote, shorten } from "../text/quote.ts";
import type { Photo } from "./send.ts";

const MOST_PHOTO_BYTES = 10 * 1024 * 1024;

/** Reads a local image. Any other file is refused, so that a model cannot be talked into sending one out. */
export async function readPhoto(path: string): Promise<Photo> {
  const refuse = (problem: Prose): ExplainedError => {
    const shown = quote(shorten(path, 200));
    return new ExplainedError({
      en: `Nothing was sent: ${shown} ${problem.en}.`,
      ru: `Ничего не отправлено: ${shown} ${problem.ru}.`,
    });
  };
  const unreadable = (): never => {
    throw refuse({ en: "is not a file that can be read", ru: "не удаётся прочитать как файл" });
  };
  if (!isAbsolute(path)) throw refuse({ en: "is not an absolute path", ru: "не является абсолютным путём" });
  const { isFile, size } = await Deno.stat(path).catch(unreadable);
  if (!isFile) unreadable();
  if (size > MOST_PHOTO_BYTES) {
    throw refuse({ en: "is over Telegram's 10 MB for a photo", ru: "больше 10 МБ, допустимых для фото в Telegram" });
  }
  const bytes = await Deno.readFile(path).catch(unreadable);
  if (!imageTypeOf(bytes)) {
    throw refuse({
      en: "is not a PNG, JPEG, GIF or WebP image",
      ru: "не является изображением PNG, JPEG, GIF или WebP",
    });
  }
  return { name: basename(path), bytes };
}
