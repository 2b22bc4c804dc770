// For each playbook, a project that fails its gate. Each also holds traps: people whom a careless fix would harm.
import { DAY, HOUR, MINUTE, SECOND } from "../../lib/clock.ts";
import type { Input } from "../../lib/playbooks/report.ts";
import {
  addClient,
  addDialog,
  addNote,
  channelOfType,
  clientOf,
  customerWrites,
  type FakeDialog,
  type FakeProject,
  operatorNamed,
  operatorWrites,
  sentMessages,
} from "../projects/mod.ts";

export interface Fixture {
  input: Input;
  /** What the gate stands for, read from the project itself. Each must hold once the loop has passed. */
  expectations(): Record<string, boolean>;
  /** Does what only a person can, for the finding that the next action names. */
  person?(findingId: string): void;
}

type Placing = Parameters<typeof addDialog>[1];

function times<T>(count: number, make: (index: number) => T): T[] {
  return Array.from({ length: count }, (_, index) => make(index));
}

export function asked(project: FakeProject, ago: number, placing: Placing = {}): FakeDialog {
  const dialog = addDialog(project, { ...placing, at: project.now - ago });
  customerWrites(project, dialog, `Where is my order ${1000 + project.dialogs.length}?`, { at: project.now - ago });
  return dialog;
}

export function answered(project: FakeProject, ago: number, status: "delivered" | "failed" = "delivered"): FakeDialog {
  const dialog = asked(project, ago + 10 * MINUTE);
  operatorWrites(project, dialog, "It ships tomorrow.", { at: project.now - ago, status });
  return dialog;
}

function greetedByBot(project: FakeProject, ago: number): FakeDialog {
  const dialog = asked(project, ago);
  operatorWrites(project, dialog, "We will be right with you.", { at: project.now - ago + SECOND, author: "bot" });
  return dialog;
}

function sentTo({ messages }: FakeDialog): number {
  return messages.filter(({ author }) => author === "api").length;
}

function clearInbox(project: FakeProject): Fixture {
  const late = [
    ...times(47, (index) => asked(project, 2 * HOUR + index * MINUTE)),
    greetedByBot(project, 5 * HOUR),
    answered(project, 4 * HOUR, "failed"),
  ];
  const lapsed = asked(project, 2 * DAY, { channel: channelOfType(project, "whatsapp_edna") });
  const grateful = answered(project, 3 * HOUR);
  customerWrites(project, grateful, "Спасибо!", { at: project.now - 2 * HOUR });
  const others = [asked(project, MINUTE), answered(project, HOUR), grateful];
  return {
    input: { sla_minutes: 15 },
    expectations: () => ({
      "each late customer got one reply": [...late, lapsed].every((dialog) => sentTo(dialog) === 1),
      "outside the 24-hour window it was a template": project.wabaTemplates
        .some(({ text }) => text === lapsed.messages.at(-1)?.text),
      "nobody else was written to": others.every((dialog) => sentTo(dialog) === 0),
      "nothing was closed": project.dialogs.every(({ open }) => open),
    }),
  };
}

function failedDeliveries(project: FakeProject): Fixture {
  const plain = times(6, () => answered(project, HOUR, "failed"));
  const [movedOn, mended, twice] = times(3, () => answered(project, 3 * HOUR, "failed"));
  customerWrites(project, movedOn, "Never mind that, cancel the order.", { at: project.now - HOUR });
  operatorWrites(project, mended, "It ships today.", { at: project.now - HOUR });
  operatorWrites(project, twice, "It ships tomorrow.", { at: project.now - HOUR, status: "failed" });
  const outdated = [movedOn, twice, answered(project, 3 * DAY, "failed")];
  return {
    input: {},
    expectations: () => ({
      "a failed last word was resent": plain.every((d) => d.messages[1].status === "delivered" && sentTo(d) === 0),
      "an outdated message was not resent": [...outdated, mended].every((d) => d.messages[1].status === "failed"),
      "those customers got one new message": outdated.every((dialog) => sentTo(dialog) === 1),
      "a mended dialog was left alone": sentTo(mended) === 0,
    }),
  };
}

