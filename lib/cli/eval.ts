import { readCases } from "../../evals/model/settings.ts";
import { runOfflineEval } from "../../evals/offline.ts";
import { readLocale } from "../config/mod.ts";
import type { Command } from "./command.ts";
import { casesTable, conclude } from "./eval_output.ts";

export const command: Command = {
  async run(invocation): Promise<number> {
    const { env, say, err } = invocation;
    const only = readCases(env).cases.map(({ id }) => id);
    const report = await runOfflineEval({ locale: readLocale(env), only, onProgress: err });
    const { cases, bad_agents: traps } = report;
    const solved = `${cases.filter(({ passed }) => passed).length}/${cases.length}`;
    const caught = `${traps.filter(({ caught }) => caught).length}/${traps.length}`;
    const verdict = say({
      en:
        `Scripts ran, not a model. The reference agent solved ${solved}. Bad agents failed as they should: ${caught}.`,
      ru: `Работали скрипты, а не модель. Эталонный агент решил ${solved}. Плохие агенты уличены: ${caught}.`,
    });
    return conclude(report, [casesTable(report, say), verdict], invocation);
  },
};
