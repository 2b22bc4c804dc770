import { createFakeTeletype } from "../../evals/fake/mod.ts";
import { seedProject } from "../../evals/projects/mod.ts";
import type { AppOptions } from "../app/mod.ts";
import { systemClock } from "../clock.ts";
import { type Environment, readConfig } from "../config/mod.ts";
import { unquoted } from "../config/variables.ts";
import type { Prose } from "../i18n/prose.ts";
import { ownCommand } from "./launch.ts";

// A name that can never resolve, so that no request for the demo can leave the process.
const DEMO_ORIGIN = "https://demo.teletype.invalid";

/** The server's options on the fake project, whatever real token or storage the environment names. */
export function demoOptions(env: Environment): AppOptions {
  const project = seedProject("demo", { now: systemClock.now() });
  const fake = createFakeTeletype({ project, clock: systemClock, keepLog: false });
  const asksInTelegram = unquoted(env.TELETYPE_MCP_APPROVAL ?? "").toLowerCase() === "telegram";
  return {
    config: readConfig({
      ...env,
      TELETYPE_API_TOKEN: project.token,
      TELETYPE_API_BASE: `${DEMO_ORIGIN}/public/api/v1`,
      // The project is made anew at each start, so anything stored about it would be wrong at the next.
      TELETYPE_MCP_DATA_DIR: ":memory:",
      TELETYPE_MCP_KEEP_HISTORY: undefined,
      REDIS_URL: undefined,
      // A second poller on a real bot would take the answers that the real server is waiting for.
      TELEGRAM_BOT_TOKEN: undefined,
      ...asksInTelegram && { TELETYPE_MCP_APPROVAL: "client" },
    }),
    fetch: fake.fetch,
  };
}

export function demoWelcome(url: string): Prose {
  const clients = [
    `  Claude Code  claude mcp add --transport http teletype-demo ${url}`,
    `  Codex        codex mcp add teletype-demo --url ${url}`,
    `  Cursor       {"mcpServers": {"teletype-demo": {"url": "${url}"}}}`,
  ].join("\n");
  const own = ownCommand(["-A"]).map((word) => word.includes(" ") ? `"${word}"` : word).join(" ");
  const call = `  ${own} call triage_inbox --url ${url}`;
  return {
    en: `The demo project is at ${url}. It needs no token, and nothing reaches a real customer.\n\n` +
      `Connect a client, and ask "Who is waiting for an answer?"\n${clients}\n\n` +
      `Or try it from another terminal:\n${call}\n\nCtrl-C stops it.`,
    ru: `Учебный проект доступен по адресу ${url}. Токен не нужен, настоящим клиентам ничего не уйдёт.\n\n` +
      `Подключите клиент и спросите: «Кто ждёт ответа?»\n${clients}\n\n` +
      `Или попробуйте из другого терминала:\n${call}\n\nОстановить: Ctrl-C.`,
  };
}
