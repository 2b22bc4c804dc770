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

/** Newline-delimited JSON-RPC on Web Streams. */
class StreamTransport implements Transport {
  onclose?: () => void;
  onerror?: (error: Error) => void;
  onmessage?: (message: JSONRPCMessage) => void;
  readonly closed = Promise.withResolvers<void>();
  readonly #reader: ReadableStreamDefaultReader<Uint8Array>;
  readonly #writer: WritableStreamDefaultWriter<Uint8Array>;
  readonly #encoder = new TextEncoder();
  readonly #unanswered = new Set<unknown>();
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
    const buffer = new ReadBuffer();
    // Decoding drops the byte-order mark that Windows clients write, which would spoil the first line.
    const decoder = new TextDecoder();
    for (let chunk = await this.#reader.read(); !chunk.done; chunk = await this.#reader.read()) {
      this.#take(buffer, decoder.decode(chunk.value, { stream: true }));
    }
    this.#take(buffer, `${decoder.decode()}\n`);
  }

  /** A line that is too long or is JSON but no JSON-RPC is refused, any other noise is skipped, and the rest is served. */
  #take(buffer: ReadBuffer, text: string): void {
    for (let pending: Uint8Array | undefined = this.#encoder.encode(text);;) {
      try {
        const bytes = pending;
        pending = undefined;
        if (bytes) buffer.append(bytes as Buffer);
        const message = buffer.readMessage();
        if (!message) return;
        if ("method" in message && "id" in message) this.#unanswered.add(message.id);
        this.onmessage?.(message);
      } catch {
        const error = { code: ProtocolErrorCode.InvalidRequest, message: "A line is too long or is not JSON-RPC" };
        this.send({ jsonrpc: "2.0", error }).catch(() => this.close());
      }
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
