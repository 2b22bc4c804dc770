import {
  type JSONRPCMessage,
  ProtocolErrorCode,
  ReadBuffer,
  serializeMessage,
  type Transport,
} from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import type { Buffer } from "node:buffer";
import type { Connection } from "./context.ts";
import type { McpService } from "./server.ts";

export interface Streams {
  input: ReadableStream<Uint8Array>;
  output: WritableStream<Uint8Array>;
}

// How long requests that came before the end of the input may still take. It lets `echo … | teletype-mcp` answer.
const LINGER_MS = 2000;
const NEWLINE = 0x0a;
const BAD_LINE = { code: ProtocolErrorCode.InvalidRequest, message: "A line is too long or is not JSON-RPC in UTF-8" };

/**
 * Drops the byte-order mark that Windows clients write first, and throws on another encoding, whose text must not reach
 * a customer as question marks.
 */
function strictUtf8(): TextDecoder {
  return new TextDecoder("utf-8", { fatal: true });
}

function* cutAfterNewlines(chunk: Uint8Array): Generator<Uint8Array> {
  for (let start = 0; start < chunk.length;) {
    const end = chunk.indexOf(NEWLINE, start) + 1 || chunk.length;
    yield chunk.subarray(start, end);
    start = end;
  }
}

/** Newline-delimited JSON-RPC on Web Streams. */
class StreamTransport implements Transport {
  onclose?: () => void;
  onerror?: (error: Error) => void;
  onmessage?: (message: JSONRPCMessage) => void;
  readonly closed = Promise.withResolvers<void>();
  readonly #reader: ReadableStreamDefaultReader<Uint8Array>;
  readonly #writer: WritableStreamDefaultWriter<Uint8Array>;
  readonly #encoder = new TextEncoder();
  readonly #buffer = new ReadBuffer();
  readonly #unanswered = new Set<unknown>();
  #decoder = strictUtf8();
  #linger: ReturnType<typeof setTimeout> | undefined;
  #open = true;

  constructor({ input, output }: Streams) {
    this.#reader = input.getReader();
    this.#writer = output.getWriter();
  }

  start(): Promise<void> {
    this.#read().catch((error) => this.onerror?.(error)).finally(() => {
      if (this.#unanswered.size === 0) this.close();
      else if (this.#open) this.#linger = setTimeout(() => this.close(), LINGER_MS);
    });
    return Promise.resolve();
  }

  async #read(): Promise<void> {
    for (let chunk = await this.#reader.read(); !chunk.done; chunk = await this.#reader.read()) {
      for (const piece of cutAfterNewlines(chunk.value)) this.#take(piece);
    }
    this.#take(Uint8Array.of(NEWLINE));
  }

  /** Takes a line or a part of one. A bad line is refused, or skipped if it is no JSON, and the next is served. */
  #take(piece: Uint8Array): void {
    try {
      this.#buffer.append(this.#encoder.encode(this.#decoder.decode(piece, { stream: true })) as Buffer);
      const message = this.#buffer.readMessage();
      if (!message) return;
      if ("method" in message && "id" in message) this.#unanswered.add(message.id);
      this.onmessage?.(message);
    } catch {
      this.#buffer.clear();
      this.#decoder = strictUtf8();
      this.send({ jsonrpc: "2.0", error: BAD_LINE }).catch(() => this.close());
    }
  }

  async send(message: JSONRPCMessage): Promise<void> {
    await this.#writer.write(this.#encoder.encode(serializeMessage(message)));
    if (!("method" in message)) this.#unanswered.delete(message.id);
    if (this.#linger !== undefined && this.#unanswered.size === 0) await this.close();
  }

  async close(): Promise<void> {
    if (!this.#open) return;
    this.#open = false;
    clearTimeout(this.#linger);
    this.onclose?.();
    this.closed.resolve();
    await this.#reader.cancel().catch(() => {});
  }
}

/** Serves either protocol era until the input ends. */
export function serveStreams(
  service: McpService,
  connection: Connection,
  streams: Streams,
): { closed: Promise<void>; close(): Promise<void> } {
  const transport = new StreamTransport(streams);
  const onerror = (error: Error): void => connection.observer.log("debug", "stdio_error", { error: error.name });
  const { close } = serveStdio(() => service.createServer(connection), { transport, onerror });
  return { closed: transport.closed.promise, close };
}
