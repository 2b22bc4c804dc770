import { TeletypeError } from "./errors.ts";
import type { Raw } from "./model.ts";

/** PHP's bracket notation: `a[]=1&b[key]=2&c[0][key]=3`. Undefined is left out; null is an empty value. */
export function encodeForm(fields: Raw): URLSearchParams {
  const form = new URLSearchParams();
  for (const [name, value] of Object.entries(fields)) append(form, name, value);
  return form;
}

function append(form: URLSearchParams, name: string, value: unknown): void {
  if (value === undefined) return;
  if (Array.isArray(value)) {
    const indexed = value.some((item) => typeof item === "object" && item !== null);
    value.forEach((item, index) => append(form, `${name}[${indexed ? index : ""}]`, item));
  } else if (typeof value === "object" && value !== null) {
    for (const [key, item] of Object.entries(value)) append(form, `${name}[${checkFieldName(key)}]`, item);
  } else {
    form.append(name, String(typeof value === "boolean" ? Number(value) : value ?? ""));
  }
}

/** A bracket in a nested key would address another field. A write's plan calls this to refuse before it starts. */
export function checkFieldName(key: string): string {
  if (key.trim() === "" || /[[\]]/.test(key) || key.includes("\0")) throw new TeletypeError("bad_key", { said: key });
  return key;
}

export function encodeBody(fields: Raw, file?: File): URLSearchParams | FormData | undefined {
  const form = encodeForm(fields);
  if (!file) return form.size > 0 ? form : undefined;
  const multipart = new FormData();
  for (const [name, value] of form) multipart.append(name, value);
  multipart.append("file", file);
  return multipart;
}

export function isLink(input: string): boolean {
  return /:\/\/|appealId=/.test(input);
}

/** An empty id would drop a filter, and dots would climb out of the endpoint's path. */
export function checkId(id: string): string {
  if (isLink(id)) throw new TeletypeError("link_as_id");
  if (/^\s*\.{0,2}\s*$/.test(id.slice(0, 256)) || id.length > 256 || !id.isWellFormed()) {
    throw new TeletypeError("bad_id", { said: id });
  }
  return id;
}
