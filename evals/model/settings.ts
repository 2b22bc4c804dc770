import { SECOND } from "../../lib/clock.ts";
import { readLocale } from "../../lib/config/mod.ts";
import { badSetting, type Environment, Variables, webUrl } from "../../lib/config/variables.ts";
import { ExplainedError } from "../../lib/i18n/explained_error.ts";
import type { Locale } from "../../lib/i18n/prose.ts";
import type { Case } from "../cases/case.ts";
import { caseNamed, type Split, SPLITS } from "../cases/mod.ts";
import type { Prices } from "../run.ts";

export interface ModelSettings {
  url: string;
  model: string;
  apiKey: string | undefined;
  /** Unset: the model's own. */
  temperature: number | undefined;
  timeoutMs: number;
  locale: Locale;
  threshold: number;
  split: Split;
  cases: readonly Case[];
  resultField: "text" | "structured";
  maxTurns: number;
  prices: Prices | undefined;
}

function required(variables: Variables, name: string): string {
  const value = variables.text(name);
  if (value !== undefined) return value;
  throw new ExplainedError({ en: `${name} is not set.`, ru: `Не задана переменная ${name}.` }, {
    hint: {
      en: "Set EVAL_MODEL_BASE_URL and EVAL_MODEL_NAME in the environment or in a file named .env.eval.",
      ru: "Задайте EVAL_MODEL_BASE_URL и EVAL_MODEL_NAME в окружении или в файле .env.eval.",
    },
  });
}

function decimal(variables: Variables, name: string, max: number): number | undefined {
  const typed = variables.text(name);
  if (typed === undefined) return undefined;
  const value = Number(typed.replace(",", "."));
  if (value >= 0 && value <= max) return value;
  throw badSetting(name, typed, { en: `Write a number from 0 to ${max}.`, ru: `Укажите число от 0 до ${max}.` });
}

function readPrices(variables: Variables): Prices | undefined {
  const [input, output] = ["EVAL_PRICE_INPUT", "EVAL_PRICE_OUTPUT"].map((name) => decimal(variables, name, 1e9));
  if (input !== undefined) variables.needed("EVAL_PRICE_OUTPUT", "EVAL_PRICE_INPUT");
  if (output !== undefined) variables.needed("EVAL_PRICE_INPUT", "EVAL_PRICE_OUTPUT");
  return input === undefined || output === undefined ? undefined : { input, output };
}

function readApiKey(variables: Variables): string | undefined {
  const key = variables.text("EVAL_MODEL_API_KEY");
  if (key === undefined || /^[!-~]+$/.test(key)) return key;
  throw new ExplainedError({
    en: "EVAL_MODEL_API_KEY holds spaces or other characters that no key has. Set the bare key.",
    ru: "В EVAL_MODEL_API_KEY есть пробелы или другие недопустимые символы. Укажите только сам ключ.",
  });
}

/** `EVAL_CASES`, or else `EVAL_SPLIT`. */
export function readCases(env: Environment): Pick<ModelSettings, "split" | "cases"> {
  const variables = new Variables(env);
  const split = variables.choice("EVAL_SPLIT", Object.keys(SPLITS) as Split[]) ?? "all";
  const named = [...new Set(variables.list("EVAL_CASES").map(caseNamed))];
  return { split, cases: named.length > 0 ? named : SPLITS[split] };
}

export function readModelSettings(env: Environment): ModelSettings {
  const variables = new Variables(env);
  const base = webUrl("EVAL_MODEL_BASE_URL", required(variables, "EVAL_MODEL_BASE_URL"), { path: true });
  const ownTemperature = variables.text("EVAL_TEMPERATURE")?.toLowerCase() === "default";
  return {
    url: `${base.href.replace(/(\/chat\/completions)?\/*$/, "")}/chat/completions`,
    model: required(variables, "EVAL_MODEL_NAME"),
    apiKey: readApiKey(variables),
    temperature: ownTemperature ? undefined : decimal(variables, "EVAL_TEMPERATURE", 2) ?? 0,
    timeoutMs: variables.integer("EVAL_TIMEOUT_MS", 120 * SECOND),
    locale: readLocale(env),
    threshold: decimal(variables, "EVAL_THRESHOLD", 1) ?? 0.8,
    ...readCases(env),
    resultField: variables.choice("EVAL_RESULT_FIELD", ["text", "structured"]) ?? "structured",
    maxTurns: variables.integer("EVAL_MAX_TURNS", 12, { max: 200 }),
    prices: readPrices(variables),
  };
}
