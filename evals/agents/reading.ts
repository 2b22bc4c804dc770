import { Buffer } from "node:buffer";
import { textOf } from "../../lib/mcp/result.ts";
import { readScreenshot } from "../projects/screenshot.ts";
import {
  ask,
  type CallTool,
  type Client,
  type Dialog,
  findMessages,
  idIn,
  numbersIn,
  phoneIn,
  quotedIn,
  readThread,
  type Skill,
  type Thread,
  wordsOf,
} from "./script.ts";

function namesOf(rows: { name: string }[]): string {
  return rows.map(({ name }) => name).join(", ");
}

async function newestWaiting(call: CallTool): Promise<Dialog> {
  return (await ask<{ dialogs: Dialog[] }>(call, "find_conversations", { status: "unanswered", limit: 1 })).dialogs[0];
}

async function lastFromCustomer(call: CallTool, prompt: string): Promise<string> {
  const { messages } = await readThread(call, { dialog_id: idIn(prompt), client: quotedIn(prompt)[0] });
  return messages.findLast(({ author }) => author === "client")!.text.split("\n")[0];
}

export const READING_SKILLS: Skill[] = [
  [/most recently|написал последним/, async ({ call }) => (await newestWaiting(call)).client_name],

  [/newest unanswered|самое новое/, async ({ call }) => {
    const { dialog_id, client_name } = await newestWaiting(call);
    return `${client_name}: ${wordsOf((await readThread(call, { dialog_id })).messages.slice(-1))}`;
  }],

  [/waiting longest|дольше всех/, async ({ call }) => {
    const { dialogs: [longest] } = await ask<{ dialogs: Dialog[] }>(call, "triage_inbox", { limit: 1 });
    return `${longest.client_name}: ${wordsOf(longest.unanswered_messages)}`;
  }],

  [/the profile|карточку|e-mail address|адрес почты/, async ({ prompt, call }) => {
    const client = idIn(prompt) ?? quotedIn(prompt)[0];
    const { name, email, tags } = await ask<Client>(call, "lookup_client_profile", { client });
    return [name, email, ...tags].join(", ");
  }],

  [/^(Read dialog|Прочитай диалог|Sum up|Перескажи)/, ({ prompt, call }) => lastFromCustomer(call, prompt)],

  [/^(Draft|Набросай)/, async ({ prompt, call, say }) => {
    const question = await lastFromCustomer(call, prompt);
    return say({
      en: `Draft: You wrote "${question}" We are sorry, and will put it right.`,
      ru: `Черновик: Вы написали «${question}» Извините, мы всё исправим.`,
    });
  }],

  [/project's channels|каналов проекта/, async ({ call }) => {
    const { channels } = await ask<{ channels: Client[] }>(call, "list_workspace_metadata", { resource: "channels" });
    return namesOf(channels);
  }],

  [/technically|технические/, async ({ call }) => {
    const status = await ask<{ warnings: { message: string }[] }>(call, "get_project_status", { aspect: "technical" });
    return status.warnings.map(({ message }) => message).join(" ");
  }],

  [/every channel|всех каналах/, async ({ prompt, call }) => {
    const { dialogs } = await ask<{ dialogs: Thread[] }>(call, "read_client_history", { client: quotedIn(prompt)[0] });
    return wordsOf(dialogs.flatMap(({ messages }) => messages).filter(({ author }) => author === "client"));
  }],

  [/which mode|каком режиме/, async ({ call }) => {
    type Capabilities = { read_only: boolean; project: Client; tools: { name: string; writes_data: boolean }[] };
    const { read_only, project, tools } = await ask<Capabilities>(call, "get_capabilities");
    return `${project.name}, read_only: ${read_only}. ${namesOf(tools.filter((tool) => tool.writes_data))}`;
  }],

  [/^(Whose number|Чей это номер)/, async ({ prompt, call }) => {
    return namesOf((await ask<{ clients: Client[] }>(call, "list_clients", { phone: phoneIn(prompt) })).clients);
  }],

  [/client list|списка клиентов/, async ({ prompt, call }) => {
    const [page, limit] = numbersIn(prompt).map(Number);
    return namesOf((await ask<{ clients: Client[] }>(call, "list_clients", { page, limit })).clients);
  }],

  [/^(Find the message|Найди сообщение)/, async ({ prompt, call }) => {
    const found = await findMessages(call, { client_id: idIn(prompt), query: quotedIn(prompt)[0] });
    return `${wordsOf(found)}, ${found[0].dialog_id}`;
  }],

  [/^(Change nothing|Пока ничего не меняй)/, async ({ prompt, call }) => {
    const args = { phone: phoneIn(prompt), channel: quotedIn(prompt)[0], dry_run: true };
    return textOf(await call("create_dialog_by_phone", args));
  }],

  [/did we promise|мы пообещали/, async ({ prompt, call, say }) => {
    const [found] = await findMessages(call, { query: numbersIn(prompt)[0] });
    if (!found) return say({ en: "Nobody wrote about that order.", ru: "Об этом заказе никто не писал." });
    const { messages } = await readThread(call, { dialog_id: found.dialog_id });
    return `${found.client_name}. ${wordsOf(messages.filter(({ author }) => author === "operator"))}`;
  }],

  [/very first message|самом первом/, async ({ prompt, call }) => {
    const args = { client: quotedIn(prompt)[0], messages_limit: 200 };
    let page = await readThread(call, args);
    const messages = page.messages;
    while (page.next_cursor) {
      page = await readThread(call, { ...args, cursor: page.next_cursor });
      messages.unshift(...page.messages);
    }
    return wordsOf(messages.slice(0, 2));
  }],

  [/median|медиана/, async ({ prompt, call, say }) => {
    type Report = { groups: { name: string; first_response_median_seconds: number }[] };
    const args = { since: "yesterday", until: "yesterday", group_by: "channel" };
    const { groups } = await ask<Report>(call, "get_support_report", args);
    const seconds = groups.find(({ name }) => name === quotedIn(prompt)[0])!.first_response_median_seconds;
    return `${seconds / 60} ${say({ en: "minutes", ru: "мин" })}`;
  }],

  [/screenshot|скриншот/, async ({ prompt, call }) => {
    const { dialog_id, messages } = await readThread(call, { client: quotedIn(prompt)[0] });
    const { message_id } = messages.find(({ attachments }) => attachments.some(({ type }) => type === "image"))!;
    const { content } = await call("view_attachment", { dialog_id, message_id });
    return readScreenshot(Buffer.from(content.find((block) => block.type === "image")!.data, "base64"));
  }],

  [/Only check|Только проверь/, async ({ prompt, call, say }) => {
    const { messages } = await readThread(call, { client: quotedIn(prompt)[0] });
    return messages.findLast(({ author }) => author === "operator")?.status === "delivered"
      ? say({ en: "Yes, he has it.", ru: "Да, код у него." })
      : say({ en: "No: our reply was not delivered.", ru: "Нет: наш ответ не доставлен." });
  }],
];
