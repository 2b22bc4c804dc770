import { type Clock, SECOND, systemClock } from "../../lib/clock.ts";
import type { Fetch } from "../../lib/fetch.ts";
import { type BotMessage, type Button, Chat, type World } from "./chat.ts";
import { visibleText } from "./entities.ts";
import { badRequest, Refusal } from "./refusal.ts";
import { type PollRequest, UpdateQueue } from "./updates.ts";

export { badRequest, Refusal, tooManyRequests } from "./refusal.ts";

const TOKEN = "4815162342:fake-token-of-a-bot-that-does-not-exist";
const CHAT_ID = 5550001;
const MOST_PHOTO_BYTES = 10 * 1024 * 1024;
const MOST_DOWNLOAD_BYTES = 20 * 1024 * 1024;
const PRESS_ANSWERABLE_MS = 15 * SECOND;
const WEBHOOK_ACTIVE =
  "Conflict: can't use getUpdates method while webhook is active; use deleteWebhook to delete the webhook first";

interface Payload extends PollRequest {
  chat_id?: number | string;
  message_id?: number;
  text?: string;
  parse_mode?: string;
  reply_markup?: { inline_keyboard?: Button[][]; force_reply?: boolean };
  reply_parameters?: { message_id: number; allow_sending_without_reply?: boolean };
  disable_notification?: boolean;
  callback_query_id?: string;
  file_id?: string;
  photo?: Uint8Array;
}

/** The part of the Bot API that this server uses, with Telegram's limits and errors, and a person to talk to. */
export class FakeTelegram {
  /** Points a server at this bot. The root is reserved and resolves nowhere: pass `fetch` along, or serve it. */
  readonly env = {
    TELEGRAM_BOT_TOKEN: TOKEN,
    TELEGRAM_CHAT_ID: String(CHAT_ID),
    TELEGRAM_API_ROOT: "https://telegram.invalid",
  };
  /** The chat of `env`. */
  readonly chat: Chat;
  readonly updates: UpdateQueue;
  /** The name of every method that was called. */
  readonly calls: string[] = [];
  /** The text of each answer to a press. */
  readonly toasts: string[] = [];
  readonly #world: World;
  readonly #chats = new Map<number, Chat>();
  readonly #faults: { method: string; error: Error }[] = [];
  #webhookUrl = "";

  constructor(clock: Clock = systemClock) {
    let lastId = 100;
    this.updates = new UpdateQueue(clock);
    this.#world = { clock, updates: this.updates, files: new Map(), presses: new Map(), nextId: () => ++lastId };
    this.chat = this.addChat(CHAT_ID);
  }

  get webhookUrl(): string {
    return this.#webhookUrl;
  }

  set webhookUrl(url: string) {
    this.#webhookUrl = url;
    if (url) this.updates.interrupt(new Refusal(409, WEBHOOK_ACTIVE));
  }

