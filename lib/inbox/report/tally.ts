import { SECOND } from "../../clock.ts";
import { type Extra, FIGURE_NAMES, type Figures, type Report } from "./schema.ts";

function tenths(value: number): number {
  return Math.round(value * 10) / 10 + 0;
}

/** The counts of one period, or of one group in it. */
export class Tally {
  incoming = 0;
  outgoing = 0;
  failed = 0;
  conversations = 0;
  unanswered = 0;
  inTime = 0;
  late = 0;
  closed = 0;
  readonly responsesMs: number[] = [];
  readonly rates: number[] = [];

  figures(extras: readonly Extra[]): Figures {
    const times = this.responsesMs.toSorted((a, b) => a - b);
    const { length } = times;
    const decided = this.inTime + this.late;
    const ratings = [...Map.groupBy(this.rates, (rate) => rate)].map(([rate, all]) => ({ rate, count: all.length }));
    return {
      incoming: this.incoming,
      outgoing: this.outgoing,
      failed_deliveries: this.failed,
      new_conversations: this.conversations,
      answered: length,
      unanswered: this.unanswered,
      first_response_median_seconds: length ? (times[(length - 1) >> 1] + times[length >> 1]) / 2 / SECOND : null,
      first_response_p90_seconds: length ? times[Math.ceil(length * 9 / 10) - 1] / SECOND : null,
      within_target_percent: decided ? tenths(100 * this.inTime / decided) : null,
      closed: extras.includes("closed") ? this.closed : undefined,
      ratings: extras.includes("ratings") ? ratings.sort((a, b) => b.rate - a.rate) : undefined,
    };
  }
}

/** For each figure that both periods have. */
export function changeBetween(before: Figures, after: Figures): NonNullable<Report["change"]> {
  return Object.fromEntries(FIGURE_NAMES.flatMap((name) => {
    const [was, is] = [before[name], after[name]];
    if (typeof was !== "number" || typeof is !== "number") return [];
    const percent = was === 0 || name === "within_target_percent" ? null : tenths(100 * (is - was) / was);
    return [[name, { difference: tenths(is - was), percent }]];
  }));
}
