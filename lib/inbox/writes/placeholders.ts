import { fold } from "../../text/fold.ts";
import { quote, shorten } from "../../text/quote.ts";
import { refusal } from "./refusal.ts";

const PLACEHOLDER = /\{\{([^{}]+)\}\}/g;

/** The names of a text's `{{placeholders}}`, each once. */
export function placeholdersIn(text: string): string[] {
  return [...new Set(Array.from(text.matchAll(PLACEHOLDER), ([, name]) => name.trim()))];
}

/** The template's placeholders that are left in `text`, if that is the template with some or none of them filled. */
export function leftOf(template: string, text: string): string[] {
  const wording = template.split(PLACEHOLDER).filter((_, place) => place % 2 === 0).map(fold);
  const [folded, own] = [fold(text), placeholdersIn(template)];
  return wording.every((part) => folded.includes(part))
    ? placeholdersIn(text).filter((name) => own.includes(name))
    : [];
}

/** A value goes in as it is. A blank one fills nothing, and nor does one that is itself a placeholder. */
export function fillPlaceholders(template: string, variables: Readonly<Record<string, string>>): string {
  const exact = new Map(Object.entries(variables));
  const folded = new Map([...exact].map(([name, value]) => [fold(name), value]));
  const filled = template.replace(PLACEHOLDER, (slot, name: string) => {
    const value = exact.get(name.trim()) ?? folded.get(fold(name));
    return value?.trim() ? value : slot;
  });
  refuseUnfilled(placeholdersIn(filled), "template_variables");
  return filled;
}

export function refuseUnfilled(placeholders: readonly string[], parameter: string): void {
  if (placeholders.length === 0) return;
  const names = shorten(placeholders.map(quote).join(", "), 300);
  throw refusal(
    { en: `the template has unfilled placeholders: ${names}.`, ru: `в шаблоне не заполнены поля: ${names}.` },
    { en: `Give each a value in ${parameter}.`, ru: `Задайте каждому значение в ${parameter}.` },
  );
}
