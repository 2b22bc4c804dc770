import type { Say } from "../i18n/prose.ts";
import type { Command, Flag } from "./command.ts";
import { COMMANDS } from "./commands.ts";
import { COMMON_FLAGS } from "./flags.ts";
import { definitions } from "./table.ts";

function flagRow([name, { short, value, help }]: [string, Flag], say: Say): [string, string] {
  return [`--${name}${short ? `, -${short}` : ""}${value ? ` ${value}` : ""}`, say(help)];
}

/** Without a name, the help for the whole program. */
export function help(name: string | undefined, command: Command, say: Say): string {
  const usage = name ? [name, ...command.operands ?? []].join(" ") : "[COMMAND]";
  const commands = Object.entries(COMMANDS).map(([known, { summary }]): [string, string] => [known, say(summary)]);
  const flags = Object.entries({ ...command.flags, ...COMMON_FLAGS }).map((entry) => flagRow(entry, say));
  return [
    `${say({ en: "Usage", ru: "Запуск" })}: teletype-mcp ${usage} [FLAGS]`,
    name ? say(COMMANDS[name].summary) : `${say({ en: "Commands", ru: "Команды" })}:\n${definitions(commands)}`,
    `${say({ en: "Flags", ru: "Флаги" })}:\n${definitions(flags)}`,
    ...name ? [] : [say({
      en:
        "Set TELETYPE_API_TOKEN to the project's token. Over HTTP, each request brings its own in X-Teletype-Api-Token.",
      ru: "Токен проекта задаётся в TELETYPE_API_TOKEN. По HTTP каждый запрос передаёт свой в X-Teletype-Api-Token.",
    })],
  ].join("\n\n");
}
