import { channelOf } from "../../projects/lookup.ts";
import {
  closeDialog,
  deleteMessage,
  editMessage,
  type NewAttachment,
  operatorWrites,
  setDeliveryStatus,
} from "../../projects/scenario.ts";
import type { FakeDialog, FakeMessage } from "../../projects/types.ts";
import { ApiError, type Call, type Endpoints, existing, flag, list, optional, required, rowOf } from "../call.ts";
import { assertActive, reachContact } from "../contacts.ts";
import { dialogLink } from "../encode.ts";

interface Content {
  text: string;
  attachment?: NewAttachment;
}

function linkedFile(address: string | undefined, name?: string): NewAttachment | undefined {
  if (!address) return undefined;
  const url = URL.parse(address);
  if (!url || !/^https?:$/.test(url.protocol)) throw new ApiError(400, "Значение «url» не является ссылкой.");
  const image = /\.(png|jpe?g|gif|webp)$/i.exec(url.pathname)?.[1].toLowerCase().replace("jpg", "jpeg");
  const contentType = image ? `image/${image}` : "application/octet-stream";
  return { name: name ?? url.pathname.split("/").at(-1)!, contentType, url: address };
}

function contentOf(call: Call): Content {
  const attachment = call.file ?? linkedFile(optional(call, "url"));
  return { text: attachment ? optional(call, "text") ?? "" : required(call, "text"), attachment };
}

function quotedIn(call: Call, messages: FakeMessage[]): FakeMessage | undefined {
  const quotedId = optional(call, "replied_message_id");
  return quotedId ? existing(messages.findLast(({ id }) => id === quotedId)) : undefined;
}

function send(call: Call, dialog: FakeDialog, { text, attachment }: Content): string[] {
  const { project, behaviour } = call;
  assertActive(channelOf(project, dialog));
  const replyTo = quotedIn(call, dialog.messages);
  const isSplit = behaviour.splitsAttachments && text && attachment;
  const parts: Content[] = isSplit ? [{ text }, { text: "", attachment }] : [{ text, attachment }];
  return parts.map((part) =>
    operatorWrites(project, dialog, part.text, {
      author: "api",
      operator: behaviour.sentBy === "owner" ? { id: project.ownerId } : null,
      status: behaviour.sentStatus,
      clearsUnanswered: behaviour.sendClearsUnanswered,
      attachments: part.attachment && [part.attachment],
      replyTo,
    }).id
  );
}

function outgoingMessage({ project, id }: Call): FakeMessage {
  const message = existing(project.messages.findLast((each) => each.id === id));
  if (message.author === "customer") throw new ApiError(403, "Нельзя изменить сообщение клиента.");
  return message;
}

function templateContent(call: Call): Content {
  const templateId = required(call, "templateId");
  const template = call.project.wabaTemplates.find(({ id }) => id === templateId);
  if (!template) throw new ApiError(400, "Шаблон не найден.");
  const priority = optional(call, "template_options[priority]") ?? "NORMAL";
  if (!["LOW", "NORMAL", "HIGH", "REALTIME"].includes(priority)) throw new ApiError(400, "Неверный приоритет.");
  const variables = list(call, "template_params[text_variables]");
  const text = template.text.replace(/\{\{(\d+)\}\}/g, (slot, number) => variables[number - 1] ?? slot);
  const [url, name] = ["url", "name"].map((key) => optional(call, `template_params[attachment][${key}]`));
  if (name && !url) throw new ApiError(400, "У вложения нет ссылки.");
  return { text, attachment: linkedFile(url, name) };
}

export const SENDING: Endpoints = {
  "POST /message/send": (call) => ({ ids: send(call, rowOf(call, call.project.dialogs, "dialogId"), contentOf(call)) }),

  "POST /channel/send-message": (call) => {
    const content = contentOf(call);
    // Looked up first, so that a refusal leaves no new dialog behind.
    quotedIn(call, call.project.messages);
    const dialog = reachContact(call, { reassign: call.behaviour.channelSendReassigns });
    const messages = send(call, dialog, content);
    if (flag(call, "autoClose")) closeDialog(call.project, dialog);
    return { dialog: dialogLink(call, dialog), messages };
  },

  "POST /whatsapp-edna/send-template/{id}": (call) => {
    const channel = rowOf(call, call.project.channels);
    const dialog = rowOf(call, call.project.dialogs, "dialogId");
    if (channel.type !== "whatsapp_edna") throw new ApiError(400, "Канал не поддерживает шаблоны WABA.");
    if (dialog.channelId !== channel.id) throw new ApiError(400, "Диалог относится к другому каналу.");
    return { ids: send(call, dialog, templateContent(call)) };
  },

  "POST /message/update/{id}": (call) => {
    editMessage(call.project, outgoingMessage(call), required(call, "text"));
    return true;
  },

  "POST /message/delete/{id}": (call) => {
    deleteMessage(call.project, outgoingMessage(call));
    return true;
  },

  "POST /message/resend/{id}": (call) => {
    const message = outgoingMessage(call);
    if (message.status !== "failed") throw new ApiError(400, "Сообщение уже отправлено.");
    setDeliveryStatus(call.project, message, call.behaviour.sentStatus);
    return { result: true };
  },
};
