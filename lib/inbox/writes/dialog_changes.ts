// What resolve_conversation can do to a dialog, alone or in bulk.
import type { Category, Operator, Tag, TeletypeApi } from "../../teletype/mod.ts";
import { fold } from "../../text/fold.ts";
import { quote } from "../../text/quote.ts";
import type { InboxContext } from "../context.ts";
import { findCategory, findOperator } from "../lookup.ts";
import { rememberAnswered } from "../waiting/marks.ts";
import { assignStep, categoryStep, findTags, markStep } from "./common_steps.ts";
import type { Head } from "./head.ts";
import { noChange, refusal } from "./refusal.ts";
import type { Step } from "./steps.ts";

export interface ChangeArgs {
  assign_operator?: string;
  category?: string;
  add_tags?: string[];
  mark_answered?: boolean;
  mark_unanswered?: boolean;
  final_note?: string;
  close?: boolean;
}

export interface Changes {
  operator?: Operator | "auto";
  category?: Category;
  tags: Tag[];
  answered?: boolean;
  close: boolean;
}

async function findAssignable(api: TeletypeApi, input: string): Promise<Operator | "auto"> {
  if (fold(input) === "auto") return "auto";
  const operator = await findOperator(api, input);
  if (operator.status !== "blocked" && operator.status !== "frozen") return operator;
  throw refusal({
    en: `the operator ${quote(operator.name)} is ${operator.status}, and would never see the dialog.`,
    ru: `учётная запись оператора ${quote(operator.name)} отключена (${operator.status}), он не увидит диалог.`,
  });
}

export async function readChanges(api: TeletypeApi, args: ChangeArgs, closesUnasked: boolean): Promise<Changes> {
  const { assign_operator: assignee, mark_answered, mark_unanswered } = args;
  if (mark_answered && mark_unanswered) {
    throw refusal({
      en: "mark_answered and mark_unanswered contradict each other.",
      ru: "mark_answered и mark_unanswered противоречат друг другу.",
    });
  }
  const answered = mark_answered || mark_unanswered ? !mark_unanswered : undefined;
  const close = args.close ?? (closesUnasked && !assignee && answered === undefined);
  if (!close && answered === undefined && !assignee && !args.category && !args.add_tags?.length && !args.final_note) {
    throw noChange({
      en: "Pass close: true, or something to assign, set or mark.",
      ru: "Передайте close: true либо оператора, категорию, теги или отметку.",
    });
  }
  const [operator, category, tags] = await Promise.all([
    assignee ? findAssignable(api, assignee) : undefined,
    args.category ? findCategory(api, args.category) : undefined,
    findTags(api, args.add_tags),
  ]);
  return { operator, category, tags, answered, close };
}

export function identityOf({ operator, category, tags, answered, close }: Changes): unknown {
  const tagIds = tags.map(({ id }) => id).sort();
  return [operator === "auto" ? operator : operator?.id, category?.id, tagIds, answered, close];
}

/** The queue does not trust the flag alone, so a mark as answered is recorded too. */
export function recordedMark(context: InboxContext, dialogId: string, { messages: [last] }: Head): Step {
  const { run, holds, ...mark } = markStep(dialogId, true);
  const remember = (): Promise<void> => rememberAnswered(context, dialogId, last);
  return {
    ...mark,
    run: (api) => run(api).then(remember),
    holds: async (api) => await holds!(api) && remember().then(() => true),
  };
}

/** The steps on the dialog itself that come before closing it. */
export function dialogSteps(dialogId: string, { operator, category, answered }: Changes, markAnswered: Step): Step[] {
  return [
    answered !== undefined && (answered ? markAnswered : markStep(dialogId, false)),
    operator && assignStep(dialogId, operator),
    category && categoryStep(dialogId, category, "category"),
  ].filter((step) => !!step);
}
