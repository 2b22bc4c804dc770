import { dialogsOf } from "../projects/lookup.ts";
import { addClient, addDialog, assign, openSession } from "../projects/scenario.ts";
import type { FakeChannel, FakeClient, FakeDialog } from "../projects/types.ts";
import { ApiError, type Call, optional, rowOf } from "./call.ts";

const PHONE_CHANNELS = ["whatsapp_teletype", "whatsapp_edna", "max", "sms_plusofon", "kakao", "telegram", "vk_direct"];

export function digitsOf(phone: string | null): string {
  return phone?.replace(/\D/g, "") ?? "";
}

/** A messenger knows one account for 8 912… and +7 912…. */
function accountOf(phone: string | null): string {
  return digitsOf(phone).replace(/^8(?=\d{10}$)/, "7");
}

interface Contact {
  fields: Partial<FakeClient>;
  matches(client: FakeClient): boolean;
}

/** The identifier that suits the channel, out of those sent. */
function contactOf(call: Call, channel: FakeChannel): Contact {
  const phone = optional(call, "clientPhone");
  const email = optional(call, "clientEmail");
  const username = optional(call, "clientUsername")?.replace(/^@/, "");
  if (phone && PHONE_CHANNELS.includes(channel.type)) {
    const account = accountOf(phone);
    if (account.length < 10 || account.length > 15) throw new ApiError(404, "Номер не найден в мессенджере.");
    return { fields: { name: phone, phone }, matches: (client) => accountOf(client.phone) === account };
  }
  if (email && channel.type === "email") {
    return { fields: { name: email, email }, matches: (client) => client.email?.toLowerCase() === email.toLowerCase() };
  }
  if (username && channel.type === "telegram") {
    const matches = (client: FakeClient): boolean => client.username?.toLowerCase() === username.toLowerCase();
    return { fields: { name: username, username }, matches };
  }
  throw new ApiError(400, "Не указан контакт клиента, подходящий для этого канала.");
}

export function assertActive(channel: FakeChannel): void {
  if (!channel.active) throw new ApiError(400, "Канал отключён.");
}

/** Finds or creates the client and an open dialog. With `reassign`, one that was already open goes to the owner. */
export function reachContact(call: Call, { reassign }: { reassign: boolean }): FakeDialog {
  const { project } = call;
  const channel = rowOf(call, project.channels, "channelId");
  assertActive(channel);
  const contact = contactOf(call, channel);
  const clients = project.clients.filter(contact.matches);
  const dialog = clients.flatMap((client) => dialogsOf(project, client)).find((each) => each.channelId === channel.id);
  const operator = { id: project.ownerId };
  if (!dialog) {
    return addDialog(project, { client: clients[0] ?? addClient(project, contact.fields), channel, operator });
  }
  if (dialog.open && !reassign) return dialog;
  if (!dialog.open) openSession(project, dialog);
  assign(project, dialog, { operator });
  return dialog;
}
