import { byId } from "../projects/lookup.ts";
import type { FakeAttachment, FakeProject } from "../projects/types.ts";

export const FILES_PATH = "/files";

export function fileUrl(origin: string, { id, name }: FakeAttachment): string {
  return `${origin}${FILES_PATH}/${id}/${encodeURIComponent(name.toWellFormed())}`;
}

/** Like a real file host, it asks for no token. */
export function serveFile(projects: readonly FakeProject[], id: string): Response {
  for (const project of projects) {
    const file = byId(project.files, id);
    if (!file) continue;
    const headers = { "Content-Type": file.contentType, "Content-Length": `${file.bytes.length}` };
    return new Response(file.bytes, { headers });
  }
  return new Response("Not Found", { status: 404 });
}
