import { type Clock, SECOND } from "../../lib/clock.ts";
import type { UpdateQueue } from "./updates.ts";

export interface Button {
  text: string;
  callback_data: string;
}

/** A message of the bot's, as it now looks in the chat. */
export interface BotMessage {
  id: number;
  /** After markup is parsed. Empty for a photo. */
  text: string;
  raw: string;
  parseMode?: string;
  buttons: Button[][];
  forceReply: boolean;
  silent: boolean;
  replyTo?: number;
  photo?: Uint8Array;
}

export interface Sender {
  id: number;
  is_bot?: boolean;
}

export interface Writing {
  text?: string;
  /** With a file, `text` is its caption. */
  photo?: Uint8Array;
  document?: { name: string; type: string; bytes: Uint8Array };
  sticker?: boolean;
  video?: boolean;
  albumId?: string;
  quoting?: { id: number };
  /** Default: the person whose chat this is. */
  from?: Sender;
}

/** What the chats of one bot have in common. */
export interface World {
  clock: Clock;
  updates: UpdateQueue;
  files: Map<string, Uint8Array>;
  /** When each press that is not yet answered was made. */
  presses: Map<string, number>;
  nextId(): number;
}

/** One chat with the bot, and what a person can do in it. A negative id makes it a group. */
export class Chat {
  readonly id: number;
  readonly messages: BotMessage[] = [];
  /** The ids of the person's messages. */
  readonly written = new Set<number>();
  /** The person has blocked the bot. */
  blocked = false;
  /** Called with each new message of the bot's, before the bot hears that it was sent. */
  onMessage: (message: BotMessage) => void = () => {};
  readonly #world: World;

  constructor(id: number, world: World) {
    this.id = id;
    this.#world = world;
  }

  describe(): object {
    return this.id > 0 ? { id: this.id, type: "private", first_name: "Ольга" } : { id: this.id, type: "group" };
  }

  envelope(messageId: number): object {
    return { message_id: messageId, chat: this.describe(), date: Math.floor(this.#world.clock.now() / SECOND) };
  }

  /** Returns the new message's id. */
  write({ text, photo, document, sticker, video, albumId, quoting, from }: Writing): number {
    const id = this.#world.nextId();
    this.written.add(id);
    this.#world.updates.push("message", {
      ...this.envelope(id),
      from: this.#user(from),
      [photo || document || video ? "caption" : "text"]: text,
      photo: photo && [
        { ...this.#file(photo.slice(0, 4)), width: 90, height: 60 },
        { ...this.#file(photo), width: 1280, height: 853 },
      ],
      document: document && { ...this.#file(document.bytes), file_name: document.name, mime_type: document.type },
      sticker: sticker ? this.#file(new Uint8Array(1)) : undefined,
      video: video ? { ...this.#file(new Uint8Array(1)), mime_type: "video/mp4" } : undefined,
      media_group_id: albumId,
      reply_to_message: quoting && this.envelope(quoting.id),
    });
    return id;
  }

  /** Presses the first button whose label holds `label`. */
  press(message: Pick<BotMessage, "id" | "buttons">, label: string, from?: Sender): void {
    const button = message.buttons.flat().find(({ text }) => text.includes(label));
    if (!button) throw new Error(`Message ${message.id} has no button "${label}".`);
    const id = crypto.randomUUID();
    this.#world.presses.set(id, this.#world.clock.now());
    const press = { id, from: this.#user(from), message: this.envelope(message.id), data: button.callback_data };
    this.#world.updates.push("callback_query", press);
  }

  #user(from: Sender = { id: Math.abs(this.id) }): object {
    return { is_bot: false, first_name: "Ольга", ...from };
  }

  #file(bytes: Uint8Array): object {
    const id = `file${this.#world.files.size}`;
    this.#world.files.set(id, bytes);
    return { file_id: id, file_unique_id: id, file_size: bytes.length };
  }
}
