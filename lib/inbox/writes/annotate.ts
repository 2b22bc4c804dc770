import * as z from "zod";
import type { Prose } from "../../i18n/prose.ts";
import { checkFieldName, type ClientRef, type DialogDetails, type Raw, type TeletypeApi } from "../../teletype/mod.ts";
import { quote, shorten } from "../../text/quote.ts";
import { describeClient } from "../clients.ts";
import type { InboxContext } from "../context.ts";
import { findCategory } from "../lookup.ts";
import { looksLikePhone } from "../phone.ts";
import type { WritePlan } from "../write_plan.ts";
import { parseAddress } from "./address.ts";
import { categoryStep, clientOf, findTags, tagStep } from "./common_steps.ts";
import { noteStep } from "./note_step.ts";
import { needed, noChange, refusal, refuseIgnored } from "./refusal.ts";
import { targetOf, targetSchema } from "./results.ts";
import { quoteWhole } from "./reveal.ts";
import { listSteps, planSteps, type Step, stepsResultSchema } from "./steps.ts";
import { checkClient, clientNamed, existingDialog } from "./target.ts";

interface AnnotateArgs {
  client?: string;
  dialog_id?: string;
  add_tags?: string[];
  remove_tags?: string[];
  note?: string;
  delete_note_id?: string;
  custom_fields?: Raw;
  name?: string;
  phone?: string;
  email?: string;
  additional_payload?: Raw;
  force_additional_payload?: boolean;
  dialog_category?: string;
}

export const annotateResultSchema = stepsResultSchema.extend({
  client_id: z.string().optional(),
  target: targetSchema,
  applied: z.object({
    tags_added: z.number(),
    tags_removed: z.number(),
    note_id: z.string(),
    note_deleted: z.boolean(),
    custom_fields_updated: z.array(z.string()),
    identity_updated: z.record(z.string(), z.union([z.string(), z.number()])),
    dialog_category: z.string(),
  }).partial(),
});

const NOT_A_TARGET: Prose = {
  en: "Name the client in client. The arguments name, phone and email are new values.",
  ru: "Укажите клиента в client. Аргументы name, phone и email — это новые значения.",
};

async function findTarget(
  api: TeletypeApi,
  args: AnnotateArgs,
): Promise<{ client?: ClientRef; dialog?: DialogDetails }> {
  if (args.dialog_id === undefined) return { client: args.client ? await clientNamed(api, args.client) : undefined };
  const dialog = await existingDialog(api, args.dialog_id);
  if (args.client) await checkClient(api, dialog.client, args.client);
  return { dialog, client: dialog.client };
}

function fieldsStep(clientId: string, fields: Raw): Step {
  // A field holds one string, and a form would spread a nested value over several.
  const values = Object.fromEntries(
    Object.entries(fields).map(([key, value]) => [
      checkFieldName(key),
      typeof value === "object" ? JSON.stringify(value) : typeof value === "boolean" ? `${+value}` : `${value}`,
    ]),
  );
  const shown = Object.entries(values).map(([key, value]) => `${quoteWhole(key)} = ${quoteWhole(value)}`).join(", ");
  return {
    does: { en: `set the fields ${shown}`, ru: `задать поля ${shown}` },
    applied: { custom_fields_updated: Object.keys(values) },
    run: (api) => api.setCustomFields(clientId, values),
    async holds(api) {
      const stored = await api.getCustomFields(clientId);
      return Object.entries(values).every(([key, value]) => `${stored[key]}` === value);
    },
  };
}

function identityStep(clientId: string, args: AnnotateArgs): Step {
  const { name, phone, email, additional_payload: additionalPayload, force_additional_payload: replacePayload } = args;
  const malformed = phone && !looksLikePhone(phone) ? phone : email && !parseAddress(email)?.email ? email : undefined;
  if (malformed) {
    const [typed, kind] = [quote(shorten(malformed, 100)), malformed === phone ? "phone" : "email"];
    throw refusal({ en: `${kind} ${typed} is not well formed.`, ru: `неверный формат ${kind}: ${typed}.` }, {
      en: "Pass one number or address and nothing else, as in +79990001122 or anna@example.com.",
      ru: "Передайте только сам номер или адрес, например +79990001122 или anna@example.com.",
    });
  }
  const payload = additionalPayload &&
    {
      additional_payload: JSON.stringify(additionalPayload),
      force_additional_payload: Number(replacePayload ?? false),
    };
  const sent = Object.entries({ name, phone, email, ...payload }).filter(([, value]) => value !== undefined);
  const shown = sent.map(([key, value]) => `${key} = ${typeof value === "string" ? quoteWhole(value) : value}`).join(
    ", ",
  );
  return {
    does: { en: `set ${shown}`, ru: `задать ${shown}` },
    applied: { identity_updated: Object.fromEntries(sent) },
    run: (api) => api.updateClient(clientId, { name, phone, email, additionalPayload, replacePayload }),
    async holds(api) {
      // The payload cannot be read back.
      const stored: Raw = { ...await api.getClient(clientId) };
      return sent.every(([key, value]) => stored[key] === value);
    },
  };
}

