// Playbooks that a team has saved with its own input and conditions, and the receipts of their runs.
import * as z from "zod";
import { DAY } from "../clock.ts";
import { ExplainedError } from "../i18n/explained_error.ts";
import type { ToolContext } from "../mcp/context.ts";
import { Records } from "../store/mod.ts";
import { fingerprint } from "../text/digest.ts";
import { quote, shorten } from "../text/quote.ts";
import { readInput, workflowNamed } from "./catalog.ts";
import { newId } from "./envelope.ts";
import { startJob } from "./job.ts";
import { iso } from "./lookups.ts";
import type { Input } from "./report.ts";
import { fromRecord, type JobResult, withoutWords } from "./results.ts";
import { INTERRUPTED } from "./runs.ts";
import { type Definition, definitionSchema, type Fields, type Playbook, playbookSchema } from "./saved_schema.ts";
import { openState, type State } from "./state.ts";
import { prepareJob } from "./tasks.ts";

const MOST_PLAYBOOKS = 200;
const RECENT_RUNS = 5;
const RECEIPT_LIFETIME = { ttlMs: 365 * DAY };

const savedSchema = z.object({
  format: z.literal(1),
  playbook: playbookSchema,
  /** It only grows: version N is its Nth entry. */
  versions: z.array(definitionSchema),
  /** Latest first. A run that failed or died never told its caller the id of its receipt. */
  recentRuns: z.array(z.string()),
});

const receiptSchema = z.object({
  format: z.literal(1),
  playbookRunId: z.string(),
  playbookId: z.string(),
  version: z.number(),
  runId: z.string(),
  target: z.string(),
  input: z.record(z.string(), z.unknown()),
  status: z.enum(["running", "completed", "partial", "failed"]),
  gate: z.string().optional(),
  createdAt: z.string(),
  finishedAt: z.string().optional(),
  result: z.custom<JobResult>().optional(),
  error: z.string().optional(),
});

type Saved = z.infer<typeof savedSchema>;
export type Receipt = z.infer<typeof receiptSchema>;

export interface Current {
  playbook: Playbook;
  definition: Definition;
  recentRuns?: string[];
}

async function open(
  context: ToolContext,
): Promise<{ state: State; shelf: Records<Saved>; receipts: Records<Receipt> }> {
  const state = await openState(context, { fresh: true });
  return {
    state,
    shelf: new Records(context.store, `saved_playbook:${state.projectId}:`, savedSchema),
    receipts: new Records(context.store, `saved_playbook_run:${state.projectId}:`, receiptSchema),
  };
}

function found<T>(record: T | undefined, id: string): T {
  if (record) return record;
  const name = quote(shorten(id, 60));
  throw new ExplainedError(
    { en: `This project has no ${name} (not_found).`, ru: `В проекте нет ${name} (not_found).` },
    {
      hint: { en: "list_saved_playbooks gives the playbooks' ids.", ru: "Id сценариев покажет list_saved_playbooks." },
    },
  );
}

function current({ playbook, versions }: Saved): Current {
  return { playbook, definition: versions[playbook.version - 1] };
}

/** Refused when it is saved, not on the day that it is run. */
function checked({ execution, inputDefaults, acceptance }: Definition): Definition {
  const workflow = workflowNamed(execution.id, "unknown_execution_target");
  const { input } = readInput(workflow, inputDefaults ?? {});
  const words = workflow.unstored?.find((name) => input[name] !== undefined);
  if (words) {
    throw new ExplainedError({
      en: `inputDefaults cannot hold ${words}: messages are never stored. Pass it with each run.`,
      ru: `В inputDefaults нельзя указать ${words}: тексты сообщений не хранятся. Передавайте его при запуске.`,
    });
  }
  return { execution: { kind: execution.kind, id: workflow.id }, inputDefaults: input, acceptance };
}

export async function createSaved(
  { name, description, category, status = "active", ...fields }: Fields & { name: string; definition: Definition },
  context: ToolContext,
): Promise<Current> {
  const definition = checked(fields.definition);
  const { shelf } = await open(context);
  const inUse = [...(await shelf.list()).values()].filter(({ playbook }) => playbook.status !== "archived");
  if (inUse.length >= MOST_PLAYBOOKS) {
    throw new ExplainedError({
      en: `A project can have ${MOST_PLAYBOOKS} saved playbooks. Archive or update one.`,
      ru: `В проекте может быть не больше ${MOST_PLAYBOOKS} сценариев. Измените один из них или отправьте в архив.`,
    });
  }
  const [playbookId, createdAt] = [newId("pb", 16), iso(context.clock.now())];
  const playbook = { playbookId, name, description, category, status, version: 1, createdAt, updatedAt: createdAt };
  await shelf.put(playbookId, { format: 1, playbook, versions: [definition], recentRuns: [] });
  return { playbook, definition };
}

