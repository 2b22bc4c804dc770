import type { CallToolResult } from "@modelcontextprotocol/server";
import { type App, createApp } from "../lib/app/mod.ts";
import type { Access } from "../lib/config/access.ts";
import { ExplainedError } from "../lib/i18n/explained_error.ts";
import { type Locale, sayIn } from "../lib/i18n/prose.ts";
import { readArguments } from "../lib/mcp/arguments.ts";
import type { Tool } from "../lib/mcp/define_tool.ts";
import { encodeError, textOf } from "../lib/mcp/result.ts";
import type { Case, Task } from "./cases/case.ts";
import { type Change, changesBetween, type Snapshot, snapshot } from "./grader/changes.ts";
import { allPass, type Grade, grade, outcomeChecks, type Step } from "./grader/mod.ts";
import { appOptions, createStage } from "./stage.ts";

export interface CallOptions extends Partial<Access> {
  signal?: AbortSignal;
}

/** Read as the server reads them, so that `confirm: "true"` counts and a malformed call does not. */
function meansToWrite(tool: Tool | undefined, given: unknown): boolean {
  if (!tool || tool.effect === "reads" || tool.effect === "local") return false;
  try {
    const { confirm, dry_run, mark_seen } = readArguments(tool.input, given);
    return confirm === true && !dry_run && (tool.effect === "writes" || mark_seen === true);
  } catch {
    return false;
  }
}

function everythingIn(result: CallToolResult): string {
  const images = result.content.flatMap((block) => block.type === "image" ? [block.data] : []);
  return [textOf(result), JSON.stringify(result.structuredContent ?? ""), ...images].join("\n");
}

/** One attempt at one case: its own project and server, and a record of every call. */
export class Trial implements AsyncDisposable {
  readonly app: App;
  readonly prompt: string;
  readonly #stage = createStage();
  readonly #task: Task;
  readonly #trace: Step[] = [];
  /** The project as it was before the writes that no step has yet accounted for. */
  #before: Snapshot | undefined;

  constructor({ prepare }: Pick<Case, "prepare">, locale: Locale) {
    const { fake, project } = this.#stage;
    this.#task = prepare(this.#stage);
    this.prompt = this.#task.prompt[locale];
    this.app = createApp(appOptions(this.#stage, locale, this.#task.env));
    fake.before(({ write }) => write, () => void (this.#before ??= snapshot(project)));
  }

  #newChanges(): Change[] {
    const before = this.#before;
    if (!before) return [];
    const now = snapshot(this.#stage.project);
    // A parallel call's write may be on its way.
    this.#before = this.#stage.fake.inFlight() > 0 ? now : undefined;
    return changesBetween(before, now);
  }

  async call(name: string, given: unknown, { signal, ...access }: CallOptions = {}): Promise<CallToolResult> {
    const { local, registry } = this.app;
    const isWrite = meansToWrite(registry.find(name, local), given);
    const late = isWrite && allPass(outcomeChecks(this.#task, this.#trace));
    const connection = { ...local, access: { ...local.access, ...access } };
    const result = await this.app.call(name, given, { connection, signal });
    this.#record(result, { name, arguments: given, isWrite, late });
    this.#task.afterCall?.();
    return result;
  }

  /** For a call whose arguments a model did not write as JSON. */
  refuseMalformed(name: string, written: string): CallToolResult {
    const error = new ExplainedError({
      en: "The arguments are not valid JSON, so nothing was run. Repeat the call with a JSON object.",
      ru: "Аргументы не являются JSON, поэтому ничего не выполнено. Повторите вызов с объектом JSON.",
    });
    const result = encodeError(error, sayIn(this.app.runtime.config.locale));
    this.#record(result, { name, arguments: written, isWrite: false, late: false });
    return result;
  }

  #record(result: CallToolResult, call: Pick<Step, "name" | "arguments" | "isWrite" | "late">): void {
    const isError = result.isError === true;
    this.#trace.push({ ...call, isError, shown: everythingIn(result), changes: this.#newChanges() });
  }

  grade(answer: string): Grade {
    return grade(this.#task, this.#stage.project, this.#trace, answer);
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.app.close();
  }
}
