import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import type { App } from "../app/mod.ts";
import { countdown } from "../clock.ts";
import { TOOLSETS } from "../config/access.ts";
import { ExplainedError } from "../i18n/explained_error.ts";
import { type Prose, sentences } from "../i18n/prose.ts";
import { quote } from "../text/quote.ts";
import { type Command, requireSomethingToServe, requireToken } from "./command.ts";
import { ACCESS_FLAGS, TRANSPORT_FLAGS } from "./flags.ts";

interface Check {
  label: string;
  ok: boolean;
  prose: Prose;
  hint?: Prose;
}

/** The labels stay in English in every locale, because scripts read them. */
function localLines({ runtime: { config }, registry, local }: App): [string, string][] {
  const { access, transport, token, locale } = config;
  const absent = transport === "http"
    ? { en: "each request brings its own", ru: "каждый запрос передаёт свой" }
    : { en: "none, so only Telegram is served", ru: "нет, поэтому работает только Telegram" };
  const tools = registry.visible(transport === "http" ? { ...local, transport, token: token ?? "" } : local);
  return [
    ["Local configuration", "OK"],
    ["MCP protocols", "2025 initialize, 2026-07-28 server/discover"],
    ["Transport", transport],
    ["Mode", access.readOnly ? "read-only" : "read-write"],
    ["Toolsets", access.toolsets.length === TOOLSETS.length ? "all" : access.toolsets.join(", ")],
    ["Tools registered", `${tools.length} of ${registry.all.length}`],
    ["Teletype token", token ? "configured" : absent[locale]],
  ];
}

async function check(label: string, attempt: () => Promise<Prose>): Promise<Check> {
  try {
    return { label, ok: true, prose: await attempt() };
  } catch (error) {
    if (!(error instanceof ExplainedError)) throw error;
    return { label, ok: false, prose: error.prose, hint: error.hint };
  }
}

/** Every send is recorded there first. The folder itself is not made until then. */
async function tryDataFolder(folder: string): Promise<Prose> {
  let nearest = resolve(folder);
  while (!existsSync(nearest) && nearest !== dirname(nearest)) nearest = dirname(nearest);
  try {
    await Deno.remove(await Deno.makeTempFile({ dir: nearest }));
  } catch {
    throw new ExplainedError({
      en: `No file can be made in ${nearest}, so every send would stop. Name another folder in TELETYPE_MCP_DATA_DIR.`,
      ru:
        `В ${nearest} нельзя создать файл, поэтому отправка не сработает. Укажите другую папку в TELETYPE_MCP_DATA_DIR.`,
    });
  }
  return { en: `${folder} can be written.`, ru: `Запись в ${folder} возможна.` };
}

async function onlineChecks({ runtime }: App, signal: AbortSignal): Promise<Check[]> {
  const { config, teletype, observer, store, fetch, clock } = runtime;
  const checks: Check[] = [];
  if (config.token || !config.telegramBot && !config.redisUrl) {
    checks.push(
      await check("Teletype API", async () => {
        const timeLeft = countdown(config.callTimeoutMs);
        const project = await teletype.forCall(requireToken(config), { signal, observer, timeLeft }).project();
        const name = quote(project.name ?? project.id);
        return { en: `The token opens the project ${name}.`, ru: `Токен открывает проект ${name}.` };
      }),
    );
  }
  if (config.redisUrl) {
    checks.push(await check("Redis", () => store.ping().then(() => ({ en: "It answers.", ru: "Отвечает." }))));
  }
  const { dataDir } = config;
  if (dataDir && !config.redisUrl) checks.push(await check("Data folder", () => tryDataFolder(dataDir)));
  if (config.telegramBot) {
    const { checkTelegram } = await import("../telegram/check.ts");
    const chatId = config.telegram?.chatId;
    const findings = await checkTelegram({ bot: config.telegramBot, chatId, store, fetch, clock, signal });
    checks.push(...findings.map((finding) => ({ label: "Telegram", ...finding })));
  }
  return checks;
}

export const command: Command = {
  flags: {
    ...TRANSPORT_FLAGS,
    ...ACCESS_FLAGS,
    online: {
      help: { en: "Also try the token, the storage and Telegram", ru: "Проверить также токен, хранилище и Telegram" },
    },
  },
  async run(invocation): Promise<number> {
    const { flags, say, out, err } = invocation;
    const app = await invocation.openApp();
    const { config } = app.runtime;
    // A new user of Telegram alone runs this to learn the chat id that the configuration still lacks.
    if (!(flags.online && config.telegramBot)) requireSomethingToServe(config);
    for (const [label, value] of localLines(app)) out(`${label}: ${value}`);
    if (!flags.online) {
      out(say({
        en: "No API call was made. `doctor --online` tries the token.",
        ru: "Запросы к API не выполнялись. Проверить токен: `doctor --online`.",
      }));
      return 0;
    }
    const checks = await onlineChecks(app, invocation.interrupted);
    for (const { label, ok, prose, hint } of checks) {
      (ok ? out : err)(`${label}: ${ok ? "OK" : "FAILED"}. ${say(sentences(prose, hint))}`);
    }
    return checks.every(({ ok }) => ok) ? 0 : 1;
  },
};