export async function listSaved({ status }: Fields, context: ToolContext): Promise<Playbook[]> {
  const all = [...(await (await open(context)).shelf.list()).values()].map(({ playbook }) => playbook);
  return all.filter((playbook) => status ? playbook.status === status : playbook.status !== "archived")
    .sort((a, b) => b.updatedAt.localeCompare(a.updatedAt));
}

export async function getSaved(
  { playbookId, version }: { playbookId: string; version?: number },
  context: ToolContext,
): Promise<Current> {
  const saved = found(await (await open(context)).shelf.get(playbookId), playbookId);
  if (version === undefined) return { ...current(saved), recentRuns: saved.recentRuns };
  const definition = found(saved.versions[version - 1], `${playbookId} v${version}`);
  return { playbook: { ...saved.playbook, version }, definition };
}

export async function updateSaved(
  { playbookId, definition, ...fields }: Fields & { playbookId: string },
  context: ToolContext,
): Promise<Current> {
  const next = definition && checked(definition);
  const saved = await (await open(context)).shelf.update(playbookId, (stored): Saved => {
    const { playbook, versions: old, recentRuns } = found(stored, playbookId);
    const versions = next && fingerprint(next) !== fingerprint(old.at(-1)) ? [...old, next] : old;
    const updatedAt = iso(context.clock.now());
    return {
      format: 1,
      playbook: { ...playbook, ...fields, version: versions.length, updatedAt },
      versions,
      recentRuns,
    };
  });
  return current(saved);
}

export async function runSaved(
  { playbookId, input }: { playbookId: string; input?: Input },
  context: ToolContext,
): Promise<JobResult> {
  const { state, shelf, receipts } = await open(context);
  const { playbook: { status, version, name }, definition } = current(found(await shelf.get(playbookId), playbookId));
  if (status !== "active") {
    throw new ExplainedError({
      en: `Only an active playbook runs, and this one is ${status} (playbook_not_active).`,
      ru: `Запустить можно только активный сценарий, а у этого статус ${status} (playbook_not_active).`,
    }, { hint: { en: "update_saved_playbook sets its status.", ru: "Статус меняет update_saved_playbook." } });
  }
  const workflow = workflowNamed(definition.execution.id, "execution_target_removed");
  const prepared = prepareJob(context, "run_saved_playbook", workflow, {
    input: { ...definition.inputDefaults, ...input },
    profileId: playbookId,
  });
  if ("status" in prepared) return prepared;
  const { job, key } = prepared;
  job.terms = { ...job.terms, acceptance: definition.acceptance, purpose: job.terms.purpose ?? name };

  const playbookRunId = newId("pbr", 16);
  const opened: Receipt = {
    format: 1,
    playbookRunId,
    playbookId,
    version,
    runId: job.execution.runId,
    target: workflow.id,
    input: job.terms.input,
    status: "running",
    createdAt: iso(context.clock.now()),
  };
  const close = (ending: Partial<Receipt>): Promise<void> =>
    receipts.put(playbookRunId, { ...opened, ...ending, finishedAt: iso(context.clock.now()) }, RECEIPT_LIFETIME);
  await receipts.put(playbookRunId, opened, RECEIPT_LIFETIME);
  await shelf.update(
    playbookId,
    (saved) => saved && { ...saved, recentRuns: [playbookRunId, ...saved.recentRuns].slice(0, RECENT_RUNS) },
  );
  const result = await startJob(context, state, job, { key }).catch(async (error) => {
    await close({ status: "failed", error: error instanceof ExplainedError ? context.say(error.prose) : undefined });
    throw error;
  });
  await close({
    runId: result.execution.runId,
    status: result.status === "completed" ? "completed" : "partial",
    gate: result.loop?.gate,
    result: withoutWords(result),
  });
  return { ...result, playbookRunId, version };
}

export async function getReceipt({ playbookRunId }: { playbookRunId: string }, context: ToolContext): Promise<Receipt> {
  const { state, receipts } = await open(context);
  const receipt = found(await receipts.get(playbookRunId), playbookRunId);
  const isAbandoned = receipt.status === "running" && !await state.runs.isAlive(receipt.runId);
  if (isAbandoned) return { ...receipt, status: "failed", error: context.say(INTERRUPTED) };
  return { ...receipt, result: receipt.result && fromRecord(receipt.result, context.say) };
}
