import { byId, dialogsByClient, dialogsOf, view } from "../../projects/lookup.ts";
import { addNote } from "../../projects/scenario.ts";
import type { FakeClient } from "../../projects/types.ts";
import {
  ApiError,
  type Call,
  type Endpoints,
  existing,
  flag,
  optional,
  page,
  required,
  rowOf,
  withId,
} from "../call.ts";
import { digitsOf } from "../contacts.ts";
import { clientRow, date, dialogLink, dialogRow, operatorStub, panelUrl, tagsOf } from "../encode.ts";
import { inChannel } from "./dialogs.ts";

function listClients(call: Call): object {
  const { project, wire } = call;
  const dialogs = dialogsByClient(project);
  const encode = (_: Call, client: FakeClient): object => clientRow(call, client, dialogs.get(client.id)!);
  const clientId = optional(call, "clientId");
  if (clientId) {
    const client = dialogs.has(clientId) ? byId(project.clients, clientId) : undefined;
    if (client) return wire.clientById === "bare" ? encode(call, client) : page(call, [client], encode);
    if (wire.unknownClientId === "empty_page") return page(call, [], encode);
    throw new ApiError(wire.unknownClientId === "error_500" ? 500 : 404, "Не удалось получить клиента.");
  }
  const digits = digitsOf(optional(call, "clientPhone") ?? "");
  const matches = ({ id, phone }: FakeClient): boolean =>
    dialogs.has(id) && (!digits || digitsOf(phone).includes(digits));
  // Newest first, so that a new client shifts every page.
  return page(call, view(project, `clients ${digits}`, () => project.clients.filter(matches).reverse()), encode);
}

function latestDialog(call: Call): unknown {
  const client = rowOf(call, call.project.clients, "clientId");
  const dialog = dialogsOf(call.project, client).find((each) => inChannel(call, each));
  if (dialog) return (call.wire.clientDialog === "link" ? dialogLink : dialogRow)(call, dialog);
  if (call.wire.noClientDialog === "error_404") throw new ApiError(404, "Диалог не найден.");
  return call.wire.noClientDialog === "null" ? null : [];
}

function parsePayload(json: string): Record<string, unknown> {
  try {
    const payload = JSON.parse(json);
    if (typeof payload === "object" && payload !== null) return payload;
  } catch {
    // Refused below, like any other value that is no object.
  }
  throw new ApiError(400, "Значение «additional_payload» должно быть объектом JSON.");
}

function updateClient(call: Call): object {
  const client = rowOf(call, call.project.clients);
  const json = optional(call, "additional_payload");
  if (json) client.payload = { ...!flag(call, "force_additional_payload") && client.payload, ...parsePayload(json) };
  const sent = ["name", "phone", "email"].filter((key) => key in call.params);
  const changes = Object.fromEntries(sent.map((key) => [key, optional(call, key) ?? null]));
  Object.assign(client, changes);
  return { id: client.id, ...changes };
}

function setCustomFields(call: Call): true {
  const client = rowOf(call, call.project.clients);
  // As in PHP, a key ends at its first closing bracket.
  const values = Object.entries(call.params).flatMap(([name, value]) => {
    const key = /^values\[([^\]]+)\]/.exec(name)?.[1];
    return key ? [[key, String(value)]] : [];
  });
  if (values.length === 0) throw new ApiError(400, "Необходимо заполнить «values».");
  client.customFields = { ...client.customFields, ...Object.fromEntries(values) };
  return true;
}

function setTag(call: Call, isSet: boolean): true {
  const client = rowOf(call, call.project.clients);
  const { id } = rowOf(call, call.project.tags, "tag_id");
  client.tagIds = withId(client.tagIds, id, isSet);
  return true;
}

export const CLIENTS: Endpoints = {
  "GET /clients": listClients,
  "GET /client/dialog": latestDialog,
  "POST /client/update/{id}": updateClient,
  "POST /client/set-custom-fields/{id}": setCustomFields,
  "POST /client/add-tag/{id}": (call) => setTag(call, true),
  "POST /client/remove-tag/{id}": (call) => setTag(call, false),

  "GET /client/details/{id}": (call) => {
    const client = rowOf(call, call.project.clients);
    const row = clientRow(call, client, dialogsOf(call.project, client));
    return { ...row, tags: tagsOf(call, client), url: panelUrl(call, `/clients/${client.id}`) };
  },

  "GET /client/get-custom-fields/{id}": (call) => {
    const { customFields } = rowOf(call, call.project.clients);
    if (Object.keys(customFields).length > 0) return customFields;
    return { array: [], object: {}, null: null }[call.wire.emptyCustomFields];
  },

  "GET /client/notes-list/{id}": (call) =>
    rowOf(call, call.project.clients).notes.map(({ id, text, operatorId, at }) => (
      { id, text, operator: operatorStub(call, operatorId), [call.wire.noteDate]: date(call, at, "string") }
    )),

  "POST /client/create-note/{id}": (call) => {
    const { id, text } = addNote(call.project, rowOf(call, call.project.clients), required(call, "text"));
    return { id, text };
  },

  "GET /client/delete-note/{id}": ({ project, id }) => {
    const client = existing(project.clients.find(({ notes }) => notes.some((note) => note.id === id)));
    client.notes = client.notes.filter((note) => note.id !== id);
    return true;
  },
};
