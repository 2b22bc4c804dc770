import * as inbox from "./decode_inbox.ts";
import * as workspace from "./decode_workspace.ts";
import { failedWith, TeletypeError } from "./errors.ts";
import { checkId } from "./form.ts";
import { convertHtmlMail } from "./html_mail.ts";
import type * as model from "./model.ts";
import type { Page, Paging, Raw } from "./model.ts";
import type { ApiRequest } from "./transport.ts";
import { boolean, number, object, required, rows, string, strings } from "./wire.ts";

export const PAGE_SIZE = 100;
const PARTS = 5;

/** Keys of cached values that the endpoints drop when a write outdates them. */
export const CACHE_KEYS = {
  clients: "clients",
  groups: "groups",
  clientTags: (clientId: string): string => `client_tags:${clientId}`,
} as const;

function optionalId(id: string | undefined): string | undefined {
  return id === undefined ? undefined : checkId(id);
}

function contentFields({ text, url, repliedMessageId }: model.MessageContent): Raw {
  return { text, url, replied_message_id: repliedMessageId };
}

function addressFields({ phone, email, username }: model.Address): Raw {
  return { clientPhone: phone, clientEmail: email, clientUsername: username };
}

/** The Public API, one method for each endpoint. None of them uses the cache. */
export abstract class Endpoints {
  protected abstract read(request: ApiRequest): Promise<unknown>;
  protected abstract write(request: ApiRequest, outdates?: string): Promise<unknown>;

