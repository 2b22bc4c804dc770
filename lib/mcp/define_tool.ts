import * as z from "zod";
import type { Toolset } from "../config/access.ts";
import type { Config } from "../config/mod.ts";
import type { Prose, Say } from "../i18n/prose.ts";
import type { WritePlan } from "../inbox/write_plan.ts";
import type { ToolContext } from "./context.ts";
import { confirm, dryRun } from "./params.ts";
import { runWrite } from "./write.ts";

/**
 * What a call can change. `marks`: only on request, and harmlessly. `local`: this server's own records or its chat
 * with its human. `writes`: the Teletype project; read-only mode removes such a tool.
 */
export type Effect = "reads" | "marks" | "local" | "writes";

/** A result that can leave out rows to fit the token budget. `keeping(n)` must say how to get the rest. */
export class Rows<Result> {
  constructor(readonly count: number, readonly keeping: (kept: number) => Result) {}
}

interface Image {
  /** Base64. */
  data: string;
  mimeType: string;
}

/** What a tool without an output schema returns. */
export interface Content {
  text: string;
  images?: Image[];
  isError?: boolean;
}

export interface View<Args> {
  args: Args;
  say: Say;
  /** `response_format` is `detailed`. */
  detailed: boolean;
}

interface Described<Input extends z.ZodRawShape> {
  name: string;
  toolset: Toolset;
  title: Prose;
  description: Prose;
  /** Strings, numbers, booleans, enums, arrays, objects and records only: some clients refuse anything else. */
  input: Input;
  /** Default: always. */
  enabled?(config: Config): boolean;
}

type Args<Input extends z.ZodRawShape> = z.output<z.ZodObject<Input>>;

interface Structured<Input extends z.ZodRawShape, Output extends z.ZodObject> extends Described<Input> {
  /** Checked on every call. A key that it does not name is dropped. */
  output: Output;
  /** The lean text, which must be enough alone. Others' words go through `quote`. The result's `hint` is appended. */
  render(result: z.output<Output>, view: View<Args<Input>>): string;
  /** For a write that was only partly done: an error that still carries its result. */
  failed?(result: z.output<Output>): boolean;
}

/** A tool with its types erased, as the registry and the pipeline hold it. */
export interface Tool {
  name: string;
  toolset: Toolset;
  title: Prose;
  description: Prose;
  effect: Effect;
  pure?: boolean;
  input: z.ZodObject;
  output?: z.ZodObject;
  enabled?(config: Config): boolean;
  run(args: unknown, context: ToolContext): Promise<unknown>;
  render?(result: unknown, view: View<unknown>): string;
  failed?(result: unknown): boolean;
}

export function defineTool<Input extends z.ZodRawShape, Output extends z.ZodObject>(
  definition: Structured<Input, Output> & {
    /** Default `reads`. */
    effect?: Exclude<Effect, "writes">;
    /** The result depends on the arguments and on Teletype's answers alone: not on the clock, the store or the mirror. */
    pure?: boolean;
    run(args: Args<Input>, context: ToolContext): Promise<z.output<Output> | Rows<z.output<Output>>>;
  },
): Tool {
  return { effect: "reads", ...definition, input: z.object(definition.input) };
}

/** Adds `confirm` and `dry_run`. The tool only plans: the pipeline previews the plan, or gets it approved and applies it. */
export function defineWriteTool<Input extends z.ZodRawShape, Output extends z.ZodObject>(
  definition: Structured<Input, Output> & {
    plan(args: Args<Input> & { dry_run?: boolean }, context: ToolContext): Promise<WritePlan<z.output<Output>>>;
  },
): Tool {
  return {
    ...definition,
    effect: "writes",
    input: z.object({ ...definition.input, confirm, dry_run: dryRun }),
    run: (args: Args<Input> & { confirm?: boolean; dry_run?: boolean }, context) =>
      runWrite(args, context, (planning) => definition.plan(args, planning)),
  };
}

/** For a tool that can return images, which some clients drop when they come with a structured result. */
export function defineContentTool<Input extends z.ZodRawShape>(
  definition: Described<Input> & {
    effect?: Exclude<Effect, "writes">;
    run(args: Args<Input>, context: ToolContext): Promise<Content>;
  },
): Tool {
  return { effect: "reads", ...definition, input: z.object(definition.input) };
}
