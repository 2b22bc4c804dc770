// Whom a write reaches.
import { compose, type Prose } from "../../i18n/prose.ts";
import {
  type Address,
  type Channel,
  type ClientRef,
  type DialogDetails,
  failedWith,
  type TeletypeApi,
} from "../../teletype/mod.ts";
import { fold } from "../../text/fold.ts";
import { quote, shorten } from "../../text/quote.ts";
import { readClientThreads } from "../client_dialogs.ts";
import { describeClient, findClient, searchClients } from "../clients.ts";
import type { InboxContext } from "../context.ts";
import { findChannel } from "../lookup.ts";
import { LookupError, matchAll } from "../match.ts";
import { looksLikePhone, samePhone } from "../phone.ts";
import { addressIn, parseAddress, spellAddress } from "./address.ts";
import { type Head, readHead } from "./head.ts";
import { refusal } from "./refusal.ts";
import { lines } from "./results.ts";

const DIALOGS_OFFERED = 5;

/** An existing dialog, or else an address at which to start one. */
export interface Recipient {
  channel?: Channel;
  client?: ClientRef;
  dialog?: DialogDetails;
  head?: Head;
  /** With a dialog it is only another name for the same person. */
  address?: Address;
}

export async function existingDialog(api: TeletypeApi, dialogId: string): Promise<DialogDetails> {
  try {
    return await api.getDialog(dialogId);
  } catch (error) {
    if (!failedWith(error, "not_found")) throw error;
    const id = quote(shorten(dialogId, 100));
    throw refusal({ en: `no dialog has the id ${id}.`, ru: `диалога с id ${id} нет.` }, {
      en: "Take dialog_id from find_conversations.",
      ru: "Возьмите dialog_id из find_conversations.",
    });
  }
}

export async function recipientIn(
  context: InboxContext,
  dialogId: string,
): Promise<Recipient & { dialog: DialogDetails; head: Head }> {
  const { api } = context;
  const [dialog, head, cached] = await Promise.all([
    existingDialog(api, dialogId),
    readHead(context, dialogId),
    api.channels({ fresh: false }),
  ]);
  const isIt = ({ id }: Channel): boolean => id === dialog.channel?.id;
  // Only a live list may prove a channel switched off.
  const channel = cached.find((each) => isIt(each) && each.active) ?? (await api.channels()).find(isIt);
  const { client } = dialog;
  return { dialog, head, channel, client, address: channel && client && addressIn(channel, client) };
}

/** Customers choose their own names, and one could take another's e-mail address for a name. */
function onlyPosesAs(input: string, { email }: ClientRef): boolean {
  const typed = parseAddress(input)?.email;
  return typed !== undefined && (!email || fold(email) !== fold(typed));
}

/** The one known client that the input names. */
export async function clientNamed(api: TeletypeApi, input: string): Promise<ClientRef> {
  const client = await findClient(api, parseAddress(input)?.phone ?? input);
  if (!onlyPosesAs(input, client)) return client;
  const [typed, them] = [quote(shorten(input, 100)), `${describeClient(client)} id ${client.id}`];
  throw new LookupError("unknown", {
    en: `No client has the e-mail ${typed}.`,
    ru: `Клиента с e-mail ${typed} нет.`,
  }, {
    en: `One has it only as a name. If they are meant, pass their id: ${them}`,
    ru: `У одного клиента это лишь имя. Если нужен он, передайте его id: ${them}`,
  });
}

/** The known client that the input names, or else the address that it is. */
async function findContact(api: TeletypeApi, input: string): Promise<{ client?: ClientRef; contact: Address }> {
  const address = parseAddress(input);
  if (address?.username) return { contact: address };
  try {
    const client = await clientNamed(api, input);
    return { client, contact: { ...client, ...address } };
  } catch (error) {
    if (!(error instanceof LookupError) || error.reason === "ambiguous") throw error;
    if (address) return { contact: address };
    const typed = quote(shorten(input, 100));
    throw refusal({
      en: `${typed} is no known client, nor a new contact's phone with country code, e-mail or @username.`,
      ru: `${typed} — не известный клиент и не телефон с кодом страны, e-mail или @username нового контакта.`,
    }, error.hint);
  }
}

