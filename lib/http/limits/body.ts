import { Refusal } from "../refusal.ts";

const MAX_BODY_BYTES = 1024 * 1024;
const MAX_STRING_LENGTH = 512 * 1024;
const MAX_DEPTH = 32;
/** A batch runs on one request slot, so this bounds how far it can outrun the concurrency limits. */
const MAX_BATCH_LENGTH = 16;

// Text in another encoding must not reach a customer as question marks.
const utf8 = new TextDecoder("utf-8", { fatal: true });

/** The request's JSON, within every limit. An empty body gives `undefined`. */
export async function readJson(request: Request): Promise<unknown> {
  const bytes = await readBytes(request);
  if (bytes.byteLength === 0) return undefined;
  const body = parse(bytes);
  if (Array.isArray(body) && body.length > MAX_BATCH_LENGTH) {
    throw new Refusal("batch_too_large", { detail: MAX_BATCH_LENGTH });
  }
  checkShape(body, 1);
  return body;
}

async function readBytes(request: Request): Promise<ArrayBuffer> {
  const declared = request.headers.get("content-length");
  checkSize(Number(declared));
  // The HTTP layer reads no more than was declared, and reading in one go is several times cheaper than a stream.
  const bytes = await (declared ? request.arrayBuffer() : readChunks(request));
  checkSize(bytes.byteLength);
  return bytes;
}

async function readChunks(request: Request): Promise<ArrayBuffer> {
  const chunks: BlobPart[] = [];
  let size = 0;
  if (request.body) {
    for await (const chunk of request.body) {
      checkSize(size += chunk.byteLength);
      chunks.push(chunk);
    }
  }
  return await new Blob(chunks).arrayBuffer();
}

function checkSize(bytes: number): void {
  if (bytes > MAX_BODY_BYTES) throw new Refusal("payload_too_large", { detail: MAX_BODY_BYTES });
}

function parse(bytes: ArrayBuffer): unknown {
  try {
    return JSON.parse(utf8.decode(bytes));
  } catch {
    throw new Refusal("invalid_json");
  }
}

function checkShape(value: unknown, depth: number): void {
  if (typeof value === "string" && value.length > MAX_STRING_LENGTH) {
    throw new Refusal("string_too_long", { detail: MAX_STRING_LENGTH });
  }
  if (typeof value !== "object" || value === null) return;
  if (depth > MAX_DEPTH) throw new Refusal("json_too_deep", { detail: MAX_DEPTH });
  for (const child of Object.values(value)) checkShape(child, depth + 1);
}
