import type { Params, Upload } from "./call.ts";

export function paramsOf(entries: Iterable<[string, FormDataEntryValue]>): Params {
  const params = new Map<string, string | string[]>();
  for (const [key, value] of entries) {
    if (typeof value !== "string") continue;
    params.set(key, key.endsWith("[]") ? [...params.get(key) ?? [], value] : value);
  }
  return Object.fromEntries(params);
}

/** The fields and the file of a POST, or nothing if its body is no form. */
export async function readForm(request: Request): Promise<{ params: Params; file?: Upload } | undefined> {
  if (!request.headers.has("Content-Type")) return await request.text() === "" ? { params: {} } : undefined;
  const form = await request.formData().catch(() => undefined);
  if (!form) return undefined;
  const part = form.get("file");
  if (!(part instanceof File)) return { params: paramsOf(form) };
  return { params: paramsOf(form), file: { name: part.name, contentType: part.type, content: await part.bytes() } };
}
