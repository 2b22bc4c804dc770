// Shares waiting dialogs out among those on shift.
import * as z from "zod";
import { findOperator } from "../../inbox/lookup.ts";
import type { Waiting } from "../../inbox/queue.ts";
import type { Operator } from "../../teletype/mod.ts";
import { quote } from "../../text/quote.ts";
import type { Remedy } from "../report.ts";
import { InputError, type StepContext } from "../workflow.ts";

/** The most that `resolve_conversation` takes in one call. */
export const MOST_DIALOGS = 100;

const CANNOT_WORK: Operator["status"][] = ["blocked", "frozen", "awaiting_confirmation"];

export const onShift = z.array(z.string().max(2000)).max(200).optional();

/** Names may come as a list or as one text with commas. Each must be whole: dialogs will be given to these people. */
async function readShift({ api, input }: StepContext<{ on_shift?: string[] }>): Promise<Operator[] | undefined> {
  const names = input.on_shift?.flatMap((entry) => entry.split(/[,;\n]/)).filter((name) => name.trim());
  if (!names?.length) return undefined;
  const live = api.with({ live: true });
  const named = await Promise.all(names.map((name) => findOperator(live, name, "exact")));
  const unable = named.find(({ status }) => CANNOT_WORK.includes(status));
  if (unable) {
    throw new InputError({
      en: `on_shift: ${quote(unable.name)} cannot take dialogs (${unable.status}).`,
      ru: `on_shift: оператор ${quote(unable.name)} не может вести диалоги (${unable.status}).`,
    });
  }
  return [...new Map(named.map((operator) => [operator.id, operator])).values()];
}

export interface Team {
  shift: Operator[] | undefined;
  /** Whether the dialog's operator is on shift or, with no shift named, can work at all. */
  attends(wait: Waiting): boolean;
}

export async function readTeam(context: StepContext<{ on_shift?: string[] }>): Promise<Team> {
  const shift = await readShift(context);
  const able = shift ?? (await context.api.operators()).filter(({ status }) => !CANNOT_WORK.includes(status));
  return { shift, attends: ({ dialog }) => able.some(({ id }) => id === dialog.operator?.id) };
}

export function heldBy({ id }: Operator, waiting: readonly Waiting[]): number {
  return waiting.filter(({ dialog }) => dialog.operator?.id === id).length;
}

/** Each dialog goes to whoever then has the fewest waiting. Without a shift, Teletype's own routing decides. */
export function assignments(
  moving: readonly Waiting[],
  all: readonly Waiting[],
  shift: Operator[] | undefined,
): Remedy {
  const ids = moving.slice(0, MOST_DIALOGS).map(({ dialog }) => dialog.id);
  const tool = "resolve_conversation";
  if (!shift) return { tool, targets: [{ arguments: { dialog_ids: ids, assign_operator: "auto", close: false } }] };
  const shares = shift.map((operator) => ({ operator, held: heldBy(operator, all), given: [] as string[] }));
  const load = ({ held, given }: typeof shares[number]): number => held + given.length;
  for (const id of ids) shares.reduce((least, share) => load(share) < load(least) ? share : least).given.push(id);
  return {
    tool,
    targets: shares.filter(({ given }) => given.length > 0).map(({ operator, given }) => ({
      arguments: { dialog_ids: given, assign_operator: operator.id, close: false },
      about: `${quote(operator.name)} +${given.length}`,
    })),
  };
}
