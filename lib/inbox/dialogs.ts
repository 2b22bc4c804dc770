// The dialog list under every filter, those that the API lacks included.
import {
  type Dialog,
  type DialogFilter,
  type DialogPage,
  type Paging,
  type Scan,
  scan,
  type ScanOptions,
  type TeletypeApi,
} from "../teletype/mod.ts";
import { fold } from "../text/fold.ts";
import { dialogOfThread, readClientThreads } from "./client_dialogs.ts";
import { clientName } from "./clients.ts";
import { findOperator } from "./lookup.ts";
import { readSlice, type Slice, type Source, type Wanted } from "./paging.ts";
import { isWithin, type TimeRange } from "./time.ts";

/** What the API filters by itself. */
export interface DialogScope extends Omit<DialogFilter, "status"> {
  status?: "unanswered" | DialogFilter["status"];
}

/** What only the rows tell. The range is that of the last message. */
export interface DialogCriteria extends TimeRange {
  /** Null selects dialogs that are assigned to nobody. */
  operatorId?: string | null;
  categoryId?: string;
  /** A part of the last message or of the client's name. */
  query?: string;
}

const NOBODY = ["unassigned", "nobody", "none", "не назначен", "не назначено", "без оператора", "никто"];

/** An operator's id, or null for `unassigned`. */
export async function findAssignee(api: TeletypeApi, input: string): Promise<string | null> {
  return NOBODY.includes(fold(input)) ? null : (await findOperator(api, input)).id;
}

function dialogMatches(dialog: Dialog, filter: DialogScope & DialogCriteria): boolean {
  const { status = "all", channelId, channelType, operatorId, categoryId, query } = filter;
  const texts = (): string[] => [dialog.lastMessage?.text ?? "", clientName(dialog.client)];
  return (status === "all" || dialog.isOpen === (status !== "closed")) &&
    (status !== "unanswered" || dialog.isUnanswered) &&
    (!channelId || (dialog.channel?.id ?? channelId) === channelId) &&
    (!channelType || (dialog.channel?.type ?? channelType) === channelType) &&
    (operatorId === undefined || (dialog.operator?.id ?? null) === operatorId) &&
    (!categoryId || dialog.categoryId === categoryId) &&
    isWithin(dialog.lastMessageAt, filter) &&
    (!query || texts().some((text) => fold(text).includes(fold(query))));
}

async function hasTags(api: TeletypeApi, clientId: string | undefined, tagIds: string[]): Promise<boolean> {
  if (!clientId) return false;
  const [{ tags = [] }, known] = await Promise.all([api.getClient(clientId), api.tags()]);
  const ids = tags.map(({ id, name }) => id ?? known.find((tag) => tag.name === name)?.id);
  return tagIds.every((id) => ids.includes(id));
}

interface Reader {
  read(api: TeletypeApi, paging: Paging): Promise<DialogPage>;
  matches(dialog: Dialog): boolean;
}

/** The criteria may still be on their way, as when a name is being looked up: the first page does not wait for them. */
function dialogReader(scope: DialogScope, criteria: DialogCriteria | Promise<DialogCriteria>): Reader {
  const { tagIds = [], status, ...place } = scope;
  const upstream = { ...place, status: status === "unanswered" ? "open" as const : status };
  const matching = new WeakSet<Dialog>();
  let untagged: Promise<DialogPage> | undefined;
  return {
    matches: (dialog) => matching.has(dialog),
    async read(api, paging): Promise<DialogPage> {
      const [page, whole, wanted] = await Promise.all([
        api.listDialogs({ ...upstream, tagIds, ...paging }),
        tagIds.length > 0 ? untagged ??= api.listDialogs({ ...upstream, pageSize: 1 }) : undefined,
        criteria,
      ]);
      // Not every source confirms the tag filter. Where it made no difference, each client is asked.
      const unproven = whole !== undefined && (page.total ?? Infinity) >= (whole.total ?? 0);
      const filter = { ...scope, ...wanted };
      await Promise.all(
        page.items.filter((dialog) => dialogMatches(dialog, filter)).map(async (dialog) => {
          if (!unproven || await hasTags(api, dialog.client?.id, tagIds)) matching.add(dialog);
        }),
      );
      return page;
    },
  };
}

/** Every dialog that matches, in the API's order, as far as the call's time allows. `complete` tells which. */
export async function scanDialogs(
  api: TeletypeApi,
  scope: DialogScope,
  criteria: DialogCriteria | Promise<DialogCriteria> = {},
  options: Omit<ScanOptions<Dialog>, "until"> = {},
): Promise<Scan<Dialog, DialogPage> & { searched: number }> {
  const { read, matches } = dialogReader(scope, criteria);
  const list = await scan<Dialog, DialogPage>(api, read, options);
  return { ...list, rows: list.rows.filter(matches), searched: list.rows.length };
}

export interface DialogListing extends Wanted, Pick<Source<Dialog, DialogPage>, "onProgress"> {
  /** The filters as they were typed, to which a cursor is tied. */
  typed: unknown;
  scope: DialogScope;
  criteria: DialogCriteria | Promise<DialogCriteria>;
  since?: number;
}

/** One page of the dialogs that match, latest first. It reads no further than that page needs. */
export function listDialogs(api: TeletypeApi, listing: DialogListing): Promise<Slice<Dialog, DialogPage>> {
  const { typed, scope, criteria, since, onProgress } = listing;
  return readSlice<Dialog, DialogPage>(api, {
    ...dialogReader(scope, criteria),
    scope: typed,
    timeOf: (dialog) => dialog.lastMessageAt,
    rowsRise: true,
    width: scope.tagIds?.length ? 1 : undefined,
    since,
    onProgress,
  }, listing);
}

/** One client's dialogs that match, latest first. */
export async function clientDialogs(
  api: TeletypeApi,
  clientId: string,
  filter: DialogScope & DialogCriteria,
): Promise<{ rows: Dialog[]; truncated: Slice<Dialog>["truncated"] }> {
  const [{ threads, truncated }, tagged] = await Promise.all([
    readClientThreads(api, clientId, filter.channelId),
    !filter.tagIds?.length || hasTags(api, clientId, filter.tagIds),
  ]);
  const dialogs = tagged ? await Promise.all(threads.map((thread) => dialogOfThread(api, thread))) : [];
  return { rows: dialogs.filter((dialog) => dialogMatches(dialog, filter)), truncated };
}
