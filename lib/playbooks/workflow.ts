// A workflow is ordered reads and a pure function from their results to findings. It never writes to Teletype.
import type * as z from "zod";
import { causeOf, ExplainedError } from "../i18n/explained_error.ts";
import type { Prose, Say } from "../i18n/prose.ts";
import type { InboxContext } from "../inbox/context.ts";
import { LookupError } from "../inbox/match.ts";
import { failedWith } from "../teletype/mod.ts";
import type { DurationKind } from "./duration.ts";
import type { Assessment, GatePolicy, Input, Report, StepOutcome } from "./report.ts";

export interface StepContext<Given> extends InboxContext {
  input: Given;
  /** Says that the step did not see everything, which keeps the gate from passing. */
  missed(cause: Prose): void;
  /** Adds a limitation to the report, and leaves the gate alone. */
  caution(caveat: Prose): void;
}

type Step<Given, Earlier, Result> = (context: StepContext<Given>, earlier: Earlier) => Promise<Result>;

/** Reads in order. Each step is given the results of those before it, by name. */
class Steps<Given, Results> {
  constructor(readonly list: readonly { id: string; read: Step<Given, Results, unknown> }[] = []) {}

  read<Id extends string, Result>(
    id: Id,
    read: Step<Given, Results, Result>,
  ): Steps<Given, Results & Record<Id, Result>> {
    return new Steps<Given, Results & Record<Id, Result>>([...this.list, { id, read }]);
  }
}

interface Setting<Given> {
  input: Given;
  say: Say;
  now: number;
  runId: string;
}

interface Description {
  id: string;
  title: Prose;
  passesWhen: Prose;
  /** What makes the workflow a playbook: how to go about its fixes. */
  guidance: Prose;
  gatePolicy?: GatePolicy;
  /** Inputs that `verify_task` may change. The others are the gate's terms, and stay as they were. */
  renewable?: string[];
  /** Inputs that hold a message's words, and so are never stored. */
  unstored?: string[];
  /** The input that a length of time in a goal sets, and its unit in milliseconds. */
  duration?: { input: string; kind: DurationKind; unit: number };
}

export interface Workflow extends Description {
  input: z.ZodObject;
  stepIds: string[];
  run(context: InboxContext, input: Input, runId: string): Promise<Report>;
}

interface Definition<Schema extends z.ZodObject, Results> extends Description {
  input: Schema;
  steps(start: Steps<z.output<Schema>, unknown>): Steps<z.output<Schema>, Results>;
  assess(results: Results, setting: Setting<z.output<Schema>>): Assessment;
}

/** Input that names nothing, or is at odds with itself. */
export class InputError extends ExplainedError {
  override name = "InputError";
}

/** Such an error ends the call. Any other is an outage, which makes the report incomplete. */
function isCallersFault(error: unknown): boolean {
  return error instanceof LookupError || error instanceof InputError ||
    failedWith(error, "cancelled", "unauthorized", "bad_id", "link_as_id");
}

export function defineWorkflow<Schema extends z.ZodObject, Results>(definition: Definition<Schema, Results>): Workflow {
  const { list } = definition.steps(new Steps());

  async function run(context: InboxContext, given: Input, runId: string): Promise<Report> {
    const { api, say, clock } = context;
    const input = given as z.output<Schema>;
    const results: Input = {};
    const steps = list.map(({ id }): StepOutcome => ({ id, status: "skipped", requests: 0 }));
    const gaps: string[] = [];
    const caveats: string[] = [];
    const caution = (caveat: Prose): void => void caveats.push(say(caveat));
    for (const [index, { id, read }] of list.entries()) {
      const [step, requestsBefore] = [steps[index], api.requestCount];
      const note = (status: StepOutcome["status"], cause: Prose): void => {
        step.status = status;
        gaps.push(`${id}: ${say(cause)}`);
      };
      step.status = "ok";
      try {
        const missed = (why: Prose): void => note("incomplete", why);
        results[id] = await read({ ...context, input, missed, caution }, results as Results);
      } catch (error) {
        if (isCallersFault(error)) throw error;
        note("failed", causeOf(error));
        break;
      } finally {
        step.requests = api.requestCount - requestsBefore;
      }
    }
    const found: Assessment = steps.some(({ status }) => status === "failed")
      ? { summary: [], scores: {}, findings: [] }
      : definition.assess(results as Results, { input, say, now: clock.now(), runId });
    const incomplete = gaps.length > 0;
    for (const score of Object.values(found.scores)) {
      if (incomplete && score.status === "good") score.status = "unknown";
    }
    const limitations = [...new Set(gaps), ...caveats, ...found.limitations ?? []];
    return { ...found, limitations, workflowId: definition.id, steps, gatePolicy: definition.gatePolicy, incomplete };
  }

  return { ...definition, stepIds: list.map(({ id }) => id), run };
}
