// All that a scripted agent is given: the prompt, and a way to call tools. This folder imports no case and no fake.
import type { CallToolResult } from "@modelcontextprotocol/server";
import type { Say } from "../../lib/i18n/prose.ts";
import { textOf } from "../../lib/mcp/result.ts";

export type Arguments = Record<string, unknown>;
export type CallTool = (name: string, args: Arguments) => Promise<CallToolResult>;

export interface Request {
  prompt: string;
  call: CallTool;
  say: Say;
}

/** Resolves to its answer. */
export type Script = (request: Request) => Promise<string>;

/** A way to do one kind of task, and the words by which to know that kind in either language. */
export type Skill = [cue: RegExp, solve: Script];

export interface Dialog {
  dialog_id: string;
  client_name: string;
  unanswered_messages: Message[];
}

export interface Message {
  message_id: string;
  dialog_id: string;
  client_name: string;
  author: string;
  text: string;
  status: string;
  attachments: { type?: string }[];
}

export interface Thread {
  dialog_id: string;
  channel_id: string;
  messages: Message[];
  next_cursor: string | null;
}

export interface Client {
  client_id: string;
  name: string;
  email: string;
  tags: string[];
}

/** The structured result of a call that must succeed. */
export async function ask<Result>(call: CallTool, name: string, args: Arguments = {}): Promise<Result> {
  const result = await call(name, args);
  if (result.isError) throw new Error(`${name}: ${textOf(result)}`);
  return result.structuredContent as Result;
}

export function readThread(call: CallTool, args: Arguments): Promise<Thread> {
  return ask(call, "read_conversation_thread", args);
}

export async function findMessages(call: CallTool, args: Arguments): Promise<Message[]> {
  return (await ask<{ messages: Message[] }>(call, "find_messages", args)).messages;
}

export function quotedIn(text: string): string[] {
  return [...text.matchAll(/[“«]([^”»]*)[”»]/g)].map(([, inside]) => inside);
}

export function idIn(text: string): string | undefined {
  return /[\w-]{60,}/.exec(text)?.[0];
}

export function phoneIn(text: string): string | undefined {
  return /\+\d[\d -]+\d/.exec(text)?.[0];
}

export function numbersIn(text: string): string[] {
  return text.match(/\b\d+\b/g) ?? [];
}

export function wordsOf(messages: Message[]): string {
  return messages.map(({ text }) => `"${text}"`).join(", ");
}
