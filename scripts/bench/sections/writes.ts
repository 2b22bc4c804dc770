import { dialogsOf, LANDMARKS, named, seedProject } from "../../../evals/projects/mod.ts";
import { openDesk } from "../desk.ts";
import type { Figure, Section } from "../section.ts";

async function measure(): Promise<Figure[]> {
  const project = seedProject("reference", { now: Date.now() });
  const { id } = dialogsOf(project, named(project.clients, LANDMARKS.anna))[0];
  const changes = { assign_operator: "Daniel Reed", category: "Refund", final_note: "Refunded", add_tags: ["Refund"] };
  const writes = [{
    tool: "send_reply_to_client",
    how: "with the duplicate check",
    args: { recipient_dialog_id: id, text: "The refund is on its way." },
    vendor: 2,
  }, {
    tool: "resolve_conversation",
    how: "with operator, category, note, tag and close",
    args: { dialog_id: id, ...changes, close: true },
    vendor: 9,
  }];
  const figures: Figure[] = [];
  for (const { tool, how, args, vendor } of writes) {
    await using desk = openDesk(project, { lockStep: true });
    await desk.call(tool, { ...args, confirm: true });
    figures.push({
      name: `\`${tool}\`, ${how}`,
      value: desk.fake.roundTrips(),
      unit: "round trips",
      atMost: 3,
      note: `${desk.fake.requests.length} requests; the vendor's round trips: ${vendor}`,
    });
  }
  return figures;
}

export default { title: "Writes on the reference project, cold cache", measure } satisfies Section;
