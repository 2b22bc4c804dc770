import { fold } from "../../text/fold.ts";
import { quote, shorten } from "../../text/quote.ts";
import { refusal } from "./refusal.ts";

const PLACEHOLDER = /\{\{([^{}]+)\}\}/g;

/** The names of a text's `{{placeholders}}`, each once. */
export function placeholdersIn(text: string): string[] {
  return [...new Set(Array.from(text.matchAll(PLACEHOLDER), ([, name]) => name.trim()))];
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
