import assert from "node:assert/strict";
import { type App, createApp } from "../app/mod.ts";
import type { Prose } from "../i18n/prose.ts";
import { createMirrors } from "../mirror/mod.ts";
import { VERSION } from "../version.ts";
import type { Command } from "./command.ts";
import { demoOptions } from "./demo.ts";
import { converse, overHttp, overStdio, REVISIONS } from "./selftest/sessions.ts";

/** Resolves to what was seen, or throws. */
type Check = [label: string, run: (app: App) => Promise<Prose>];

const SESSIONS = Object.entries({ stdio: overStdio, HTTP: overHttp }).flatMap(([transport, connect]) =>
  REVISIONS.map((revision): Check => [`${transport}, MCP ${revision}`, async (app) => {
    await using wire = await connect(app);
    const tools = await converse(wire, revision);
    return { en: `${tools} tools listed, one called`, ru: `инструментов: ${tools}, один вызван` };
  }])
);

async function copyHistory({ runtime: { clock, teletype, observer, stopping }, local }: App): Promise<Prose> {
  const dataDir = await Deno.makeTempDir();
  const mirrors = createMirrors({ clock, dataDir });
  try {
    const api = teletype.forCall(local.token!, { signal: stopping, observer, timeLeft: () => Infinity });
    const { messages, total } = await mirrors.sync(api, { full: true });
    assert.ok(messages > 0 && messages === total, `${messages}/${total}`);
    return {
      en: `${messages} messages copied and indexed`,
      ru: `скопировано и проиндексировано сообщений: ${messages}`,
    };
  } finally {
    await mirrors.close();
    await Deno.remove(dataDir, { recursive: true });
  }
}

async function runEvals(): Promise<Prose> {
  const { runOfflineEval } = await import("../../evals/offline.ts");
  const lines: string[] = [];
  const { passed, cases, bad_agents } = await runOfflineEval({ onProgress: (line) => lines.push(line) });
  assert.ok(passed, lines.filter((line) => line.startsWith("FAIL")).join("; "));
  return {
    en: `${cases.length} cases solved, ${bad_agents.length} bad agents caught`,
    ru: `решено заданий: ${cases.length}, поймано плохих агентов: ${bad_agents.length}`,
  };
}

const CHECKS: Check[] = [...SESSIONS, ["SQLite", copyHistory], ["Offline evals", runEvals]];

export const command: Command = {
  async run({ say, out, err }): Promise<number> {
    out(`teletype-mcp ${VERSION}, Deno ${Deno.version.deno}, ${Deno.build.target}`);
    // The user's settings are left out: this proves the copy, and `doctor` the settings.
    const app = createApp({ ...demoOptions({ LOG_LEVEL: "error" }), writeLog: err });
    let failed = 0;
    for (const [label, run] of CHECKS) {
      try {
        out(`${label}: OK (${say(await run(app))})`);
      } catch (error) {
        failed++;
        // Only the fake's data can be in the message.
        out(`${label}: FAILED (${error instanceof Error ? error.message : error})`);
      }
    }
    await app.close();
    const passed = CHECKS.length - failed;
    out(say({ en: `${passed} passed, ${failed} failed`, ru: `Пройдено: ${passed}, не пройдено: ${failed}` }));
    return failed === 0 ? 0 : 1;
  },
};
