import * as z from "zod";
import { quote } from "../../text/quote.ts";
import { countScore, type Finding, type Score } from "../report.ts";
import { defineWorkflow, type Workflow } from "../workflow.ts";
import { assignments, heldBy, onShift, readTeam } from "./assignment.ts";
import { channel, describeScope, readWaiting } from "./scope.ts";

export const rebalanceLoad: Workflow = defineWorkflow({
  id: "rebalance-load",
  title: { en: "Rebalance the load", ru: "Распределить нагрузку" },
  passesWhen: {
    en: "Every waiting dialog is held by someone on shift.",
    ru: "Каждый ожидающий диалог ведёт оператор на смене.",
  },
  guidance: {
    en: "Only the user knows who is on shift: never guess on_shift. Assigning sends nothing to customers.",
    ru: "Кто на смене, знает только пользователь: не угадывайте on_shift. При назначении клиентам ничего не уходит.",
  },
  gatePolicy: "ship",
  input: z.object({ on_shift: onShift, channel }),
  renewable: ["on_shift"],
  steps: (start) => start.read("team", readTeam).read("queue", readWaiting),
  assess({ team: { shift, attends }, queue: { waiting } }, { input, say }) {
    const moving = waiting.filter((wait) => !attends(wait));
    const { unassigned = [], away = [] } = Object.groupBy(
      moving,
      ({ dialog }) => dialog.operator ? "away" : "unassigned",
    );
    const label = say({ en: "Held by someone off shift", ru: "У операторов вне смены" });
    const isUnknown = !shift && waiting.length > 0;
    const offShift: Score = isUnknown
      ? { label, value: null, status: "unknown", primary: true }
      : countScore(label, away.length);
    const unattended: Finding = {
      findingId: "unattended",
      workstream: "unassigned",
      severity: "high",
      title: say({
        en: `Waiting with nobody on shift to answer: ${moving.length}`,
        ru: `Ждут, но на смене ими никто не занят: ${moving.length}`,
      }),
      whyItMatters: say({ en: "No one is going to answer them.", ru: "На эти обращения никто не ответит." }),
      howToFix: [say({ en: "Assign them.", ru: "Назначьте операторов." })],
      subjects: moving.map(({ dialog }) => dialog.id),
      remedy: assignments(moving, waiting, shift),
    };
    const presence = say({
      en: "Teletype's API does not tell who is at work, so the gate cannot pass without on_shift. Ask the user for " +
        "the names and pass them to verify_task as input.on_shift.",
      ru: "API Teletype не сообщает, кто сейчас работает, поэтому без on_shift проверка не пройдёт. Узнайте имена у " +
        "пользователя и передайте их в verify_task как input.on_shift.",
    });
    const [count, scope] = [waiting.length, describeScope(input, say)];
    const loads = shift?.map((operator) => `${quote(operator.name)} ${heldBy(operator, waiting)}`).join(", ");
    return {
      summary: [
        say({ en: `${count} waiting (${scope}).`, ru: `Ждут ответа: ${count} (${scope}).` }),
        ...loads
          ? [say({
            en: `On shift: ${loads}. Nothing is moved between them.`,
            ru: `На смене: ${loads}. Между ними диалоги не переносятся.`,
          })]
          : [],
      ],
      scores: {
        unassigned: countScore(say({ en: "Unassigned", ru: "Без оператора" }), unassigned.length),
        off_shift: offShift,
      },
      findings: moving.length > 0 ? [unattended] : [],
      limitations: isUnknown ? [presence] : [],
    };
  },
});
