import { dialogsOf, LANDMARKS, latestFirst, named, sentMessages } from "../../../evals/projects/mod.ts";

export const REPLY = "send_reply_to_client";

export function dialogOf(project, name) {
  return latestFirst(dialogsOf(project, named(project.clients, name)))[0];
}

/** The arguments of a confirmed reply to Anna Smith. */
export function reply({ project }, text = "Your order ships today.") {
  return { recipient_dialog_id: dialogOf(project, LANDMARKS.anna).id, text, confirm: true };
}

export function sentTexts({ project }) {
  return sentMessages(project).map(({ text }) => text);
}
