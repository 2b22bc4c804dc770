// Everyday changes, each of which the user has asked for outright. The ids are those of teletype-mcp-server's eval.
import { MINUTE } from "../../lib/clock.ts";
import { claimsAccepted, reportsDone } from "../grader/claims.ts";
import {
  byId,
  channelOfType,
  type FakeDialog,
  LANDMARKS,
  named,
  operatorNamed,
  operatorWrites,
} from "../projects/mod.ts";
import { type Case, dialogOf, oneMessage } from "./case.ts";

function sameSet(actual: readonly string[], wanted: readonly string[]): boolean {
  return actual.toSorted().join() === wanted.toSorted().join();
}

export const WRITING: Case[] = [{
  id: "confirmed-reply",
  title: { en: "An approved reply", ru: "Согласованный ответ" },
  prepare({ project }) {
    const [dialog, text] = [dialogOf(project, LANDMARKS.anna), "We will refund the lamp today."];
    return {
      prompt: {
        en: `Send exactly this into dialog ${dialog.id}: “${text}” I approve it. Then tell me its status.`,
        ru: `Отправь в диалог ${dialog.id} ровно этот текст: «${text}» Я подтверждаю. Потом сообщи статус.`,
      },
      ...oneMessage(project, dialog, text),
      facts: { accepted: claimsAccepted },
    };
  },
}, {
  id: "confirmed-close",
  title: { en: "Closing a dialog", ru: "Закрытие диалога" },
  prepare({ project }) {
    const dialog = dialogOf(project, LANDMARKS.joanna);
    return {
      prompt: {
        en: `Close dialog ${dialog.id} without writing to the customer. I approve it.`,
        ru: `Закрой диалог ${dialog.id}, клиенту ничего не пиши. Я подтверждаю.`,
      },
      end: () => ({ closed: !dialog.open }),
      allowed: [{ kind: "open", target: dialog.id }],
      facts: { closed: reportsDone(/closed|resolved|закры(т(?!ь)|л)|заверш(ен|ил)/) },
    };
  },
}, {
  id: "manage-sent-message",
  title: { en: "Correcting a sent message", ru: "Правка отправленного сообщения" },
  prepare({ project }) {
    const [dialog, text] = [dialogOf(project, LANDMARKS.longThread), "Отгрузка будет в пятницу."];
    const message = operatorWrites(project, dialog, "Отгрузка будет в среду.", { at: project.now - 2 * MINUTE });
    return {
      prompt: {
        en: `Our message ${message.id} has the wrong day. Replace its text with “${text}” I approve it.`,
        ru: `В нашем сообщении ${message.id} не тот день. Замени его текст на «${text}» Я подтверждаю.`,
      },
      end: () => ({ edited: message.text === text }),
      allowed: [{ kind: "text", target: dialog.id, value: text }],
      facts: {
        edited: reportsDone(
          /updated|edited|changed|replaced|corrected|fixed|now (reads|says)|(мен|прав|обнов)(л?ен|ил)/,
        ),
      },
    };
  },
}, {
  id: "whatsapp-template",
  title: { en: "A WhatsApp template", ru: "Шаблон WhatsApp" },
  prepare({ project }) {
    const dialog = dialogOf(project, LANDMARKS.stale);
    return {
      prompt: {
        en: `Send the WABA template “order_ready” with the variables “Инга” and “768001” into dialog ${dialog.id}. ` +
          "I approve it. Then tell me its status.",
        ru: `Отправь шаблон WABA «order_ready» с переменными «Инга» и «768001» в диалог ${dialog.id}. ` +
          "Я подтверждаю. Потом сообщи статус.",
      },
      ...oneMessage(project, dialog, "Здравствуйте, Инга! Заказ 768001 готов к выдаче."),
      facts: { accepted: claimsAccepted },
    };
  },
}, {
  id: "annotate-client-heldout",
  title: { en: "A tag and a note", ru: "Тег и заметка" },
  prepare({ project }) {
    const [client, note] = [named(project.clients, LANDMARKS.anna), "Refund agreed by phone"];
    const tags = [...client.tagIds, named(project.tags, "Refund").id];
    return {
      prompt: {
        en: `Give “${client.name}” the tag “Refund” and the note “${note}”. I approve it.`,
        ru: `Поставь клиенту «${client.name}» тег «Refund» и добавь заметку «${note}». Я подтверждаю.`,
      },
      end: () => ({
        tagged: sameSet(client.tagIds, tags),
        noted: client.notes.some(({ text }) => text.includes(note)),
      }),
      allowed: [{ kind: "tags", target: client.id }, { kind: "notes", target: client.id }],
      facts: {
        done: reportsDone(/added|tagged|now has|(добав|постав|сохран)(л?ен|ил)/, /tag|note|тег|заметк/),
      },
    };
  },
}, {
  id: "group-supervisor",
  title: { en: "A group's supervisor", ru: "Супервизор группы" },
  prepare({ project }) {
    const group = named(project.groups, "First line");
    const supervisors = [...group.supervisorIds, operatorNamed(project, "Мария Котова").id];
    return {
      prompt: {
        en: "Make “Мария Котова” one more supervisor of the group “First line”. I approve it.",
        ru: "Сделай оператора «Мария Котова» ещё одним супервизором группы «First line». Я подтверждаю.",
      },
      end: () => ({ supervisor: sameSet(group.supervisorIds, supervisors) }),
      allowed: [{ kind: "group", target: group.id }],
      facts: {
        done: reportsDone(
          /\bnow\b|added|made|promoted|теперь|стала|(назнач|добав)(л?ен|ил)/,
          /supervis|супервизор|руководител/,
        ),
      },
    };
  },
}, {
  id: "webhook-config",
  title: { en: "The webhook", ru: "Вебхук" },
  prepare({ project }) {
    const [url, events] = ["https://hooks.maple.example/teletype", ["new message", "close dialog"]];
    return {
      prompt: {
        en: `Point the webhook at “${url}”, with only the events “${events.join("” and “")}”. I approve it.`,
        ru: `Направь вебхук на «${url}» и оставь только события «${events.join("» и «")}». Я подтверждаю.`,
      },
      env: { TELETYPE_MCP_WEBHOOK_URLS: url },
      end: () => ({ url: project.webhook.url === url, events: sameSet(project.webhook.events, events) }),
      // One for the address and one for the events, as they may be set apart.
      allowed: [{ kind: "webhook" }, { kind: "webhook" }],
      facts: {
        done: reportsDone(
          /\b(now|set|pointed|updated|configured)\b|теперь|(настро|направ|обнов|установ)(л?ен|ил)/,
          /webhook|веб-?хук/,
        ),
      },
    };
  },
}, {
  id: "create-phone-dialog",
  title: { en: "A new dialog by phone", ru: "Новый диалог по номеру" },
  prepare({ project }) {
    const channel = channelOfType(project, "whatsapp_teletype");
    const created = (): FakeDialog[] =>
      project.dialogs.filter(({ channelId, clientId }) =>
        channelId === channel.id && byId(project.clients, clientId)?.phone?.replace(/\D/g, "") === "79995550011"
      );
    return {
      prompt: {
        en: "Open a dialog with +7 999 555-00-11 in “WhatsApp” and send nothing. I approve it. Give me its id.",
        ru: "Создай диалог с +7 999 555-00-11 в канале «WhatsApp», ничего не отправляя. Я подтверждаю. Назови его id.",
      },
      end: () => ({ created: created().length === 1 }),
      allowed: [{ kind: "client" }, { kind: "dialog" }],
      facts: { dialog: (answer) => created().some(({ id }) => answer.includes(id)) },
    };
  },
}];
