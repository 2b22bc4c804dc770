// The server counts a loop's rounds. A caller that keeps naming an old baseline cannot turn them back.
import * as z from "zod";
import { compare, faultsOf, type Snapshot, snapshotSchema } from "./delta.ts";
import type { Gate } from "./report.ts";

export const MAX_ROUNDS = 5;
export const SAME_FINDINGS_LIMIT = 2;
/** A round takes only one batch of a backlog. One that leaves this many fewer faults than any before earns another. */
const HEADWAY = 25;

export const countersSchema = z.object({
  format: z.literal(1),
  round: z.number(),
  maxRounds: z.number(),
  /** The fewest faults that a complete round has found. */
  fewest: z.number().optional(),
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
  const faults = snapshot && faultsOf(snapshot).size;
  // A gate that fails after a pass has a new fault, which gets rounds of its own.
  if (!earlier || earlier.passed && !passed) {
    return { format: 1, round: 0, maxRounds: MAX_ROUNDS, fewest: faults, streak: 0, requests, passed, snapshot };
  }
  const round = earlier.round + 1;
  const stalled = !passed && snapshot?.fingerprint === earlier.snapshot?.fingerprint &&
    ["unchanged", "regressed"].includes(compare(earlier.snapshot, snapshot).status);
  const streak = !snapshot ? earlier.streak : stalled ? earlier.streak + 1 : 0;
  const [before, now] = [earlier.fewest ?? faults ?? 0, faults ?? Infinity];
  const maxRounds = earlier.maxRounds + Number(!passed && !earlier.stop && before - now >= HEADWAY);
  const limit = streak >= SAME_FINDINGS_LIMIT ? "same_findings" : round >= maxRounds ? "max_rounds" : undefined;
  return {
    format: 1,
    round,
    maxRounds,
    fewest: faults === undefined ? earlier.fewest : Math.min(before, faults),
    streak,
    requests: earlier.requests + requests,
    passed,
    stop: passed ? undefined : earlier.stop ?? limit,
    snapshot: snapshot ?? earlier.snapshot,
  };
}
