import { byId, channelOf, clientOf, latestFirst, view } from "../../projects/lookup.ts";
import { assign, closeDialog } from "../../projects/scenario.ts";
import type { FakeDialog, FakeOperator, FakeProject } from "../../projects/types.ts";
import { ApiError, type Call, type Endpoints, existing, list, optional, page, rowOf } from "../call.ts";
import { reachContact } from "../contacts.ts";
import { clientStub, dialogDetails, dialogLink, dialogRow, sessionRow, sessionView } from "../encode.ts";

const AVAILABLE = 20;

export function orderedDialogs(project: FakeProject): FakeDialog[] {
  return view(project, "dialogs", () => latestFirst(project.dialogs));
}

/** The `channelId` and `channelType` filters. */
export function inChannel(call: Call, dialog: FakeDialog): boolean {
  const [id, type] = [optional(call, "channelId"), optional(call, "channelType")];
  return (!id || dialog.channelId === id) && (!type || channelOf(call.project, dialog).type === type);
}

function listDialogs(call: Call): object {
  const { project, params } = call;
  const status = optional(call, "status") ?? "all";
  if (!["open", "close", "all"].includes(status)) throw new ApiError(400, "Значение «status» неверно.");
  const tagIds = call.behaviour.ignoresTagIds ? [] : list(call, "tagIds");
  const matches = (dialog: FakeDialog): boolean =>
    (status === "all" || dialog.open === (status === "open")) && inChannel(call, dialog) &&
    tagIds.every((id) => clientOf(project, dialog).tagIds.includes(id));
  const key = `dialogs ${status} ${params.channelId} ${params.channelType} ${tagIds}`;
  return {
    ...page(call, view(project, key, () => orderedDialogs(project).filter(matches)), dialogRow),
    totalUnanswered: view(project, "unanswered", () => project.dialogs.filter((dialog) => dialog.unanswered).length),
  };
}

function leastBusyOperator({ operators, dialogs }: FakeProject): FakeOperator | undefined {
  const load = ({ id }: FakeOperator): number => dialogs.filter((each) => each.open && each.operatorId === id).length;
  return operators.filter(({ status }) => status === AVAILABLE).sort((a, b) => load(a) - load(b))[0];
}

function change(apply: (dialog: FakeDialog, call: Call) => unknown): (call: Call) => true {
  return (call) => {
    apply(rowOf(call, call.project.dialogs), call);
    return true;
  };
}

const markSeen = change((dialog) => dialog.unread = 0);

export const DIALOGS: Endpoints = {
  "GET /dialogs": listDialogs,

  "GET /dialog/details/{id}": (call) => dialogDetails(call, rowOf(call, call.project.dialogs)),

  "GET /dialog/sessions/{id}": (call) => {
    const dialog = rowOf(call, call.project.dialogs);
    const items = dialog.sessions.map((session) => sessionRow(call, dialog, session));
    return { items: call.wire.sessionOrder === "newest_first" ? items.reverse() : items };
  },

  "GET /session/view/{id}": (call) => {
    const sessions = view(call.project, "sessions", () => call.project.dialogs.flatMap((dialog) => dialog.sessions));
    return sessionView(call, rowOf(call, sessions));
  },

  "GET /dialog/group-clients/{id}": (call) =>
    rowOf(call, call.project.dialogs).memberIds.map((id) => clientStub(existing(byId(call.project.clients, id)))),

  "POST /dialog/create": (call) => dialogLink(call, reachContact(call, { reassign: true })),
  "POST /dialog/close/{id}": change((dialog, { project }) => closeDialog(project, dialog)),
  "POST /dialog/seen/{id}": markSeen,
  "GET /dialog/seen/{id}": markSeen,
  "POST /dialog/answered/{id}": change((dialog) => dialog.unanswered = false),
  "POST /dialog/unanswered/{id}": change((dialog) => dialog.unanswered = dialog.open),

  "POST /dialog/set-operator/{id}": change((dialog, call) =>
    assign(call.project, dialog, { operator: rowOf(call, call.project.operators, "operator_id") })
  ),

  "POST /dialog/auto-assign-operator/{id}": change((dialog, { project }) =>
    assign(project, dialog, { operator: leastBusyOperator(project) })
  ),

  "POST /dialog/set-category/{id}": change((dialog, call) =>
    assign(call.project, dialog, { category: rowOf(call, call.project.categories, "category_appointed_id") })
  ),
};
