// The server counts a loop's rounds. A caller that keeps naming an old baseline cannot turn them back.
import * as z from "zod";
import { compare, type Snapshot, snapshotSchema } from "./delta.ts";
import type { Gate } from "./report.ts";

export const MAX_ROUNDS = 5;
export const SAME_FINDINGS_LIMIT = 2;

export const countersSchema = z.object({
  format: z.literal(1),
  round: z.number(),
  streak: z.number(),
  requests: z.number(),
  passed: z.boolean(),
  stop: z.enum(["same_findings", "max_rounds"]).optional(),
  /** Of the latest complete round. */
  snapshot: snapshotSchema.optional(),
});

export type Counters = z.infer<typeof countersSchema>;

export interface Round {
  gate: Gate;
  snapshot: Snapshot | undefined;
  requests: number;
}

/** The counters after one more round. Without earlier ones, it is round 0. */
export function advance(earlier: Counters | undefined, { gate, snapshot, requests }: Round): Counters {
  const passed = gate === "pass";
  // A gate that fails after a pass has a new fault, which gets rounds of its own.
  if (!earlier || earlier.passed && !passed) return { format: 1, round: 0, streak: 0, requests, passed, snapshot };
  const round = earlier.round + 1;
  const stalled = !passed && snapshot?.fingerprint === earlier.snapshot?.fingerprint &&
    ["unchanged", "regressed"].includes(compare(earlier.snapshot, snapshot).status);
  const streak = !snapshot ? earlier.streak : stalled ? earlier.streak + 1 : 0;
  const limit = streak >= SAME_FINDINGS_LIMIT ? "same_findings" : round >= MAX_ROUNDS ? "max_rounds" : undefined;
  return {
    format: 1,
    round,
    streak,
    requests: earlier.requests + requests,
    passed,
    stop: passed ? undefined : earlier.stop ?? limit,
    snapshot: snapshot ?? earlier.snapshot,
  };
}