function isGroup({ head }: Recipient): boolean {
  return head?.messages.some(({ isGroupChat }) => isGroupChat) ?? false;
}

/** A group chat is its own client. One that is filed under a person, or that they are in, is not their dialog. */
async function ownDialog(context: InboxContext, client: ClientRef, channel: Channel): Promise<Recipient | undefined> {
  const { api } = context;
  const isPerson = [client.phone, client.email].some((text) => text && parseAddress(text));
  const isOwn = (found: Recipient): boolean =>
    found.client?.id === client.id && found.channel?.id === channel.id && !(isPerson && isGroup(found));
  const latest = await api.getLatestDialog(client.id, { channelId: channel.id });
  if (!latest) return undefined;
  const found = await recipientIn(context, latest.id);
  if (isOwn(found)) return found;
  const { threads, truncated } = await readClientThreads(api, client.id, channel.id);
  const other = threads.find(({ dialogId, messages }) => dialogId !== latest.id && !messages[0]?.isGroupChat);
  const older = other && await recipientIn(context, other.dialogId);
  if (older && isOwn(older)) return older;
  if (!truncated && (found.client?.id !== client.id || !isGroup(found))) return undefined;
  const [who, where] = [describeClient(client), describeChannel(channel)];
  throw refusal({
    en: `only a group chat was found for ${who} in ${where}.`,
    ru: `у ${who} в ${where} найден только групповой чат.`,
  }, {
    en: `Choose another channel. To write to the whole group, pass recipient_dialog_id ${latest.id}`,
    ru: `Выберите другой канал. Чтобы написать всей группе, передайте recipient_dialog_id ${latest.id}`,
  });
}

/** Teletype finds a dialog by its address, so another client's with the same address would get the write. */
async function checkUnshared(api: TeletypeApi, client: ClientRef, channel: Channel, address: Address): Promise<void> {
  const spelt = spellAddress(address);
  const others = (await searchClients(api, spelt)).matches.filter((each) =>
    each.id !== client.id && !onlyPosesAs(spelt, each)
  );
  const dialogs = await Promise.all(others.map(({ id }) => api.getLatestDialog(id, { channelId: channel.id })));
  const holder = others.find((_, place) => dialogs[place]);
  if (!holder) return;
  const [who, them, where] = [describeClient(client), describeClient(holder), describeChannel(channel)];
  throw refusal({
    en: `${who} has no dialog in ${where}, and their address there belongs to the dialog of ${them}.`,
    ru: `у ${who} нет диалога в ${where}, а по этому адресу там идёт диалог с ${them}.`,
  }, {
    en: `Ask the user whether it is the same person. If so, pass client ${holder.id}`,
    ru: `Уточните у пользователя, тот ли это человек. Если да, передайте client ${holder.id}`,
  });
}

export async function recipientNamed(
  context: InboxContext,
  clientInput: string,
  channelInput: string,
): Promise<Recipient> {
  const { api } = context;
  const [channel, { client, contact }] = await Promise.all([
    findChannel(api, channelInput),
    findContact(api, clientInput),
  ]);
  const found = client && await ownDialog(context, client, channel);
  if (found) return found;
  const address = addressIn(channel, contact);
  if (address && client) await checkUnshared(api, client, channel, address);
  if (address) return { channel, client, address };
  const [who, where] = [client ? describeClient(client) : quote(spellAddress(contact)), describeChannel(channel)];
  throw refusal({
    en: `${who} has no dialog in ${where}, and no address by which that channel can start one.`,
    ru: `у ${who} нет диалога в ${where} и нет адреса, по которому этот канал может его начать.`,
  }, {
    en: "Choose another channel: mail needs an e-mail, WhatsApp and SMS a phone, Telegram a phone or @username.",
    ru: "Выберите другой канал: почте нужен e-mail, WhatsApp и SMS — телефон, Telegram — телефон или @username.",
  });
}

