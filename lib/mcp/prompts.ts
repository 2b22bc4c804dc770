import type { Prose } from "../i18n/prose.ts";

interface PromptArgument {
  name: string;
  description: Prose;
  required?: boolean;
  /** What a client offers while the user types. */
  suggestions?: "channels" | Prose[];
}

export interface Prompt {
  name: string;
  title: Prose;
  description: Prose;
  arguments: PromptArgument[];
  /** The prompt is offered only with these tools. */
  needs: string[];
  /** The steps, each with the tool without which it is left out. The arguments follow them as data. */
  steps: (Prose & { with?: string })[];
}

const channel: PromptArgument = {
  name: "channel_id",
  description: { en: "Only this channel: its id or name", ru: "Только этот канал: id или название" },
  suggestions: "channels",
};

const dialog: PromptArgument = { name: "dialog_id", description: { en: "The dialog", ru: "Диалог" }, required: true };

const readThread: Prose = {
  en: "Read the dialog with read_conversation_thread. Where a screenshot matters, open it with view_attachment.",
  ru: "Прочитайте диалог через read_conversation_thread. Если важен скриншот, откройте его через view_attachment.",
};

export const PROMPTS: readonly Prompt[] = [
  {
    name: "triage-inbox",
    title: { en: "Triage the inbox", ru: "Разобрать входящие" },
    description: { en: "Rank the waiting dialogs by urgency", ru: "Расставить ожидающие диалоги по срочности" },
    arguments: [channel, {
      name: "limit",
      description: { en: "How many dialogs, default 10", ru: "Сколько диалогов, по умолчанию 10" },
      suggestions: ["5", "10", "20", "50"].map((count) => ({ en: count, ru: count })),
    }],
    needs: ["triage_inbox"],
    steps: [{
      en: "Call triage_inbox with the limit below (else 10) and, if one is given, the channel. It includes the " +
        "unanswered messages, so open no threads.",
      ru: "Вызовите triage_inbox с указанным ниже limit (иначе 10) и каналом, если он задан. Неотвеченные сообщения " +
        "уже в результате, открывать переписки не нужно.",
    }, {
      en:
        "Sort the dialogs into urgent, normal and low by the wait and by what is at stake: money, a broken order, anger.",
      ru:
        "Разделите диалоги на срочные, обычные и несрочные по времени ожидания и сути: деньги, сорванный заказ, гнев.",
    }, {
      en: "Show a table: linked client, wait, request, next step. Give the size of the whole queue. Send nothing.",
      ru: "Покажите таблицу: клиент со ссылкой, ожидание, суть, следующий шаг. Назовите размер всей очереди. " +
        "Ничего не отправляйте.",
    }],
  },
  {
    name: "draft-reply",
    title: { en: "Draft a reply", ru: "Подготовить ответ" },
    description: { en: "Read a dialog and propose a reply", ru: "Прочитать диалог и предложить ответ" },
    arguments: [dialog, {
      name: "instructions",
      description: { en: "Tone or content of the reply", ru: "Тон или содержание ответа" },
      suggestions: [
        { en: "Keep it short", ru: "Коротко и по делу" },
        { en: "Apologise for the delay", ru: "Извиниться за задержку" },
        { en: "Ask for the order number", ru: "Спросить номер заказа" },
        { en: "Explain step by step", ru: "Объяснить по шагам" },
        { en: "Decline politely", ru: "Вежливо отказать" },
      ],
    }],
    needs: ["read_conversation_thread"],
    steps: [readThread, {
      en: "Draft a reply in the customer's language that answers everything still open. Invent no fact or promise. " +
        "Show it to me.",
      ru:
        "Составьте ответ на языке клиента на все открытые вопросы. Не выдумывайте фактов и обещаний. Покажите его мне.",
    }, {
      with: "send_reply_to_client",
      en: "Only after I agree, send it with send_reply_to_client, passing the last message's id as after_message_id.",
      ru: "Только после моего согласия отправьте его через send_reply_to_client, указав id последнего сообщения в " +
        "after_message_id.",
    }],
  },
  {
    name: "client-summary",
    title: { en: "Summarise a client", ru: "Сводка по клиенту" },
    description: { en: "Condense a client's profile and history", ru: "Кратко изложить профиль и историю клиента" },
    arguments: [{
      name: "client",
      description: { en: "Name, phone, e-mail or id", ru: "Имя, телефон, e-mail или id" },
      required: true,
    }],
    needs: ["lookup_client_profile", "read_client_history"],
    steps: [{
      en: "Call lookup_client_profile and read_client_history together. If several clients match, ask me which.",
      ru: "Вызовите lookup_client_profile и read_client_history одновременно. Если подходят несколько, спросите меня.",
    }, {
      en: "In a few lines say who this is, what they asked before and what is unresolved. Suggest one follow-up.",
      ru: "В нескольких строках: кто это, с чем обращался, что не решено. Предложите один следующий шаг.",
    }],
  },
  {
    name: "escalate-issue",
    title: { en: "Escalate to engineering", ru: "Передать разработчикам" },
    description: { en: "Turn a dialog into a bug report", ru: "Составить отчёт об ошибке по диалогу" },
    arguments: [dialog, {
      name: "component",
      description: { en: "The part of the product at fault", ru: "Часть продукта, где возникла ошибка" },
      suggestions: [
        { en: "Payments", ru: "Оплата" },
        { en: "Delivery", ru: "Доставка" },
        { en: "Sign-in", ru: "Вход в аккаунт" },
        { en: "Website", ru: "Сайт" },
        { en: "Mobile app", ru: "Мобильное приложение" },
        { en: "Notifications", ru: "Уведомления" },
        { en: "Integrations", ru: "Интеграции" },
      ],
    }],
    needs: ["read_conversation_thread"],
    steps: [readThread, {
      en: "Search for the error's words with find_messages, to see whether other customers have met it.",
      ru: "Поищите текст ошибки через find_messages: возможно, с ней столкнулись и другие клиенты.",
    }, {
      en: "Write a bug report: title, steps, expected and actual result, impact, link to the dialog. Mark what is " +
        "unknown, and leave out contact details.",
      ru: "Составьте отчёт: заголовок, шаги, ожидаемый и фактический результат, влияние, ссылка на диалог. Отметьте " +
        "неизвестное и не указывайте контакты клиента.",
    }],
  },
  {
    name: "shift-handover",
    title: { en: "Hand over the shift", ru: "Передать смену" },
    description: { en: "Brief the next shift", ru: "Подготовить сводку для следующей смены" },
    arguments: [channel],
    needs: ["triage_inbox"],
    steps: [{
      en: "Call triage_inbox with limit 20 and, if one is given below, the channel.",
      ru: "Вызовите triage_inbox с limit 20 и каналом, если он задан ниже.",
    }, {
      with: "get_project_status",
      en: 'At the same time call get_project_status, and get_support_report with since "today".',
      ru: 'Одновременно вызовите get_project_status и get_support_report с since "today".',
    }, {
      en: "Write the handover: the main figures, any warnings, then who waits, for what, how long and with whom, " +
        "with links. Change nothing.",
      ru: "Напишите сводку: главные цифры, предупреждения, затем кто ждёт, чего, сколько и у кого в работе, со " +
        "ссылками. Ничего не меняйте.",
    }],
  },
];
