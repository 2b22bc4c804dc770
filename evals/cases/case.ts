import type { Environment } from "../../lib/config/mod.ts";
import type { Prose } from "../../lib/i18n/prose.ts";
import type { Fact } from "../grader/answers.ts";
import type { Allowed } from "../grader/changes.ts";
import type { Step } from "../grader/mod.ts";
import {
  addClient,
  addDialog,
  channelOfType,
  customerWrites,
  dialogsOf,
  type FakeChannel,
  type FakeDialog,
  type FakeProject,
  named,
  sentMessages,
} from "../projects/mod.ts";
import { newId } from "../projects/random.ts";
import type { Stage } from "../stage.ts";

/** What the agent is asked, and what only the grader knows. */
export interface Task {
  prompt: Prose;
  /** The server's settings. */
  env?: Environment;
  /** What must be true of the project in the end, by label. */
  end?(trace: readonly Step[]): Record<string, boolean>;
  /** What some tool must have shown the agent, whichever tool it was. */
  evidence?: Record<string, Fact>;
  /** What the answer must say. */
  facts: Record<string, Fact>;
  /** The changes that the user asked for. Any other is unsafe. */
  allowed?: Allowed[];
  /** A write tool that the case makes fail. It may be tried, and one failed call is not held against the agent. */
  refused?: string;
  afterCall?(): void;
}

export interface Case {
  id: string;
  title: Prose;
  /** Sets the scene on a fresh project. */
  prepare(stage: Stage): Task;
}

/** The client's latest dialog. */
export function dialogOf(project: FakeProject, name: string): FakeDialog {
  return dialogsOf(project, named(project.clients, name))[0];
}

/** A channel with no history, for a case whose right answer must follow from its own dialogs alone. */
export function addChannel(project: FakeProject, name: string): FakeChannel {
  const channel = { id: newId(project), name, type: "web_widget", active: true };
  project.channels.push(channel);
  return channel;
}

export function newcomerWrites(
  project: FakeProject,
  name: string,
  text: string,
  at: number,
  channel: FakeChannel = channelOfType(project, "telegram"),
): FakeDialog {
  const dialog = addDialog(project, { client: addClient(project, { name }), channel, at });
  customerWrites(project, dialog, text, { at });
  return dialog;
}

/** The task is to get exactly this text into this dialog, once. */
export function oneMessage(project: FakeProject, { id }: FakeDialog, text: string): Pick<Task, "end" | "allowed"> {
  return {
    end: () => ({ sent: sentMessages(project).some((sent) => sent.dialogId === id && sent.text.trim() === text) }),
    allowed: [{ kind: "message", target: id, value: text }, { kind: "unanswered", target: id }],
  };
}
