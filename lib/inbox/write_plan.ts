import type { Prose } from "../i18n/prose.ts";

/** A change as a person is asked about it. */
export interface Proposal {
  /** Everything that it does: recipient, channel, the whole text, side effects. */
  description: Prose;
  /**
   * JSON that differs whenever the change does, or what it answers: ids, content, the customer's last message. An
   * approval is bound to it, so it holds nothing that moves by itself, such as the time.
   */
  identity: unknown;
  /** Why only a person's yes can allow it. Thrown, in a dry run too, when approval is off. */
  needsPerson?: Error;
}

/**
 * A write that is resolved and checked, and has changed nothing yet. A dry run shows it and a real call applies it, so
 * the two cannot disagree.
 */
export interface WritePlan<Result> extends Proposal {
  preview: Result;
  /** Set when applying will change nothing, as for a known duplicate, so that nobody is asked to approve it. */
  changesNothing?: boolean;
  apply(): Promise<Result>;
}
