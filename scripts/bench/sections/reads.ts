import { dialogsOf, LANDMARKS, named, seedProject } from "../../../evals/projects/mod.ts";
import { openDesk } from "../desk.ts";
import type { Figure, Section } from "../section.ts";

interface Read {
  tool: string;
  how: string;
  args: object;
  /** Counted from the vendor's source. */
  vendor: string;
  atMost: number;
  /** Measures the second of two calls. */
  warm?: boolean;
}

async function measure(): Promise<Figure[]> {
  const project = seedProject("reference", { now: Date.now() });
  const byName = { client: LANDMARKS.anna };
  const byId = { dialog_id: dialogsOf(project, named(project.clients, LANDMARKS.anna))[0].id };
  const reads: Read[] = [
    { tool: "find_conversations", how: "unanswered", args: { status: "unanswered" }, vendor: "6 to 7", atMost: 2 },
    { tool: "find_conversations", how: "by operator", args: { operator: "Daniel Reed" }, vendor: "6 to 7", atMost: 2 },
    { tool: "find_conversations", how: "by client name", args: byName, vendor: "14", atMost: 4 },
    { tool: "lookup_client_profile", how: "by name", args: byName, vendor: "10", atMost: 4 },
    { tool: "lookup_client_profile", how: "by name, warm", args: byName, vendor: "10", atMost: 2, warm: true },
    { tool: "read_client_history", how: "by name", args: byName, vendor: "12", atMost: 4 },
    { tool: "read_conversation_thread", how: "by id", args: byId, vendor: "1", atMost: 1 },
    { tool: "list_workspace_metadata", how: "all", args: {}, vendor: "7", atMost: 1 },
  ];
  const figures: Figure[] = [];
  for (const { tool, how, args, vendor, atMost, warm } of reads) {
    await using desk = openDesk(project, { lockStep: true });
    if (warm) await desk.call(tool, args);
    desk.fake.resetRequests();
    await desk.call(tool, args);
    figures.push({
      name: `\`${tool}\`, ${how}`,
      value: desk.fake.roundTrips(),
      unit: "round trips",
      atMost,
      note: `${desk.fake.requests.length} requests${warm ? "" : `; the vendor's round trips: ${vendor}`}`,
    });
  }
  return figures;
}

export default { title: "Reads on the reference project, cold cache", measure } satisfies Section;
