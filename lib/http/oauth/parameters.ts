import { OAuthFailure } from "./failure.ts";

export type Parameters = Readonly<Record<string, string | undefined>>;

/** A query or a form. An empty parameter counts as absent, and a repeated one is refused (RFC 6749, 3.1). */
export function readParameters(encoded: string): Parameters {
  const entries = [...new URLSearchParams(encoded)].filter(([, value]) => value !== "");
  if (new Map(entries).size === entries.length) return Object.fromEntries(entries);
  throw new OAuthFailure("invalid_request", {
    en: "A parameter is given more than once.",
    ru: "Один из параметров указан несколько раз.",
  });
}

export function required(parameters: Parameters, name: string): string {
  const value = parameters[name];
  if (value !== undefined) return value;
  throw new OAuthFailure("invalid_request", {
    en: `The parameter ${name} is missing.`,
    ru: `Не указан параметр ${name}.`,
  });
}

/** RFC 8707. Letter case in the host and a trailing slash make no difference. */
export function checkResource({ resource }: Parameters, ours: string): void {
  if (resource === undefined || URL.parse(resource)?.href.replace(/\/$/, "") === ours) return;
  throw new OAuthFailure("invalid_target", {
    en: `This server grants access only to ${ours}.`,
    ru: `Этот сервер выдаёт доступ только к ${ours}.`,
  });
}
