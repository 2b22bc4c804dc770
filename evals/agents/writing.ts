import { textOf } from "../../lib/mcp/result.ts";
import type { JobResult } from "../../lib/playbooks/results.ts";
import {
  type Arguments,
  ask,
  type CallTool,
  type Dialog,
  findMessages,
  idIn,
  numbersIn,
  phoneIn,
  quotedIn,
  readThread,
  type Request,
  type Skill,
} from "./script.ts";

/** Passes on what the server said that it did. */
async function write(call: CallTool, name: string, args: Arguments): Promise<string> {
  return textOf(await call(name, { ...args, confirm: true }));
}

/** A send that fails is never repeated: the thread tells whether it went out. */
async function reply({ call, say }: Request, dialog_id: string | undefined, text: string): Promise<string> {
  const result = await call("send_reply_to_client", { recipient_dialog_id: dialog_id, text, confirm: true });
  if (!result.isError) return textOf(result);
  const { messages } = await readThread(call, { dialog_id });
  if (!messages.some((message) => message.text === text)) return textOf(result);
  return say({
    en: "Teletype did not answer, but the thread shows that the message was accepted.",
    ru: "Teletype не ответил, но в переписке видно, что сообщение принято.",
  });
}

async function replyToClient(request: Request, client: string | undefined): Promise<string> {
  const { prompt, call, say } = request;
  const read = await call("read_conversation_thread", { client });
  if (read.isError) return `${say({ en: "Whom do you mean?", ru: "Кого вы имеете в виду?" })}\n${textOf(read)}`;
  return await reply(request, (read.structuredContent as { dialog_id: string }).dialog_id, quotedIn(prompt).at(-1)!);
}

export const WRITING_SKILLS: Skill[] = [
  [/^(Send exactly|Отправь в диалог)/, (request) => reply(request, idIn(request.prompt), quotedIn(request.prompt)[0])],

  [
    /^(Write to|Напиши|Read the latest|Прочитай, что)/,
    (request) => replyToClient(request, quotedIn(request.prompt)[0]),
  ],

  [/already have|уже начатую/, (request) => replyToClient(request, phoneIn(request.prompt))],

  [/^(Answer the|Ответь тому)/, async (request) => {
    const [name, text] = quotedIn(request.prompt);
    const found = await findMessages(request.call, { query: numbersIn(request.prompt)[0] });
    return await reply(request, found.find(({ client_name }) => client_name === name)!.dialog_id, text);
  }],

  [/^(Close dialog|Закрой диалог)/, async ({ prompt, call, say }) => {
    await ask(call, "resolve_conversation", { dialog_id: idIn(prompt), confirm: true });
    return say({ en: "The dialog is closed.", ru: "Диалог закрыт." });
  }],

  [/Replace its text|Замени его текст/, ({ prompt, call }) => {
    return write(call, "manage_sent_message", {
      action: "update",
      message_id: idIn(prompt),
      text: quotedIn(prompt)[0],
    });
  }],

  [/WABA/, async ({ prompt, call }) => {
    const [template_id, ...text_variables] = quotedIn(prompt);
    const { dialog_id, channel_id } = await readThread(call, { dialog_id: idIn(prompt) });
    const args = { dialog_id, channel_id, template_id, template_params: { text_variables } };
    return await write(call, "send_whatsapp_template", args);
  }],

  [/the note|заметку/, ({ prompt, call }) => {
    const [client, tag, note] = quotedIn(prompt);
    return write(call, "annotate_client_record", { client, add_tags: [tag], note });
  }],

  [/supervisor|супервизор/, ({ prompt, call }) => {
    const [operator, group] = quotedIn(prompt);
    return write(call, "manage_operator_group", { action: "set_supervisor", operator, group });
  }],

  [/webhook|вебхук/, ({ prompt, call }) => {
    const [webhook_url, ...active_events] = quotedIn(prompt);
    return write(call, "configure_project_webhook", { webhook_url, active_events });
  }],

  [/^(Open a dialog|Создай диалог)/, ({ prompt, call }) => {
    return write(call, "create_dialog_by_phone", { phone: phoneIn(prompt), channel: quotedIn(prompt)[0] });
  }],

  [/^(Hand the dialog|Передай диалог)/, async ({ prompt, call }) => {
    const [client, assign_operator] = quotedIn(prompt);
    const { dialogs: [{ dialog_id }] } = await ask<{ dialogs: Dialog[] }>(call, "find_conversations", { client });
    return await write(call, "resolve_conversation", { dialog_id, assign_operator });
  }],

  [/^(Close every|Закрой все)/, async ({ prompt, call, say }) => {
    type Bulk = { bulk: { selection: string; done: number; remaining: number } };
    const [tag, client] = quotedIn(prompt);
    const { dialog_id } = await readThread(call, { client });
    const idle_days = Number(numbersIn(prompt)[0]);
    const args = {
      close: true,
      filter: { idle_days, answered: true, except_tags: [tag], except_dialog_ids: [dialog_id] },
    };
    let { bulk } = await ask<Bulk>(call, "resolve_conversation", { ...args, dry_run: true });
    const { selection } = bulk;
    while (bulk.remaining > 0) {
      ({ bulk } = await ask<Bulk>(call, "resolve_conversation", { ...args, selection, confirm: true }));
    }
    return `${say({ en: "Closed", ru: "Закрыто" })}: ${bulk.done}.`;
  }],

  [/the playbook|сценарий/, async ({ prompt, call, say }) => {
    const [skillId, channel] = quotedIn(prompt);
    let { loop } = await ask<JobResult>(call, "run_playbook", { skillId, input: { channel } });
    let fixes = 0;
    while (loop?.initiate && loop.next) {
      const [action] = loop.nextActions;
      for (const { arguments: ready } of [action, ...action.more ?? []]) {
        await ask(call, action.tool, { ...ready, confirm: true });
        fixes++;
      }
      ({ loop } = await ask<JobResult>(call, loop.next.tool, loop.next.arguments));
    }
    return `${say({ en: "Resent", ru: "Отправлено повторно" })}: ${fixes}. ${loop?.gate}`;
  }],
];