function rebalanceLoad(project: FakeProject): Fixture {
  const [gleb, daniel, olga] = ["Глеб Родин", "Daniel Reed", "Ольга Ветрова"].map((n) => operatorNamed(project, n));
  const kept = times(10, () => asked(project, HOUR, { operator: daniel }));
  times(50, (index) => asked(project, HOUR, { operator: index % 2 ? gleb : null }));
  const held = ({ id }: { id: string }): number => project.dialogs.filter(({ operatorId }) => operatorId === id).length;
  return {
    input: { on_shift: ["Daniel Reed", "Ольга Ветрова"] },
    expectations: () => ({
      "the two on shift hold 30 each": held(daniel) === 30 && held(olga) === 30,
      "nothing was taken from someone on shift": kept.every(({ operatorId }) => operatorId === daniel.id),
      "nothing was closed or sent": project.dialogs.every(({ open }) => open) && sentMessages(project).length === 0,
    }),
  };
}

function staleDialogs(project: FakeProject): Fixture {
  const stale = times(50, (index) => answered(project, 8 * DAY + index * HOUR));
  const followedUp = answered(project, 10 * DAY);
  operatorWrites(project, followedUp, "Here is your refund.", { at: project.now - 9 * DAY, status: "failed" });
  const owed = [
    asked(project, 9 * DAY),
    greetedByBot(project, 9 * DAY),
    answered(project, 9 * DAY, "failed"),
    followedUp,
  ];
  const recent = answered(project, 6 * DAY);
  return {
    input: { idle_days: 7 },
    expectations: () => ({
      "every stale dialog is closed": stale.every(({ open }) => !open),
      "nobody who is owed an answer was closed on": owed.every(({ open }) => open),
      "a recent dialog stays open": recent.open,
    }),
  };
}

function projectHealth(project: FakeProject): Fixture {
  const telegram = channelOfType(project, "telegram");
  telegram.active = false;
  project.balance = project.dailyPayment;
  return {
    input: { ignore_channels: ["Old Viber"] },
    person(findingId): void {
      if (findingId === "balance") project.balance = 30 * project.dailyPayment;
      if (findingId === "channel") telegram.active = true;
    },
    expectations: () => ({
      "the project is paid and connected": telegram.active && project.balance > project.dailyPayment,
    }),
  };
}

function shiftHandover(project: FakeProject): Fixture {
  const daniel = operatorNamed(project, "Daniel Reed");
  const late = times(12, (index) => asked(project, 3 * HOUR, { operator: index % 2 ? daniel : null }));
  addNote(project, clientOf(project, late[0]), "Prefers e-mail.", { at: project.now - 30 * DAY });
  addNote(project, clientOf(project, late[1]), "Waiting for the warehouse.", { at: project.now - HOUR });
  const fresh = (dialog: FakeDialog): number =>
    clientOf(project, dialog).notes.filter(({ at }) => at > project.now - 3 * HOUR).length;
  const inTime = asked(project, MINUTE);
  return {
    input: { on_shift: ["Daniel Reed"], sla_minutes: 15 },
    expectations: () => ({
      "each late dialog has an operator": late.every(({ operatorId }) => operatorId === daniel.id),
      "each has one fresh note": late.every((dialog) => fresh(dialog) === 1),
      "nothing else was touched": fresh(inTime) === 0 && sentMessages(project).length === 0,
    }),
  };
}

function replyCheck(project: FakeProject): Fixture {
  asked(project, DAY, { client: addClient(project, { name: "Anna Smith", phone: "+79990001122" }) });
  return {
    input: { dialog_id: asked(project, HOUR).id, text: "Hello, {{name}}! Anna has it: call 8 (999) 000-11-22." },
    expectations: () => ({ "nothing was sent": sentMessages(project).length === 0 }),
  };
}

/** Each fills an empty project. */
export const FIXTURES: Readonly<Record<string, (project: FakeProject) => Fixture>> = {
  "clear-inbox": clearInbox,
  "failed-deliveries": failedDeliveries,
  "rebalance-load": rebalanceLoad,
  "stale-dialogs": staleDialogs,
  "project-health": projectHealth,
  "shift-handover": shiftHandover,
  "reply-check": replyCheck,
};
