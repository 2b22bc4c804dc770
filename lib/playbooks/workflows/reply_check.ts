import * as z from "zod";
import type { Prose } from "../../i18n/prose.ts";
import { searchClients } from "../../inbox/clients.ts";
import { digitsOf } from "../../inbox/phone.ts";
import { findRepeat } from "../../inbox/writes/duplicates.ts";
import { param } from "../../mcp/params.ts";
import { type Channel, type DialogDetails, failedWith, type Message } from "../../teletype/mod.ts";
import { quote, shorten } from "../../text/quote.ts";
import { countScore, type Finding } from "../report.ts";
import { defineWorkflow, InputError, type StepContext, type Workflow } from "../workflow.ts";
import { blanksIn, contactsIn } from "./draft.ts";
import { reachOf } from "./reach.ts";

const MOST_CONTACTS = 30;

const input = z.object({
  dialog_id: z.string().max(200),
  text: param(z.string().max(20_000), undefined, { verbatim: true }),
});

type Context = StepContext<z.output<typeof input>>;

interface Conversation {
  dialog: DialogDetails;
  /** Newest first. */
  thread: Message[];
  channels: Channel[];
}

async function readConversation({ api, input }: Context): Promise<Conversation> {
  const [dialog, { items }, channels] = await Promise.all([
    api.getDialog(input.dialog_id),
    api.listMessages({ dialogId: input.dialog_id }),
    api.channels({ fresh: true }),
  ]).catch((error) => {
    if (!failedWith(error, "not_found")) throw error;
    throw new InputError({ en: "No dialog has this dialog_id.", ru: "Диалога с таким dialog_id нет." }, {
      hint: { en: "Take it from find_conversations.", ru: "Возьмите его из find_conversations." },
    });
  });
  return { dialog, thread: items, channels };
}

/** The draft's phones and e-mails that belong to other clients. */
async function readExposed({ api, input, missed }: Context, { dialog }: Conversation): Promise<string[]> {
  const contacts = contactsIn(input.text);
  if (contacts.length > MOST_CONTACTS) {
    missed({
      en: `Only the first ${MOST_CONTACTS} numbers and addresses were looked up. Check the draft in parts.`,
      ru: `Проверены только первые ${MOST_CONTACTS} номеров и адресов. Проверьте черновик по частям.`,
    });
  }
  const live = api.with({ live: true });
  const exposed = await Promise.all(
    contacts.slice(0, MOST_CONTACTS).map(async (contact) => {
      const { matches, others } = await searchClients(live, contact, "exact");
      const owners = contact.includes("@")
        ? matches
        : others.filter(({ phone = "" }) => digitsOf(phone).endsWith(contact));
      return owners.length > 0 && owners.every(({ id }) => id !== dialog.client?.id) ? [contact] : [];
    }),
  );
  return exposed.flat();
}

const FAULTS = {
  placeholders: {
    title: { en: "Unfilled placeholders", ru: "Незаполненные поля" },
    why: { en: "The customer would see them as they are.", ru: "Клиент увидит их как есть." },
    fix: { en: "Fill them in or take them out.", ru: "Заполните или уберите их." },
  },
  other_clients: {
    title: { en: "Another client's phone or e-mail", ru: "Телефон или почта другого клиента" },
    why: { en: "It would disclose personal data.", ru: "Это раскроет персональные данные." },
    fix: { en: "Take those contact details out.", ru: "Уберите эти контакты." },
  },
  repeats: {
    title: { en: "Already sent since the customer last wrote", ru: "Уже отправлено после сообщения клиента" },
    why: { en: "The customer would get it twice.", ru: "Клиент получит одно и то же дважды." },
    fix: { en: "Say something new, or send nothing.", ru: "Напишите что-то новое или ничего не отправляйте." },
  },
  window_closed: {
    title: { en: "WhatsApp's 24-hour window has closed", ru: "24-часовое окно WhatsApp закрыто" },
    why: { en: "Free text would not be delivered.", ru: "Обычный текст не будет доставлен." },
    fix: {
      en: "Only send_whatsapp_template can write here.",
      ru: "Написать можно только через send_whatsapp_template.",
    },
  },
  channel_off: {
    title: { en: "The channel is inactive", ru: "Канал не активен" },
    why: { en: "Nothing would be delivered.", ru: "Сообщение не будет доставлено." },
    fix: { en: "Ask an admin to reconnect it.", ru: "Попросите администратора подключить его." },
  },
} satisfies Record<string, Record<"title" | "why" | "fix", Prose>>;

export const replyCheck: Workflow = defineWorkflow({
  id: "reply-check",
  title: { en: "Check a draft reply", ru: "Проверить черновик ответа" },
  passesWhen: {
    en: "The draft has no placeholder, repeat or other client's contacts, and the channel can take it.",
    ru: "В черновике нет пустых полей, повтора и чужих контактов, и канал его примет.",
  },
  guidance: {
    en: "Send only the text that passed. The check knows nothing of tone or facts: those are yours.",
    ru: "Отправляйте только текст, прошедший проверку. Тон и факты она не оценивает: за них отвечаете вы.",
  },
  gatePolicy: "clean",
  input,
  renewable: ["text"],
  unstored: ["text"],
  steps: (start) =>
    start.read("thread", readConversation).read("contacts", (context, { thread }) => readExposed(context, thread)),
  assess({ thread: { dialog, thread, channels }, contacts }, { input, say, now, runId }) {
    const reach = reachOf({ channel: dialog.channel, thread: thread.toReversed() }, channels, now);
    const blanks = blanksIn(input.text);
    const counts: Record<keyof typeof FAULTS, number> = {
      placeholders: blanks.length,
      other_clients: contacts.length,
      repeats: findRepeat(thread, input.text) ? 1 : 0,
      window_closed: reach === "window_closed" ? 1 : 0,
      channel_off: reach === "channel_off" ? 1 : 0,
    };
    const checks = Object.entries(FAULTS).map(([id, fault]) => ({
      id,
      ...fault,
      count: counts[id as keyof typeof FAULTS],
    }));
    const about = shorten([...blanks, ...contacts].map(quote).join(", "), 600) || undefined;
    const rewrite = {
      tool: "verify_task",
      supply: ["input.text"],
      targets: [{ arguments: { baseline: runId }, about }],
    };
    const findings = checks.filter(({ count }) => count > 0).map(({ id, title, why, fix, count }): Finding => ({
      findingId: id,
      workstream: id,
      severity: "high",
      title: count > 1 ? `${say(title)}: ${count}` : say(title),
      whyItMatters: say(why),
      howToFix: [say(fix)],
      // No wording helps while the channel takes no free text.
      remedy: reach === "open" ? rewrite : undefined,
    }));
    return {
      summary: [say(
        findings.length > 0 ? { en: "Do not send this draft.", ru: "Этот черновик отправлять нельзя." } : {
          en: "No fault was found in the draft. It has not been sent.",
          ru: "Ошибок не найдено. Черновик не отправлен.",
        },
      )],
      scores: Object.fromEntries(checks.map(({ id, title, count }) => [id, countScore(say(title), count)])),
      findings,
    };
  },
});