  async #one(request: ApiRequest): Promise<Raw> {
    const data = await this.read(request);
    if (data === null && request.id !== undefined) throw new TeletypeError("not_found");
    return required(object(data));
  }

  async #page<T>(path: string, query: Raw, paging: Paging, decode: (row: Raw) => T): Promise<[Page<T>, Raw?]> {
    const asked = { page: paging.page ?? 1, pageSize: Math.min(paging.pageSize ?? PAGE_SIZE, PAGE_SIZE) };
    try {
      const data = await this.read({ path, query: { ...query, ...asked } });
      return [inbox.decodePage(data, asked, decode), object(data)];
    } catch (error) {
      if (!failedWith(error, "too_large") || asked.pageSize % PARTS !== 0) throw error;
    }
    // A few long mails can take a page over the size limit, and would hide every page behind it.
    const parts = await Promise.all(Array.from({ length: PARTS }, (_, index) => {
      const part = { page: (asked.page - 1) * PARTS + index + 1, pageSize: asked.pageSize / PARTS };
      return this.#page(path, query, part, decode);
    }));
    const [{ total, hasMore }, body] = parts[PARTS - 1];
    const totalPages = total === undefined ? undefined : Math.ceil(total / asked.pageSize);
    return [{ ...asked, items: parts.flatMap(([{ items }]) => items), total, totalPages, hasMore }, body];
  }

  async #change(path: string, id: string, form?: Raw, outdates?: string): Promise<void> {
    await this.write({ path, id, form }, outdates);
  }

  /** Newest first within a dialog. Across dialogs the order is not promised. Marks nothing as read. */
  async listMessages(filter: model.MessageFilter & Paging = {}): Promise<Page<model.Message>> {
    const query = {
      dialogId: optionalId(filter.dialogId),
      clientId: optionalId(filter.clientId),
      channelId: optionalId(filter.channelId),
      onlyActive: filter.onlyActive ?? false,
    };
    const [page] = await this.#page("/messages", query, filter, inbox.decodeMessage);
    for (const message of page.items) message.dialogId ??= filter.dialogId;
    await convertHtmlMail(page.items, (message) => message);
    return page;
  }

  /** Gives the ids of the messages, which are queued and not yet delivered. */
  async sendMessage(dialogId: string, content: model.MessageContent): Promise<string[]> {
    const form = { dialogId: checkId(dialogId), ...contentFields(content) };
    return strings(object(await this.write({ path: "/message/send", form, file: content.file }))?.ids) ?? [];
  }

  /** Finds or creates the dialog with that address, then sends. */
  async sendToChannel(
    channelId: string,
    address: model.Address,
    content: model.MessageContent & { autoClose?: boolean },
  ): Promise<{ dialog?: model.DialogLink; messageIds: string[] }> {
    const fields = { ...addressFields(address), ...contentFields(content), autoClose: content.autoClose };
    const form = { channelId: checkId(channelId), ...fields, text: content.text ?? "" };
    const request = { path: "/channel/send-message", form, file: content.file };
    const data = object(await this.write(request, CACHE_KEYS.clients));
    return { dialog: inbox.decodeDialogLink(data?.dialog), messageIds: strings(data?.messages ?? data?.ids) ?? [] };
  }

  updateMessage(messageId: string, text: string): Promise<void> {
    return this.#change("/message/update", messageId, { text });
  }

  deleteMessage(messageId: string): Promise<void> {
    return this.#change("/message/delete", messageId);
  }

  /** True when it was sent again at once, false when it was queued. */
  async resendMessage(messageId: string): Promise<boolean> {
    const data = await this.write({ path: "/message/resend", id: messageId });
    return boolean(object(data)?.result ?? data) ?? false;
  }

  async sendWhatsappTemplate(channelId: string, template: model.WhatsappTemplate): Promise<string[]> {
    const { dialogId, templateId, params, options } = template;
    const form = { dialogId: checkId(dialogId), templateId, template_params: params, template_options: options };
    return strings(object(await this.write({ path: "/whatsapp-edna/send-template", id: channelId, form }))?.ids) ?? [];
  }

  async listDialogs(filter: model.DialogFilter & Paging = {}): Promise<model.DialogPage> {
    const { status = "all", channelType, tagIds } = filter;
    const channelId = optionalId(filter.channelId);
    const query = { status: status === "closed" ? "close" : status, channelId, channelType, tagIds };
    const [page, body] = await this.#page("/dialogs", query, filter, inbox.decodeDialog);
    await convertHtmlMail(page.items, (dialog) => dialog.lastMessage);
    return { ...page, totalUnanswered: number(body?.totalUnanswered) };
  }

  async getDialog(dialogId: string): Promise<model.DialogDetails> {
    return inbox.decodeDialogDetails(await this.#one({ path: "/dialog/details", id: dialogId }), dialogId);
  }

  async listSessions(dialogId: string): Promise<model.Session[]> {
    return rows(await this.read({ path: "/dialog/sessions", id: dialogId }), inbox.decodeSession);
  }

  async getSession(sessionId: string): Promise<model.Session> {
    const raw = await this.#one({ path: "/session/view", id: sessionId });
    return { ...inbox.decodeSession({ id: sessionId, ...raw }), raw };
  }

  async listGroupChatMembers(dialogId: string): Promise<model.GroupChatMember[]> {
    return rows(await this.read({ path: "/dialog/group-clients", id: dialogId }), inbox.decodeGroupChatMember);
  }

  /** Never a look-up: it can reassign an open dialog to the project's owner. */
  async createDialog(channelId: string, address: model.Address): Promise<model.DialogLink> {
    const form = { channelId: checkId(channelId), ...addressFields(address) };
    const dialog = inbox.decodeDialogLink(await this.write({ path: "/dialog/create", form }, CACHE_KEYS.clients));
    if (!dialog) throw new TeletypeError("unreadable", { outcomeUnknown: true });
    return dialog;
  }

  closeDialog(dialogId: string): Promise<void> {
    return this.#change("/dialog/close", dialogId);
  }

  markSeen(dialogId: string): Promise<void> {
    return this.#change("/dialog/seen", dialogId);
  }

  markAnswered(dialogId: string): Promise<void> {
    return this.#change("/dialog/answered", dialogId);
  }

  markUnanswered(dialogId: string): Promise<void> {
    return this.#change("/dialog/unanswered", dialogId);
  }

  setOperator(dialogId: string, operatorId: string): Promise<void> {
    return this.#change("/dialog/set-operator", dialogId, { operator_id: operatorId });
  }

  autoAssignOperator(dialogId: string): Promise<void> {
    return this.#change("/dialog/auto-assign-operator", dialogId);
  }

  setCategory(dialogId: string, categoryId: string): Promise<void> {
    return this.#change("/dialog/set-category", dialogId, { category_appointed_id: categoryId });
  }

  /** `phone` matches any part of a number, so a hit does not prove who the client is. */
  async listClients(filter: { phone?: string } & Paging = {}): Promise<Page<model.Client>> {
    return (await this.#page("/clients", { clientPhone: filter.phone }, filter, inbox.decodeClient))[0];
  }

  /** With the client's tags. */
  async getClient(clientId: string): Promise<model.Client> {
    return inbox.decodeClient(await this.#one({ path: "/client/details", id: clientId, query: { clientId } }));
  }

  /** The client's dialog with the newest last message, if there is one. */
  async getLatestDialog(
    clientId: string,
    { channelId, channelType }: { channelId?: string; channelType?: string } = {},
  ): Promise<model.DialogLink | undefined> {
    const query = { clientId: checkId(clientId), channelId: optionalId(channelId), channelType };
    try {
      return inbox.decodeDialogLink(await this.read({ path: "/client/dialog", query }));
    } catch (error) {
      if (!failedWith(error, "not_found")) throw error;
    }
  }

  updateClient(clientId: string, changes: model.ClientChanges): Promise<void> {
    const { name, phone, email, additionalPayload, replacePayload } = changes;
    const payload = additionalPayload &&
      { additional_payload: JSON.stringify(additionalPayload), force_additional_payload: replacePayload };
    return this.#change("/client/update", clientId, { name, phone, email, ...payload }, CACHE_KEYS.clients);
  }

  async getCustomFields(clientId: string): Promise<Raw> {
    const request = { path: "/client/get-custom-fields", id: clientId, query: { clientId } };
    return inbox.decodeCustomFields(await this.read(request));
  }

  setCustomFields(clientId: string, values: Raw): Promise<void> {
    return this.#change("/client/set-custom-fields", clientId, { values });
  }

  addTag(clientId: string, tagId: string): Promise<void> {
    return this.#change("/client/add-tag", clientId, { tag_id: tagId }, CACHE_KEYS.clientTags(clientId));
  }

  removeTag(clientId: string, tagId: string): Promise<void> {
    return this.#change("/client/remove-tag", clientId, { tag_id: tagId }, CACHE_KEYS.clientTags(clientId));
  }

  async listNotes(clientId: string): Promise<model.Note[]> {
    return rows(await this.read({ path: "/client/notes-list", id: clientId, query: { clientId } }), inbox.decodeNote);
  }

  /** Gives the note's id. */
  async createNote(clientId: string, text: string): Promise<string | undefined> {
    return string(object(await this.write({ path: "/client/create-note", id: clientId, form: { text } }))?.id);
  }

  async deleteNote(noteId: string): Promise<void> {
    await this.write({ path: "/client/delete-note", id: noteId, method: "GET" });
  }

  async listChannels(filter: { onlyActive?: boolean } & Paging = {}): Promise<Page<model.ChannelRow>> {
    const query = { onlyActive: filter.onlyActive ?? false };
    return (await this.#page("/channels", query, filter, workspace.decodeChannel))[0];
  }

  async listTags(): Promise<model.Tag[]> {
    return rows(await this.read({ path: "/tag/list" }), workspace.decodeTag);
  }

  async listCategories(): Promise<model.Category[]> {
    return rows(await this.read({ path: "/appeal-categories/list" }), workspace.decodeCategory);
  }

  async listTemplates(): Promise<model.Template[]> {
    return workspace.decodeTemplates(await this.read({ path: "/template-message/list" }));
  }

  async listTemplateDirectories(): Promise<model.TemplateDirectory[]> {
    return rows(await this.read({ path: "/template-message/directories" }), workspace.decodeTemplateDirectory);
  }

  async listGroups(): Promise<model.Group[]> {
    return rows(await this.read({ path: "/groups" }), workspace.decodeGroup);
  }

  async getGroup(groupId: string): Promise<model.Group> {
    return workspace.decodeGroup({ id: groupId, ...await this.#one({ path: "/group/view", id: groupId }) });
  }

  addGroupMember(groupId: string, operatorId: string): Promise<void> {
    return this.#change("/group/add-member", groupId, { operatorId }, CACHE_KEYS.groups);
  }

  removeGroupMember(groupId: string, operatorId: string): Promise<void> {
    return this.#change("/group/remove-member", groupId, { operatorId }, CACHE_KEYS.groups);
  }

  addGroupChannel(groupId: string, channelId: string): Promise<void> {
    return this.#change("/group/add-channel", groupId, { channelId }, CACHE_KEYS.groups);
  }

  removeGroupChannel(groupId: string, channelId: string): Promise<void> {
    return this.#change("/group/remove-channel", groupId, { channelId }, CACHE_KEYS.groups);
  }

  setGroupSupervisor(groupId: string, operatorId: string, isSupervisor: boolean): Promise<void> {
    return this.#change("/group/set-supervisor", groupId, { operatorId, isSupervisor }, CACHE_KEYS.groups);
  }

  setGroupChannelVisibility(groupId: string, channelId: string, canViewOtherDialogs: boolean): Promise<void> {
    const form = { channelId, canViewOtherDialogs };
    return this.#change("/group/set-channel-visibility", groupId, form, CACHE_KEYS.groups);
  }

  async getProject(): Promise<model.Project> {
    return workspace.decodeProject(await this.#one({ path: "/project/details" }));
  }

  async listOperators(): Promise<model.Operator[]> {
    return rows(await this.read({ path: "/project/operators", paired: true }), workspace.decodeOperator);
  }

  async getBalance(): Promise<model.Balance> {
    return workspace.decodeBalance(await this.#one({ path: "/project/balance", paired: true }));
  }

  async getTariff(): Promise<model.Tariff> {
    return workspace.decodeTariff(await this.#one({ path: "/project/tariff" }));
  }

  async getApiStatus(): Promise<model.ApiStatus> {
    return workspace.decodeApiStatus(await this.#one({ path: "/project/api-status" }));
  }

  /** Replaces both settings: an empty URL removes the webhook, and events that are not listed are switched off. */
  async setWebhook({ url, events }: { url: string; events: readonly string[] }): Promise<void> {
    await this.write({ path: "/project/update-public-api", form: { api_webhook: url, active_webhooks: events } });
  }
}
