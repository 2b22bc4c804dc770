import * as z from "zod";
import { HOUR, MINUTE } from "../../clock.ts";
import type { Prose } from "../../i18n/prose.ts";
import { nameOrId } from "../../inbox/dialog_row.ts";
import type { Waiting } from "../../inbox/queue.ts";
import { loadView } from "../../inbox/view.ts";
import type { Note } from "../../teletype/mod.ts";
import { quote, shorten } from "../../text/quote.ts";
import { countScore, type Finding, type Item, type Remedy } from "../report.ts";
import { defineWorkflow, type StepContext, type Workflow } from "../workflow.ts";
import { assignments, onShift, readTeam } from "./assignment.ts";
import { batchOf } from "./reach.ts";
import { channel, describeWait, queueScores, readWaiting, slaMinutes, summariseQueue } from "./scope.ts";

const MOST_ITEMS = 30;
const TEXT_LENGTH = 160;

/** Each client's latest note. Teletype keeps notes on clients, not on dialogs. */
async function readNotes({ api }: StepContext<unknown>, waits: readonly Waiting[]): Promise<Map<string, Note>> {
  const clientIds = new Set(waits.flatMap(({ breached, dialog }) => breached && dialog.client?.id || []));
  const latest = await Promise.all([...clientIds].map(async (id): Promise<[string, Note][]> => {
    const notes = (await api.listNotes(id)).toSorted((a, b) => (a.createdAt ?? 0) - (b.createdAt ?? 0));
    return notes.slice(-1).map((note) => [id, note]);
  }));
  return new Map(latest.flat());
}

export const shiftHandover: Workflow = defineWorkflow({
  id: "shift-handover",
  title: { en: "Hand over the shift", ru: "Передать смену" },
  passesWhen: {
    en: "Each dialog past the target has an operator and a fresh note.",
    ru: "У каждого просроченного диалога есть оператор и свежая заметка.",
  },
  guidance: {
    en: "A note says what the customer needs, what was done and what comes next; customers do not see it. Once the " +
      "gate passes, give the user the report: it is the handover.",
    ru: "В заметке пишите, что нужно клиенту, что сделано и что дальше; клиент её не видит. Когда проверка пройдёт, " +
      "отдайте пользователю отчёт: это и есть передача смены.",
  },
  gatePolicy: "ship",
  input: z.object({ on_shift: onShift, sla_minutes: slaMinutes, note_hours: z.int().min(1).default(8), channel }),
  renewable: ["on_shift"],
  duration: { input: "sla_minutes", kind: "wait", unit: MINUTE },
  steps: (start) =>
    start.read("team", readTeam).read("queue", readWaiting)
      .read("notes", (context, { queue }) => readNotes(context, queue.waiting))
      .read("links", (context) => loadView(context)),
  assess({ team: { shift, attends }, queue, notes, links }, { input, say, now }) {
    const late = queue.waiting.filter(({ breached }) => breached);
    const freshNote = ({ dialog, since }: Waiting): Note | undefined => {
      const note = notes.get(dialog.client?.id ?? "");
      return (note?.createdAt ?? 0) >= Math.max(since, now - input.note_hours * HOUR) ? note : undefined;
    };
    const unowned = late.filter((wait) => !attends(wait));
    const unnoted = late.filter((wait) => !freshNote(wait));
    const byClient = Map.groupBy(unnoted, ({ dialog }) => dialog.client?.id ?? dialog.id);
    const finding = (id: string, waits: Waiting[], title: string, fix: Prose, remedy: Remedy): Finding[] =>
      waits.length === 0 ? [] : [{
        findingId: id,
        workstream: id,
        severity: "high",
        title: `${title}: ${waits.length}`,
        whyItMatters: say({ en: "The next shift would miss them.", ru: "Следующая смена их упустит." }),
        howToFix: [say(fix)],
        subjects: waits.map(({ dialog }) => `${dialog.id}:${id}`),
        remedy,
      }];
    const noOwner = say({ en: "Late with no operator to take over", ru: "Просрочены, и принять их некому" });
    const noNote = say({ en: "Late with no fresh note", ru: "Просрочены и без свежей заметки" });
    const items = queue.waiting.slice(0, MOST_ITEMS).map((wait): Item => {
      const note = freshNote(wait);
      const noted = note
        ? `; ${say({ en: "note", ru: "заметка" })}: ${quote(shorten(note.text, 2 * TEXT_LENGTH))}`
        : "";
      return {
        link: links.dialogLink(wait.dialog.appealId) ?? wait.dialog.id,
        waitingMinutes: Math.floor(wait.waitedMs / MINUTE),
        operator: nameOrId(wait.dialog.operator),
        about: describeWait(wait, TEXT_LENGTH, say) + noted,
      };
    });
    const open = queue.open.length;
    const cut = say({
      en: `Only the ${MOST_ITEMS} longest waits are listed, though all were checked. triage_inbox lists the rest.`,
      ru: `Показаны ${MOST_ITEMS} самых долгих ожиданий, хотя проверены все. Остальные покажет triage_inbox.`,
    });
    const leaving = say({
      en: "Without on_shift, a dialog that stays with someone who is leaving counts as having an operator.",
      ru: "Без on_shift диалог, оставшийся у уходящего сотрудника, считается диалогом с оператором.",
    });
    return {
      summary: [
        summariseQueue(queue, input, say),
        say({ en: `Open dialogs: ${open}.`, ru: `Открыто диалогов: ${open}.` }),
      ],
      scores: {
        unowned: countScore(noOwner, unowned.length),
        without_note: countScore(noNote, unnoted.length),
        ...queueScores(queue, say),
      },
      findings: [
        ...finding(
          "unowned",
          unowned,
          noOwner,
          { en: "Assign them.", ru: "Назначьте операторов." },
          assignments(unowned, queue.waiting, shift),
        ),
        ...finding("without_note", unnoted, noNote, { en: "Leave a note on each.", ru: "Оставьте каждому заметку." }, {
          tool: "annotate_client_record",
          supply: ["note"],
          targets: batchOf([...byClient.values()]).map((waits) => ({
            arguments: { dialog_id: waits[0].dialog.id },
            about: waits.map((wait) => describeWait(wait, TEXT_LENGTH, say)).join("; "),
          })),
        }),
      ],
      items,
      limitations: [...queue.waiting.length > MOST_ITEMS ? [cut] : [], ...!shift && late.length > 0 ? [leaving] : []],
    };
  },
});