/** Refuses a client without a channel, and offers their dialogs. */
export async function askForChannel(api: TeletypeApi, input: string): Promise<never> {
  const { client } = await findContact(api, input);
  const { threads = [] } = client ? await readClientThreads(api, client.id) : {};
  const offers = threads.slice(0, DIALOGS_OFFERED).map(({ dialogId, messages: [last] }) =>
    `- ${quote(last?.channel?.name ?? "?")} dialog_id ${dialogId}`
  );
  throw refusal(
    { en: "client needs channel beside it.", ru: "вместе с client нужен channel." },
    lines(
      { en: "Pass channel, or recipient_dialog_id.", ru: "Передайте channel или recipient_dialog_id." },
      offers.length > 0 && { en: "Their latest dialogs:", ru: "Последние диалоги клиента:" },
      ...offers,
    ),
  );
}

function isNamed(input: string, id: string, names: (string | undefined)[]): boolean {
  // Stryker disable next-line ArrowFunction,StringLiteral: matching describes nothing.
  const describe = (): string => "";
  const kind = { noun: { en: "", ru: "" }, names: () => names, anyOrder: true, describe };
  // Stryker disable next-line StringLiteral: whatever is not "lenient" is exact.
  return matchAll([{ id }], input, kind, "exact").length > 0;
}

/** Refuses a `client` who is not the dialog's own. */
export async function checkClient(api: TeletypeApi, client: ClientRef | undefined, input: string): Promise<void> {
  const isThem = (them: ClientRef): boolean =>
    isNamed(input, them.id, [them.name, them.email]) && !onlyPosesAs(input, them) ||
    looksLikePhone(input) && samePhone(them.phone, parseAddress(input)?.phone ?? input);
  if (client && (isThem(client) || isThem(await api.getClient(client.id)))) return;
  const [typed, own] = [quote(shorten(input, 100)), describeClient(client ?? {})];
  throw refusal({
    en: `client ${typed} does not match this dialog's client ${own}.`,
    ru: `client ${typed} не совпадает с клиентом этого диалога ${own}.`,
  }, { en: "Check who is meant, and pass only one of the two.", ru: "Проверьте, кто нужен, и передайте что-то одно." });
}

/** Refuses a channel that is not the dialog's own. */
export function checkChannel({ channel }: Recipient, input: string): void {
  if (channel && isNamed(input, channel.id, [channel.name, channel.type])) return;
  const [typed, own] = [quote(shorten(input, 100)), channel ? describeChannel(channel) : "?"];
  throw refusal({
    en: `this dialog is in the channel ${own}, not in ${typed}.`,
    ru: `этот диалог идёт в канале ${own}, а не в ${typed}.`,
  }, {
    en: "Check which dialog is meant, and name its own channel.",
    ru: "Проверьте, какой диалог нужен, и укажите его канал.",
  });
}

export function checkActive({ channel }: Recipient): void {
  if (channel?.active !== false) return;
  const name = describeChannel(channel);
  throw refusal({ en: `the channel ${name} is switched off.`, ru: `канал ${name} отключён.` }, {
    en: "Use another channel, or reconnect this one in Teletype.",
    ru: "Выберите другой канал или подключите этот заново в Teletype.",
  });
}

function describeChannel({ name, type }: Channel): string {
  return type ? `${quote(name)} (${type})` : quote(name);
}

export function describeRecipient(recipient: Recipient): Prose {
  const { client, address, channel } = recipient;
  return compose((say) => {
    const contact = address && `${say({ en: "the contact", ru: "контакт" })} ${quote(spellAddress(address))}`;
    const who = client ? describeClient(client) || client.id : contact ?? "?";
    const group = isGroup(recipient) && say({ en: "(group chat)", ru: "(группа)" });
    const where = channel && `${say({ en: "in", ru: "в канале" })} ${describeChannel(channel)}`;
    return [who, group, where].filter(Boolean).join(" ");
  });
}
