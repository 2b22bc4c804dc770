// What a goal says beyond naming its playbook. A limit or a scope that cannot be read is asked for, never dropped.
import type { Prose } from "../i18n/prose.ts";
import type { TeletypeApi } from "../teletype/mod.ts";
import { fold } from "../text/fold.ts";
import { durationIn } from "./duration.ts";
import type { Input } from "./report.ts";
import { stemsOf } from "./words.ts";
import type { Workflow } from "./workflow.ts";

const CHANNEL_WORDS =
  /(?<!\p{L})(?:(?:telegram|whats ?app|viber|instagram|e-?mail|телег|в[ао]т?[сц]ап|вайбер|инст[аеуы]|вконтакте|почт[аеуы])\p{L}*|vk|sms|tg|вк|смс|тг)(?!\p{L})/u;
const OWNER_WORDS =
  /(?<!\p{L})(?:my|mine|мои|моих|assigned to|(?!(?:it|let|who|that|there|what|here|he|she|\p{L}*(?:one|body|day|week|team))['’])\p{L}+['’]s)(?!\p{L})/u;

/** The input, and under it what the goal itself sets, such as "longer than 30 minutes". */
export function inputFor({ duration }: Workflow, goal: string, given: Input): Input {
  const length = duration && durationIn(goal, duration.kind);
  if (!duration || typeof length !== "number") return given;
  return { [duration.input]: Math.max(1, Math.ceil(length / duration.unit)), ...given };
}

/** The inputs that the goal speaks of and the caller did not give. `names` are the project's own, by input. */
export function unreadInput(
  { duration, input: { shape } }: Workflow,
  goal: string,
  given: Input,
  names: { channel?: string[]; operator?: string[] } = {},
): string[] {
  const [text, stems] = [fold(goal), new Set(stemsOf(goal))];
  const says = (name: string): boolean => stemsOf(name).length > 0 && stemsOf(name).every((stem) => stems.has(stem));
  const spoken = {
    ...duration && { [duration.input]: durationIn(goal, duration.kind) === "unclear" },
    channel: CHANNEL_WORDS.test(text) || names.channel?.some(says),
    operator: OWNER_WORDS.test(text) || names.operator?.flatMap((name) => name.split(" ")).some(says),
  };
  return Object.entries(spoken).flatMap(([name, isSpoken]) => isSpoken && name in shape && !given[name] ? name : []);
}

export async function projectNames(
  api: TeletypeApi,
  { input: { shape } }: Workflow,
): Promise<{ channel: string[]; operator: string[] }> {
  const lists = await Promise.all([
    "channel" in shape ? api.channels() : [],
    "operator" in shape ? api.operators() : [],
  ]);
  const [channel, operator] = lists.map((list) => list.map(({ name }) => name));
  return { channel, operator };
}

export function askForUnread({ id }: Workflow, unread: readonly string[]): Prose {
  const names = unread.map((name) => `input.${name}`).join(", ");
  return {
    en:
      `The goal seems to set ${names}, which cannot be read from it. Pass that to ${id}; if no such limit is meant, ` +
      "call run_playbook without it.",
    ru: `Похоже, цель задаёт ${names}, но прочитать это из неё нельзя. Передайте значение в ${id}; если ограничения ` +
      "нет, вызовите run_playbook без него.",
  };
}

/** A goal may quote a message, and messages are not stored. */
export function withoutQuotes(goal: string): string {
  return goal.replace(/"[^"]*"|«[^«»]*»|“[^“”]*”|(?<!\p{L})'[^']*'(?!\p{L})/gu, "…").replace(/(:\s|\n)[^]*/, "");
}
