import * as z from "zod";
import { ExplainedError } from "../i18n/explained_error.ts";
import type { Say } from "../i18n/prose.ts";
import { readArguments } from "../mcp/arguments.ts";
import { unwrap } from "../mcp/schema.ts";
import { fold } from "../text/fold.ts";
import { suggest } from "../text/nearest.ts";
import { quote, shorten } from "../text/quote.ts";
import type { Input } from "./report.ts";
import type { Suggestion } from "./results.ts";
import type { Workflow } from "./workflow.ts";
import { clearInbox } from "./workflows/clear_inbox.ts";
import { failedDeliveries } from "./workflows/failed_deliveries.ts";
import { projectHealth } from "./workflows/project_health.ts";
import { rebalanceLoad } from "./workflows/rebalance_load.ts";
import { replyCheck } from "./workflows/reply_check.ts";
import { shiftHandover } from "./workflows/shift_handover.ts";
import { staleDialogs } from "./workflows/stale_dialogs.ts";

export const WORKFLOWS: readonly Workflow[] = [
  clearInbox,
  failedDeliveries,
  rebalanceLoad,
  staleDialogs,
  projectHealth,
  shiftHandover,
  replyCheck,
];

/** @param code Names the failure for a program that reads it. */
export function workflowNamed(typed: string, code: string = "workflow_not_found"): Workflow {
  const id = fold(typed).replace(/[ _]+/g, "-");
  const workflow = WORKFLOWS.find((each) => each.id === id);
  if (workflow) return workflow;
  const name = quote(shorten(typed, 80));
  throw new ExplainedError({ en: `There is no playbook ${name} (${code}).`, ru: `Сценария ${name} нет (${code}).` }, {
    hint: suggest(id, WORKFLOWS.map((each) => each.id)),
  });
}

function requiredInput({ input }: Workflow): string[] {
  return Object.keys(input.shape).filter((name) => unwrap(input.shape[name]).required);
}

/** The input in its normal form, with its defaults, and the required names that it lacks. */
export function readInput(workflow: Workflow, given: Input): { input: Input; missing: string[] } {
  const required = requiredInput(workflow);
  const relaxed = required.map((name) => [name, z.optional(workflow.input.shape[name])]);
  const input: Input = readArguments(workflow.input.extend(Object.fromEntries(relaxed)), given);
  return { input, missing: required.filter((name) => input[name] === undefined) };
}

export function storable({ unstored = [] }: Workflow, input: Input): Input {
  return Object.fromEntries(Object.entries(input).filter(([name]) => !unstored.includes(name)));
}

export function suggestionFor({ id, score }: { id: string; score: number }, say: Say): Suggestion {
  const workflow = workflowNamed(id);
  const input = Object.keys(workflow.input.shape);
  return { id, title: say(workflow.title), score, input, requiredInput: requiredInput(workflow) };
}
