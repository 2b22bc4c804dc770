import * as z from "zod";
import type { Prose, Say } from "../../lib/i18n/prose.ts";
import type { ToolContext } from "../../lib/mcp/context.ts";
import { defineTool, type Rows, type Tool } from "../../lib/mcp/define_tool.ts";
import { param } from "../../lib/mcp/params.ts";
import type { JobResult } from "../../lib/playbooks/results.ts";
import { fitJob } from "./fit.ts";
import { renderJob } from "./render.ts";

export const goal = z.string().max(2000);
export const input = z.record(z.string(), z.unknown()).optional();
export const profileId = z.string().max(100).optional();

export const runOptions = {
  responseMode: z.enum(["compact", "full"]).optional(),
  async: param(z.boolean().optional(), { en: "Poll with get_run", ru: "Результат отдаст get_run" }),
};

interface Definition<Input extends z.ZodRawShape, Result> extends Pick<Tool, "name" | "enabled"> {
  title: Prose;
  description: Prose;
  input: Input;
  run(args: z.output<z.ZodObject<Input>>, context: ToolContext): Promise<Result>;
}

/**
 * The output schema is open, and names only the fields that a caller steers by: the whole of a report, published with
 * each tool, would slow every start. The result's type is the engine's.
 */
export function playbookTool<Input extends z.ZodRawShape, Result extends object>(
  { render, failed, output, run, ...definition }: Definition<Input, Result | Rows<Result>> & {
    effect: "reads" | "local";
    output: z.ZodRawShape;
    render(result: Result, say: Say): string;
    failed?(result: Result): boolean;
  },
): Tool {
  return defineTool({
    ...definition,
    toolset: "playbooks",
    output: z.looseObject(output),
    run: async (args, context) => await run(args, context) as Record<string, unknown>,
    render: (result, { say }) => render(result as Result, say),
    failed: (result) => failed?.(result as Result) ?? false,
  });
}

export const callSchema = z.looseObject({ tool: z.string(), arguments: z.looseObject({}) });

const jobOutput = {
  status: z.string(),
  loop: z.looseObject({
    gate: z.enum(["pass", "fail", "unknown"]),
    initiate: z.boolean(),
    nextActions: z.array(callSchema),
  }).optional(),
  execution: z.looseObject({ runId: z.string() }),
};

export function jobTool<Input extends z.ZodRawShape>(definition: Definition<Input, JobResult>): Tool {
  return playbookTool({
    ...definition,
    run: async (args, context) => fitJob(await definition.run(args, context), context.say),
    effect: "local",
    output: jobOutput,
    render: renderJob,
    failed: ({ status }) => status === "partial",
  });
}