async function deleteNoteStep(api: TeletypeApi, noteId: string, client: ClientRef | undefined): Promise<Step> {
  const find = async (api: TeletypeApi): Promise<string | undefined> =>
    client && (await api.listNotes(client.id)).find(({ id }) => id === noteId)?.text;
  const [text, id] = [await find(api), quote(shorten(noteId, 100))];
  if (client && text === undefined) {
    throw refusal({ en: `this client has no note with the id ${id}.`, ru: `у этого клиента нет заметки с id ${id}.` }, {
      en: "lookup_client_profile lists the notes.",
      ru: "Список заметок даёт lookup_client_profile.",
    });
  }
  const which = text === undefined ? `id ${id}` : quote(shorten(text, 300));
  return {
    does: { en: `delete the note ${which}`, ru: `удалить заметку ${which}` },
    applied: { note_deleted: true },
    run: (api) => api.deleteNote(noteId),
    holds: client && (async (api) => await find(api) === undefined),
  };
}

export async function planAnnotation(
  context: InboxContext,
  args: AnnotateArgs,
): Promise<WritePlan<z.infer<typeof annotateResultSchema>>> {
  const { api } = context;
  const { note, custom_fields, additional_payload, force_additional_payload, dialog_category, delete_note_id } = args;
  if (!additional_payload) {
    refuseIgnored({ force_additional_payload }, { en: "without additional_payload", ru: "без additional_payload" });
  }
  if (!args.dialog_id) {
    refuseIgnored({ dialog_category }, { en: "without dialog_id", ru: "без dialog_id" }, {
      en: "Pass the dialog's id, from lookup_client_profile.",
      ru: "Передайте id диалога из lookup_client_profile.",
    });
  }
  const [{ client, dialog }, added, removed, category] = await Promise.all([
    findTarget(api, args),
    findTags(api, args.add_tags),
    findTags(api, args.remove_tags),
    dialog_category ? findCategory(api, dialog_category) : undefined,
    note && api.project(),
  ]);
  const both = added.find((tag) => removed.some(({ id }) => id === tag.id));
  if (both) {
    const tag = quote(both.name);
    throw refusal({ en: `the tag ${tag} is both added and removed.`, ru: `тег ${tag} и добавляется, и снимается.` });
  }
  const clientId = (): string => (dialog ? clientOf(dialog) : needed(client, "client / dialog_id", NOT_A_TARGET)).id;
  const steps = [
    ...added.map((tag) => tagStep(clientId(), tag, true)),
    ...removed.map((tag) => tagStep(clientId(), tag, false)),
    note && noteStep(context, clientId(), note, delete_note_id),
    custom_fields && fieldsStep(clientId(), custom_fields),
    (args.name ?? args.phone ?? args.email ?? additional_payload) && identityStep(clientId(), args),
    dialog && category && categoryStep(dialog.id, category, "dialog_category"),
  ].filter((step) => !!step) as Step[];
  const deletion = delete_note_id ? [await deleteNoteStep(api, delete_note_id, client)] : [];
  if (steps.length + deletion.length === 0) {
    throw noChange({
      en:
        "Pass tags, a note, fields or contact details. A blank value erases nothing: the user can do that in Teletype.",
      ru:
        "Передайте теги, заметку, поля или контакты. Пустое значение ничего не стирает: это можно сделать в Teletype.",
    });
  }
  // An old note goes only once the one that replaces it is there.
  const stages = note ? [steps, deletion] : [[...steps, ...deletion]];
  const who = client ? describeClient(client) || client.id : "—";
  return planSteps(context, {
    subject: { en: `Client ${who}`, ru: `Клиент ${who}` },
    stages,
    notice: client ? undefined : {
      en: "Without client, the note could not be looked up beforehand.",
      ru: "Без client заметку нельзя было проверить заранее.",
    },
    identity: [client?.id, dialog?.id, delete_note_id, listSteps(stages).en],
    fields: { client_id: client?.id, target: targetOf({ client, dialog }) },
    given: added.length + removed.length > 0 ? { tags_added: 0, tags_removed: 0 } : {},
  });
}
