// The ids that tie a run to the intent and the piece of work behind it.
import { randomBytes } from "node:crypto";
import * as z from "zod";
import { readArguments } from "../mcp/arguments.ts";
import { fingerprint } from "../text/digest.ts";
import { fold } from "../text/fold.ts";
import { MEMORY_TYPES } from "./memory_types.ts";
import type { Input } from "./report.ts";

const name = z.string().max(200).optional();

const controlsSchema = z.object({
  idempotencyKey: name,
  intentId: name,
  workId: name,
  intentType: z.enum(["verify", "transform", "observe", "build"]).optional(),
  execution: z.looseObject({ intentId: name, workId: name }).optional(),
  featureMemory: z.object({
    capture: z.boolean().optional(),
    purpose: name,
    memoryType: z.enum(MEMORY_TYPES).optional(),
  }).optional(),
});

/** The keys of `input` that steer the run and mean nothing to its workflow. */
export type Controls = z.infer<typeof controlsSchema>;

export interface Execution {
  runId: string;
  intentId: string;
  workId: string;
  intentType: string;
  idempotencyKey: string;
  projectScope?: { projectId: string };
}

const INTENT_TYPES = Object.entries({
  verify: /\b(?:verify|check|audit|review)|провер|вычита/,
  transform: /\b(?:clear|close|fix|resend|(?:re)?assign|rebalance)|закр|разбер|исправ|распредел|назнач/,
  observe: /\b(?:show|list|who|which|report)|покаж|кто |сводк/,
});

export function newId(prefix: string, bytes: number): string {
  return `${prefix}_${randomBytes(bytes).toString("hex")}`;
}

export function splitInput(given: Input = {}): { controls: Controls; input: Input } {
  const { control = [], rest = [] } = Object.groupBy(
    Object.entries(given),
    ([key]) => Object.hasOwn(controlsSchema.shape, key) ? "control" : "rest",
  );
  return { controls: readArguments(controlsSchema, Object.fromEntries(control)), input: Object.fromEntries(rest) };
}

export function openExecution(
  goal: string,
  input: Input,
  controls: Controls,
  inherited: Partial<Execution> = {},
): Execution {
  const wanted = fold(goal);
  const digest = fingerprint([wanted, input]).slice(0, 24);
  return {
    runId: newId("run", 8),
    intentId: controls.intentId ?? controls.execution?.intentId ?? inherited.intentId ?? newId("intent", 8),
    workId: controls.workId ?? controls.execution?.workId ?? inherited.workId ?? `work_${digest}`,
    intentType: controls.intentType ?? inherited.intentType ??
      INTENT_TYPES.find(([, words]) => words.test(wanted))?.[0] ?? "build",
    idempotencyKey: controls.idempotencyKey ?? `idem_${digest}`,
  };
}
