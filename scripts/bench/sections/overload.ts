// A huge project behind a slow, rate-limited API. Every call must answer in time, and admit what it did not see.
import { clientOf, generateProject, sentMessages } from "../../../evals/projects/mod.ts";
import { SECOND } from "../../../lib/clock.ts";
import { type Desk, openDesk } from "../desk.ts";
import type { Figure, Section } from "../section.ts";

const DIALOGS = 30_000;

interface Admissions {
  search_truncated?: boolean;
  coverage?: { complete: boolean };
}

async function timed(desk: Desk, tool: string, args: object, atMost: number): Promise<Figure> {
  const began = performance.now();
  const note = await desk.call(tool, args).then(({ data }) => {
    const { search_truncated, coverage } = data as Admissions;
    return search_truncated || coverage?.complete === false ? "partial, and says so" : "complete";
  }, (error: Error) => error.message.split("\n")[0].replace(`${tool} failed`, "refused"));
  return { name: `\`${tool}\``, value: (performance.now() - began) / SECOND, unit: "s", atMost, note };
}

export default {
  title: "30,000 open dialogs, 400 ms a request, 10 requests a second",
  async measure(): Promise<Figure[]> {
    const size = { clients: DIALOGS, openDialogs: DIALOGS, messages: 3 * DIALOGS };
    const project = generateProject({ now: Date.now(), seed: 3, ...size });
    await using desk = openDesk(project, { latencyMs: 400, rateLimit: { requests: 10, perMs: SECOND } });
    const dialog = project.dialogs.findLast(({ open }) => open)!;
    const scans = Object.entries({
      triage_inbox: {},
      find_conversations: { query: "no such words" },
      find_messages: { query: "no such words" },
      get_support_report: {},
      lookup_client_profile: { client: clientOf(project, dialog).name },
    }).map(([tool, args]) => timed(desk, tool, args, 45));
    await new Promise((resolve) => setTimeout(resolve, 5 * SECOND));
    const reply = { recipient_dialog_id: dialog.id, text: "It ships today.", confirm: true };
    const sent = await timed(desk, "send_reply_to_client", reply, 10);
    if (sentMessages(project).length !== 1) throw new Error(`The reply was not sent once: ${sent.note}`);
    return [...await Promise.all(scans), { ...sent, note: "sent while the five above ran" }];
  },
} satisfies Section;
