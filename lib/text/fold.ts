import { stripInvisible } from "./invisible.ts";

/** The form in which texts are compared: letter case, ё and е, spacing and invisible characters make no difference. */
export function fold(text: string): string {
  return stripInvisible(text).normalize("NFC").toLowerCase().replaceAll("ё", "е").replace(/\s+/g, " ").trim();
}
