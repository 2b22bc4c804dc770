import * as z from "zod";
import { sha256 } from "../text/digest.ts";
import { rankFixes, type Report } from "./report.ts";

/** All that is needed of a complete report to compare a later one with it. */
export const snapshotSchema = z.object({
  scores: z.record(z.string(), z.object({ value: z.number().nullable(), status: z.string() })),
  /** Digests of each finding's subjects. */
  findings: z.record(z.string(), z.array(z.string())),
  fingerprint: z.string(),
});

export type Snapshot = z.infer<typeof snapshotSchema>;

export interface Delta {
  status: "improved" | "regressed" | "unchanged" | "unknown";
  scoreDeltas: { id: string; before: number | null; after: number | null }[];
  newFindings: string[];
  resolvedFindings: string[];
  remainingFindings: string[];
  /** These count each dialog of a grouped finding. */
  resolvedCount: number;
  newCount: number;
}

const RANKS: Record<string, number> = { poor: 0, needs_improvement: 1, good: 2 };

/** An incomplete report gives none: what it lacks would read as resolved. */
export function snapshotOf(report: Report): Snapshot | undefined {
  if (report.incomplete) return undefined;
  const digests = (subjects: string[]): string[] => subjects.map((subject) => sha256(subject).slice(0, 12));
  const scores = Object.entries(report.scores).map(([id, { value, status }]) => [id, { value, status }]);
  return {
    scores: Object.fromEntries(scores),
    findings: Object.fromEntries(report.findings.map(({ findingId, subjects }) => [
      findingId,
      digests(subjects ?? [findingId]),
    ])),
    fingerprint: rankFixes(report).map(({ findingId }) => findingId).sort().join(),
  };
}

/** A dialog that only moves from one finding to another is the same fault. */
export function faultsOf({ findings }: Snapshot): Set<string> {
  return new Set(Object.values(findings).flat());
}

export function compare(before: Snapshot | undefined, after: Snapshot | undefined): Delta {
  if (!before || !after) {
    const nothing = { scoreDeltas: [], newFindings: [], resolvedFindings: [], remainingFindings: [] };
    return { status: "unknown", ...nothing, resolvedCount: 0, newCount: 0 };
  }
  const [had, has] = [before, after].map(({ findings }) => new Set(Object.keys(findings)));
  const [were, are] = [before, after].map(faultsOf);
  const [resolvedCount, newCount] = [were.difference(are).size, are.difference(were).size];
  const pairs = Object.entries(after.scores).flatMap(([id, now]) =>
    before.scores[id] ? [{ id, then: before.scores[id], now }] : []
  );
  const moves = pairs.map(({ then, now }) => RANKS[now.status] - RANKS[then.status]);
  const [rose, fell] = [moves.filter((move) => move > 0).length, moves.filter((move) => move < 0).length];
  const better = rose > 0 || resolvedCount > 0 ? "improved" : "unchanged";
  return {
    status: fell > rose || newCount > resolvedCount ? "regressed" : better,
    scoreDeltas: pairs.filter(({ then, now }) => then.value !== now.value)
      .map(({ id, then, now }) => ({ id, before: then.value, after: now.value })),
    newFindings: [...has.difference(had)],
    resolvedFindings: [...had.difference(has)],
    remainingFindings: [...has.intersection(had)],
    resolvedCount,
    newCount,
  };
}