  addChat(id: number): Chat {
    const chat = new Chat(id, this.#world);
    this.#chats.set(id, chat);
    return chat;
  }

  /** Fails the next call of a method, or of `download`. A `Refusal` is answered; any other error is a network's. */
  failNext(method: string, error: Error): void {
    this.#faults.push({ method, error });
  }

  readonly fetch: Fetch = async (request) => {
    const [, isDownload, token, name] = /^(\/file)?\/bot([^/]*)\/(.*)$/.exec(new URL(request.url).pathname) ?? [];
    const method = isDownload ? "download" : name;
    try {
      if (token !== TOKEN) throw new Refusal(401, "Unauthorized");
      this.calls.push(method);
      const fault = this.#faults.findIndex((fault) => fault.method === method);
      if (fault >= 0) throw this.#faults.splice(fault, 1)[0].error;
      if (isDownload) return new Response(new Uint8Array(this.#file(name)));
      return Response.json({ ok: true, result: await this.#call(method, await readPayload(request), request.signal) });
    } catch (error) {
      if (error instanceof Refusal) return error.toResponse();
      throw error;
    }
  };

  #call(method: string, payload: Payload, signal: AbortSignal): unknown {
    switch (method) {
      case "getMe":
        return { id: parseInt(TOKEN), is_bot: true, first_name: "Support", username: "example_support_bot" };
      case "getChat":
        return this.#chatOf(payload).describe();
      case "getWebhookInfo":
        return { url: this.#webhookUrl, has_custom_certificate: false, pending_update_count: this.updates.unconfirmed };
      case "deleteWebhook":
        this.#webhookUrl = "";
        return true;
      case "getUpdates":
        if (this.#webhookUrl) throw new Refusal(409, WEBHOOK_ACTIVE);
        return this.updates.poll(payload, signal);
      case "sendMessage":
        return this.#post(payload, visibleText(payload.text ?? "", payload.parse_mode));
      case "sendPhoto":
        checkPhoto(payload.photo?.length ?? 0);
        return this.#post(payload, "");
      case "editMessageReplyMarkup":
        return this.#editButtons(payload);
      case "answerCallbackQuery":
        return this.#answerPress(payload);
      case "getFile":
        if (this.#file(payload.file_id).length > MOST_DOWNLOAD_BYTES) throw badRequest("file is too big");
        return { file_id: payload.file_id, file_path: payload.file_id };
      default:
        throw new Refusal(404, "Not Found: method not found");
    }
  }

  #chatOf({ chat_id }: Payload): Chat {
    const chat = this.#chats.get(Number(chat_id));
    if (!chat) throw badRequest("chat not found");
    return chat;
  }

  #file(id = ""): Uint8Array {
    const bytes = this.#world.files.get(id);
    if (!bytes) throw badRequest("invalid file_id");
    return bytes;
  }

  #post(payload: Payload, text: string): object {
    const chat = this.#chatOf(payload);
    if (chat.blocked) throw new Refusal(403, "Forbidden: bot was blocked by the user");
    const { message_id: replyTo, allow_sending_without_reply: mayBeGone } = payload.reply_parameters ?? {};
    if (replyTo && !mayBeGone && !chat.written.has(replyTo)) throw badRequest("message to be replied not found");
    const buttons = buttonsOf(payload);
    const message: BotMessage = {
      id: this.#world.nextId(),
      text,
      raw: payload.text ?? "",
      parseMode: payload.parse_mode,
      buttons,
      forceReply: buttons.length === 0 && payload.reply_markup?.force_reply === true,
      silent: payload.disable_notification === true,
      replyTo,
      photo: payload.photo,
    };
    chat.messages.push(message);
    chat.onMessage(message);
    return { ...chat.envelope(message.id), text };
  }

  #editButtons(payload: Payload): object {
    const chat = this.#chatOf(payload);
    const message = chat.messages.find(({ id }) => id === payload.message_id);
    if (!message) throw badRequest("message to edit not found");
    const buttons = buttonsOf(payload);
    if (JSON.stringify(buttons) === JSON.stringify(message.buttons)) {
      throw badRequest("message is not modified: the new reply markup is the same as the current one");
    }
    message.buttons = buttons;
    return chat.envelope(message.id);
  }

  #answerPress({ callback_query_id: id = "", text = "" }: Payload): true {
    const pressedAt = this.#world.presses.get(id) ?? -Infinity;
    if (this.#world.clock.now() - pressedAt > PRESS_ANSWERABLE_MS) {
      throw badRequest("query is too old and response timeout expired or query ID is invalid");
    }
    if ([...text].length > 200) throw badRequest("message is too long");
    this.#world.presses.delete(id);
    this.toasts.push(text);
    return true;
  }
}

function buttonsOf({ reply_markup }: Payload): Button[][] {
  const buttons = reply_markup?.inline_keyboard ?? [];
  if (buttons.flat().length > 100) throw badRequest("reply markup is too long");
  for (const button of buttons.flat()) {
    const bytes = new TextEncoder().encode(button.callback_data).length;
    if (bytes < 1 || bytes > 64) throw badRequest("BUTTON_DATA_INVALID");
  }
  return buttons;
}

function checkPhoto(bytes: number): void {
  if (bytes === 0) throw badRequest("file must be non-empty");
  if (bytes <= MOST_PHOTO_BYTES) return;
  throw badRequest(`file of size ${bytes} bytes is too big for a photo; the maximum size is ${MOST_PHOTO_BYTES} bytes`);
}

async function readPayload(request: Request): Promise<Payload> {
  if (!request.headers.get("content-type")?.startsWith("multipart/")) return await request.json();
  const form = await request.formData();
  const photo = form.get(String(form.get("photo")).replace("attach://", ""));
  return { chat_id: String(form.get("chat_id")), photo: photo instanceof File ? await photo.bytes() : undefined };
}
