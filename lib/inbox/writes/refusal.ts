import { ExplainedError } from "../../i18n/explained_error.ts";
import type { Prose } from "../../i18n/prose.ts";

/** A write that stopped before its first step. `reason` begins in lower case. */
export function refusal(reason: Prose, hint?: Prose): ExplainedError {
  return new ExplainedError({ en: `Nothing was changed: ${reason.en}`, ru: `Ничего не изменено: ${reason.ru}` }, {
    hint,
  });
}

/** Refuses the arguments that ask for something which `mode` would not do. A `false` asks for nothing. */
export function refuseIgnored(args: Readonly<Record<string, unknown>>, mode: Prose, hint?: Prose): void {
  const names = Object.keys(args).filter((name) => args[name] !== undefined && args[name] !== false).join(", ");
  if (!names) return;
  throw refusal(
    { en: `${names} would be ignored ${mode.en}.`, ru: `${names} не действует ${mode.ru}.` },
    hint ?? { en: "Leave it out, or make a separate call.", ru: "Уберите лишнее или сделайте отдельный вызов." },
  );
}

export function needed<T>(value: T | undefined, name: string, hint?: Prose): T {
  if (value !== undefined) return value;
  throw refusal({ en: `this call needs ${name}.`, ru: `для этого вызова нужен ${name}.` }, hint);
}

export function noChange(hint: Prose): ExplainedError {
  return refusal({ en: "the call asks for no change.", ru: "в вызове нет ни одного изменения." }, hint);
}
