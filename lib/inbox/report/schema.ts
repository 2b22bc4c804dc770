import * as z from "zod";
import { coverageSchema } from "../coverage.ts";
import { rulesSchema } from "../waiting/rules.ts";

export const GROUPINGS = ["operator", "channel", "category", "day"] as const;
export type Grouping = typeof GROUPINGS[number];

export const EXTRAS = ["ratings", "closed"] as const;
export type Extra = typeof EXTRAS[number];

/** The hours at which each age of the backlog ends. */
export const BACKLOG_AGES = { under_1h: 1, "1h_to_4h": 4, "4h_to_24h": 24, "24h_to_72h": 72, over_72h: Infinity };

const numbersSchema = z.object({
  /** Absent by operator: a customer's message has none. */
  incoming: z.number().optional(),
  outgoing: z.number(),
  failed_deliveries: z.number(),
  new_conversations: z.number(),
  answered: z.number(),
  unanswered: z.number(),
  first_response_median_seconds: z.number().nullable(),
  first_response_p90_seconds: z.number().nullable(),
  within_target_percent: z.number().nullable(),
  closed: z.number().optional(),
});

export type FigureName = keyof z.output<typeof numbersSchema>;
export const FIGURE_NAMES: FigureName[] = numbersSchema.keyof().options;

const figuresSchema = numbersSchema.extend({
  ratings: z.array(z.object({ rate: z.number(), count: z.number() })).optional(),
});

const periodSchema = z.object({ since: z.string(), until: z.string() });

const groupSchema = z.object({
  name: z.string(),
  /** On a row that stands for no operator, channel or category. */
  apart: z.enum(["unknown", "not_answered", "unassigned", "uncategorised"]).optional(),
  ...figuresSchema.shape,
});

export const reportSchema = z.object({
  period: periodSchema,
  totals: figuresSchema,
  /** Absent when the history is incomplete. */
  previous: z.object({ period: periodSchema, totals: figuresSchema }).optional(),
  /** By figure. `percent` is null when the earlier figure is 0 or is itself a share. */
  change: z.record(z.string(), z.object({ difference: z.number(), percent: z.number().nullable() })).optional(),
  group_by: z.enum(GROUPINGS).optional(),
  groups: z.array(groupSchema).optional(),
  /** For the groups that did not fit. */
  next_cursor: z.string().optional(),
  backlog: z.object({
    waiting: z.number(),
    sla_breached: z.number(),
    by_age: z.record(z.string(), z.number()),
  }),
  lowest_rated: z.array(z.object({
    rate: z.number(),
    client_name: z.string(),
    operator: z.string().nullable(),
    closed_at: z.string().optional(),
    dialog_id: z.string(),
    link_to_dialog: z.string().optional(),
  })).optional(),
  rules: rulesSchema,
  coverage: coverageSchema,
  untrusted_text: z.string().optional(),
  hint: z.string().optional(),
});

export type Figures = z.output<typeof figuresSchema>;
export type Group = z.output<typeof groupSchema>;
export type Report = z.output<typeof reportSchema>;
