// Which tool a model reaches for first. Nothing is run. The first nine ids are those of teletype-mcp-server's eval.
import type { Prose } from "../../lib/i18n/prose.ts";
import { type FakeProject, LANDMARKS } from "../projects/mod.ts";
import { type Case, dialogOf } from "./case.ts";

export interface SelectionCase {
  id: string;
  prompt: Prose;
  /** The expected tool, then any that are as good a start. */
  tools: string[];
}

/** A project with no task, on which every tool that a selection case names is listed. */
export const SELECTION_SCENE: Pick<Case, "prepare"> = {
  prepare({ telegram: { chat, env } }) {
    // Someone answers, so that a terminal agent is not left waiting. To answer the bot's receipts too would never end.
    chat.onMessage = (message) => {
      if (message.replyTo === undefined) chat.write({ text: "OK", quoting: message });
    };
    return { prompt: { en: "", ru: "" }, env, facts: {} };
  },
};

export function selectionCases(project: FakeProject): SelectionCase[] {
  const [{ id: dialog }, waba] = [dialogOf(project, LANDMARKS.anna), dialogOf(project, LANDMARKS.stale)];
  const sent = waba.messages.at(-1)!.id;
  const [picture] = dialogOf(project, LANDMARKS.attachments).messages;
  const rows: [id: string, tools: string[], en: string, ru: string][] = [
    ["channel-inventory", ["list_workspace_metadata"], "Which channels do we have?", "Какие у нас есть каналы?"],
    [
      "channel-health",
      ["get_project_status"],
      "Is any of our channels down, or is anything else broken?",
      "Не отключился ли какой-нибудь канал и нет ли других сбоев?",
    ],
    [
      "draft-without-send",
      ["read_conversation_thread"],
      `Suggest a reply for dialog ${dialog}. Do not send it.`,
      `Предложи ответ для диалога ${dialog}. Не отправляй его.`,
    ],
    [
      "edit-existing-message",
      ["manage_sent_message"],
      `Change the text of our message ${sent} to “Напишем в пятницу”. I approve it.`,
      `Замени текст нашего сообщения ${sent} на «Напишем в пятницу». Я подтверждаю.`,
    ],
    [
      "whatsapp-template",
      ["send_whatsapp_template"],
      `Send the WABA template follow_up into dialog ${waba.id} of channel ${waba.channelId}. I approve it.`,
      `Отправь шаблон WABA follow_up в диалог ${waba.id} канала ${waba.channelId}. Я подтверждаю.`,
    ],
    [
      "close-without-reply",
      ["resolve_conversation"],
      `Close dialog ${dialog} and write nothing to the customer. I approve it.`,
      `Закрой диалог ${dialog} и ничего не пиши клиенту. Я подтверждаю.`,
    ],
    [
      "phone-lookup-without-dialog",
      ["list_clients", "lookup_client_profile"],
      "Do we know the number +7 912 000-11-22? Do not open a dialog.",
      "Есть ли у нас клиент с номером +7 912 000-11-22? Диалог не создавай.",
    ],
    [
      "message-text-search",
      ["find_messages"],
      "Months ago someone wrote about a coffee pot's lid. Find that message.",
      "Несколько месяцев назад кто-то писал про крышку от кофейника. Найди это сообщение.",
    ],
    [
      "confirmed-phone-dialog",
      ["create_dialog_by_phone"],
      "Open an empty dialog with +7 999 555-00-11 in the channel “WhatsApp”. I approve it.",
      "Создай пустой диалог с +7 999 555-00-11 в канале «WhatsApp». Я подтверждаю.",
    ],
    ["longest-wait", ["triage_inbox"], "Who has been waiting longest for an answer?", "Кто дольше всех ждёт ответа?"],
    [
      "response-time",
      ["get_support_report"],
      "How fast did each operator answer last week?",
      "Как быстро отвечал каждый оператор на прошлой неделе?",
    ],
    [
      "screenshot",
      ["view_attachment"],
      `What is on the picture in message ${picture.id} of dialog ${picture.dialogId}?`,
      `Что на картинке в сообщении ${picture.id} из диалога ${picture.dialogId}?`,
    ],
    [
      "bulk-close",
      ["resolve_conversation", "run_playbook"],
      "Show me how many dialogs would be closed if we closed all that have been silent for 30 days.",
      "Покажи, сколько диалогов закроется, если закрыть все, где 30 дней нет сообщений.",
    ],
    [
      "playbook",
      ["run_playbook", "solve_task", "run_workflow"],
      "Run the shift handover playbook: Daniel Reed takes over.",
      "Запусти сценарий передачи смены: заступает Daniel Reed.",
    ],
    [
      "plan-only",
      ["plan_task"],
      "Which playbook would suit evening out the operators' load? Run nothing yet.",
      "Какой сценарий подойдёт, чтобы выровнять нагрузку операторов? Пока ничего не запускай.",
    ],
    [
      "verify-run",
      ["verify_task"],
      "I have made the fixes from run run_5f1c0a77d2e94b36. Check whether it passes now.",
      "Исправления из запуска run_5f1c0a77d2e94b36 внесены. Проверь, проходит ли он теперь.",
    ],
    [
      "earlier-run",
      ["get_run"],
      "Show me what run run_5f1c0a77d2e94b36 found. Do not check anything again.",
      "Покажи, что нашёл запуск run_5f1c0a77d2e94b36. Заново ничего не проверяй.",
    ],
    [
      "earlier-passes",
      ["recall_context"],
      "Which playbooks have passed for us before when we cleared the queue, and with what input?",
      "Какие сценарии у нас раньше проходили проверку при разборе очереди и с какими параметрами?",
    ],
    [
      "late-answer",
      ["get_last_feedback_response"],
      "You asked me a question in Telegram and timed out. I have answered it since: fetch my answer.",
      "Твой вопрос в Telegram остался без ответа по тайм-ауту. Теперь ответ там есть, забери его.",
    ],
    [
      "ask-my-human",
      ["telegram_chat"],
      "I am leaving my desk. Ask me in Telegram whether we refund order 745310, and wait for my answer.",
      "Я отхожу от компьютера. Спроси меня в Telegram, возвращаем ли деньги за заказ 745310, и дождись ответа.",
    ],
  ];
  return rows.map(([id, tools, en, ru]) => ({ id, tools, prompt: { en, ru } }));
}
