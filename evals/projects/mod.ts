/**
 * Projects for the fake Teletype API: plain data (see `FakeProject`) and the helpers that keep it consistent,
 * before or while a fake serves it.
 *
 * @example
 * ```ts
 * const demo = seedProject("demo", { now }); // or "reference", "large"; LANDMARKS names the people worth knowing
 * const [annasLatest] = dialogsOf(demo, named(demo.clients, LANDMARKS.anna));
 * const waiting = demo.dialogs.filter((dialog) => dialog.open && dialog.unanswered);
 *
 * const random = generateProject({ now, seed: 7, clients: 30, openDialogs: 12, messages: 200 });
 *
 * const project = emptyProject({ now }); // channels, operators, tags, categories, groups and templates
 * const client = addClient(project, { name: "Anna Smith", phone: "+79990001122" });
 * const dialog = addDialog(project, { client, channel: channelOfType(project, "whatsapp_edna") });
 * customerWrites(project, dialog, "It fails", { at: now - HOUR, attachments: [screenshot()] });
 * operatorWrites(project, dialog, "Try now", { at: now - MINUTE, operator: operatorNamed(project, "Daniel Reed") });
 * closeDialog(project, dialog, { rate: 5 });
 * sentMessages(project); // what went out through the API
 * ```
 * @module
 */
import type { ProjectOptions } from "./empty.ts";
import { generateProject } from "./generate.ts";
import type { FakeProject } from "./types.ts";

export { emptyProject } from "./empty.ts";
export { generateProject } from "./generate.ts";
export { LANDMARKS } from "./landmarks.ts";
export {
  byId,
  channelOf,
  channelOfType,
  clientOf,
  dialogsOf,
  lastActivity,
  latestFirst,
  named,
  operatorNamed,
  touch,
} from "./lookup.ts";
export {
  addClient,
  addDialog,
  addNote,
  assign,
  closeDialog,
  customerWrites,
  deleteMessage,
  editMessage,
  inBulk,
  operatorWrites,
  sentMessages,
  setDeliveryStatus,
} from "./scenario.ts";
export { screenshot } from "./screenshot.ts";
export type * from "./types.ts";

const SIZES = {
  demo: { clients: 60, openDialogs: 32, messages: 420, longThread: 60 },
  reference: { clients: 800, openDialogs: 400, messages: 10_000, longThread: 280 },
  large: { clients: 10_000, openDialogs: 2000, messages: 200_000, longThread: 280 },
};

export type ProjectName = keyof typeof SIZES;

/** The same name, seed and `now` always give the same project. */
export function seedProject(name: ProjectName, options: ProjectOptions): FakeProject {
  return generateProject({ ...options, ...SIZES[name] });
}
