import { causeOf } from "../i18n/explained_error.ts";
import { type Prose, sentences } from "../i18n/prose.ts";
import { imageTypeOf } from "../image_type.ts";
import { quote } from "../text/quote.ts";
import type { Desk } from "./desk.ts";
import type { Question, Reply } from "./ledger.ts";

// Model providers refuse a larger image, and with it the rest of the conversation.
const MOST_IMAGE_BYTES = 3_750_000;

type Image = { data: string; mimeType: string };

export interface Answer {
  /** The pressed button's value, or what the person wrote. Empty if they wrote nothing. */
  text: string;
  images: Image[];
  /** What the person sent that is not passed on, and why. */
  omissions: Prose[];
}

export function answerText({ chosen, choices, replies }: Question): string {
  return chosen === undefined ? replies.flatMap(({ text }) => text ?? []).join("\n") : choices[chosen].value;
}

/** Reads an answered question, and downloads its images. */
export async function readAnswer(desk: Desk, question: Question, signal: AbortSignal): Promise<Answer> {
  const { includeImages, maxImages } = desk.options.config;
  const files = question.replies.flatMap(({ file }) => file ?? []);
  const pictures = files.filter(({ type }) => type.startsWith("image/"));
  const wanted = includeImages ? pictures.slice(0, maxImages) : [];
  const loaded = await Promise.all(wanted.map((file) => loadImage(desk, file, signal)));
  const omissions = [
    ...files.filter((file) => !pictures.includes(file)).map(unsupported),
    ...loaded.filter((item) => "en" in item),
  ];
  const left = pictures.length - wanted.length;
  if (left > 0) {
    const setting = includeImages ? "TELEGRAM_MAX_IMAGES" : "TELEGRAM_INCLUDE_IMAGES";
    omissions.push({
      en: `Images left out because of ${setting}: ${left}.`,
      ru: `Пропущено изображений из-за ${setting}: ${left}.`,
    });
  }
  return { text: answerText(question), images: loaded.filter((item) => "data" in item), omissions };
}

type File = NonNullable<Reply["file"]>;

function unsupported({ name = "", type }: File): Prose {
  return {
    en: `The file ${quote(name)} of type ${quote(type)} is not supported.`,
    ru: `Файл ${quote(name)} типа ${quote(type)} не поддерживается.`,
  };
}

async function loadImage(desk: Desk, file: File, signal: AbortSignal): Promise<Image | Prose> {
  if ((file.size ?? 0) > MOST_IMAGE_BYTES) {
    return {
      en: "An image is too large to show. Ask for it as a photo, not as a file.",
      ru: "Одно из изображений слишком велико. Попросите прислать его как фото, а не файлом.",
    };
  }
  try {
    const bytes = await desk.bot.download(file.id, signal);
    const mimeType = imageTypeOf(bytes);
    return mimeType ? { data: bytes.toBase64(), mimeType } : unsupported(file);
  } catch (error) {
    const failed = {
      en: "An image could not be downloaded; get_last_feedback_response tries again.",
      ru: "Не удалось скачать изображение; get_last_feedback_response повторит попытку.",
    };
    return sentences(failed, causeOf(error));
  }
}
