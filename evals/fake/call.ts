import { byId } from "../projects/lookup.ts";
import type { FakeProject } from "../projects/types.ts";
import type { Wire } from "./wire.ts";

/** What nobody knows about the real API. Each may be changed while the fake runs. */
export interface Behaviour {
  /** Whether `/messages` is one timeline (default), or whole dialogs one after another. */
  messageOrder: "global" | "grouped";
  /** A page past the end repeats the last one. Default: it is empty. */
  lastPageRepeats: boolean;
  /** `/dialogs` ignores `tagIds[]`. Default: all of them must match. */
  ignoresTagIds: boolean;
  /** The status that a sent message starts with, and keeps until a test changes it. Default: delivered. */
  sentStatus: "sending" | "delivered" | "failed";
  /** Who a message sent through the API is credited to. Default: the owner. */
  sentBy: "owner" | "nobody";
  /** Default: the flag stays set. */
  sendClearsUnanswered: boolean;
  /** A text with an attachment becomes two messages. Default: one. */
  splitsAttachments: boolean;
  /** `/channel/send-message` hands an open dialog to the owner, as `/dialog/create` does. Default: it does not. */
  channelSendReassigns: boolean;
  /** Default: 100. */
  maxPageSize: number;
}

export const USUAL_BEHAVIOUR: Behaviour = {
  messageOrder: "global",
  lastPageRepeats: false,
  ignoresTagIds: false,
  sentStatus: "delivered",
  sentBy: "owner",
  sendClearsUnanswered: false,
  splitsAttachments: false,
  channelSendReassigns: false,
  maxPageSize: 100,
};

export interface Upload {
  name: string;
  contentType: string;
  content: Uint8Array<ArrayBuffer>;
}

/** Keys are as sent. One that ends in `[]` holds a list. */
export type Params = Record<string, string | string[]>;

/** One authenticated request, as an endpoint sees it. */
export interface Call {
  project: FakeProject;
  wire: Wire;
  behaviour: Behaviour;
  origin: string;
  now: number;
  /** The last segment of the path, on endpoints that take one. */
  id: string;
  params: Params;
  file?: Upload;
}

/** Keyed by method and path, as in `POST /dialog/close/{id}`. Each returns the envelope's `data`. */
export type Endpoints = Record<string, (call: Call) => unknown>;

export class ApiError extends Error {
  constructor(readonly code: number, message: string) {
    super(message);
  }
}

export function optional({ params }: Call, key: string): string | undefined {
  const value = params[key];
  return typeof value === "string" && value !== "" ? value : undefined;
}

export function required(call: Call, key: string): string {
  const value = optional(call, key);
  if (!value?.trim()) throw new ApiError(400, `Необходимо заполнить «${key}».`);
  return value;
}

export function list({ params }: Call, key: string): string[] {
  return [params[`${key}[]`] ?? []].flat();
}

/** As in PHP, only `0` is false: the word `false` is true. */
export function flag(call: Call, key: string): boolean | undefined {
  const value = optional(call, key);
  return value === undefined ? undefined : value !== "0";
}

export function requiredFlag(call: Call, key: string): boolean {
  return required(call, key) !== "0";
}

export function existing<T>(row: T | undefined): T {
  if (row === undefined) throw new ApiError(404, "Объект не найден.");
  return row;
}

/** The row that the path's id names, or with `key`, the one that this required parameter names. */
export function rowOf<T extends { id: string }>(call: Call, rows: readonly T[], key?: string): T {
  return existing(byId(rows, key ? required(call, key) : call.id));
}

/** Adding an id that is there, or removing one that is not, succeeds and changes nothing. */
export function withId(ids: string[], id: string, isIncluded: boolean): string[] {
  return isIncluded ? [...new Set([...ids, id])] : ids.filter((each) => each !== id);
}

/** A list that need not exist as an array. */
export interface Rows<T> {
  length: number;
  slice(from: number, to: number): T[];
}

function positive(call: Call, key: string, fallback: number): number {
  const value = Math.floor(Number(optional(call, key)));
  return value >= 1 ? value : fallback;
}

export function page<T>(call: Call, rows: Rows<T>, encode: (call: Call, row: T) => unknown): object {
  const pageSize = Math.min(positive(call, "pageSize", 15), call.behaviour.maxPageSize);
  const pages = Math.ceil(rows.length / pageSize);
  const lastPage = call.behaviour.lastPageRepeats ? Math.max(1, pages) : Infinity;
  const currentPage = Math.min(positive(call, "page", 1), lastPage);
  return {
    currentPage,
    totalItems: rows.length,
    totalPages: pages || (call.wire.emptyTotalPages === "one" ? 1 : 0),
    pageSize,
    items: rows.slice((currentPage - 1) * pageSize, currentPage * pageSize).map((row) => encode(call, row)),
  };
}
