import { createFakeTeletype, type FakeOptions, type FakeTeletype } from "../../../evals/fake/mod.ts";
import { customerWrites, type FakeProject, generateProject, seedProject } from "../../../evals/projects/mod.ts";
import { type App, createApp } from "../../../lib/app/mod.ts";
import { SECOND, systemClock } from "../../../lib/clock.ts";
import { readConfig } from "../../../lib/config/mod.ts";
import type { Figure, Section } from "../section.ts";

interface Served extends AsyncDisposable {
  app: App;
  fake: FakeTeletype;
}

interface Answer {
  coverage: { complete: boolean };
  totals: { waiting?: number };
}

function serve(project: FakeProject, options: Partial<FakeOptions>): Served {
  const fake = createFakeTeletype({ project, clock: systemClock, keepLog: false, ...options });
  const config = readConfig({ TELETYPE_API_TOKEN: project.token, TELETYPE_MCP_DATA_DIR: ":memory:" });
  const app = createApp({ config, fetch: fake.fetch, writeLog() {} });
  return { app, fake, [Symbol.asyncDispose]: () => app.close() };
}

async function ask({ app, fake }: Served, tool: string, args: object = {}): Promise<Answer> {
  fake.resetRequests();
  const result = await app.call(tool, args);
  if (result.isError) throw new Error(`${tool} failed: ${JSON.stringify(result.content)}`);
  return result.structuredContent as Answer;
}

async function roundTrips(served: Served, name: string, tool: string, args?: object): Promise<Figure> {
  if (!(await ask(served, tool, args)).coverage.complete) throw new Error(`${tool} was incomplete`);
  const { fake } = served;
  return {
    name: `${tool}, ${name}`,
    value: fake.roundTrips(),
    unit: "round trips",
    note: `${fake.requestCount()} requests`,
  };
}

async function onReference(): Promise<Figure[]> {
  const project = seedProject("reference", { now: Date.now() });
  await using triage = serve(project, { lockStep: true });
  await using report = serve(project, { lockStep: true });
  const figures = [
    await roundTrips(triage, "cold", "triage_inbox"),
    { ...await roundTrips(triage, "repeated", "triage_inbox"), atMost: 3 },
  ];
  customerWrites(project, project.dialogs.find(({ open }) => open)!, "Any news?");
  const everything = { group_by: "category", include: ["ratings", "closed"] };
  return [
    ...figures,
    { ...await roundTrips(triage, "after a new message", "triage_inbox"), atMost: 3 },
    await roundTrips(report, "7 days, cold", "get_support_report"),
    await roundTrips(report, "7 days, repeated", "get_support_report"),
    await roundTrips(report, "then with categories, ratings and closed", "get_support_report", everything),
    await roundTrips(report, "the same, repeated", "get_support_report", everything),
  ];
}

async function onCrowd(): Promise<Figure[]> {
  const project = generateProject({ now: Date.now(), openDialogs: 30_000, messages: 120_000 });
  const flagged = project.dialogs.filter(({ open, unanswered }) => open && unanswered).length;
  await using served = serve(project, { latencyMs: 400, rateLimit: { requests: 20, perMs: SECOND } });
  const figures: Figure[] = [];
  for (const tool of ["triage_inbox", "get_support_report"]) {
    const start = performance.now();
    const { coverage, totals } = await ask(served, tool);
    const found = totals.waiting === undefined ? "" : `; ${totals.waiting} found waiting, of ${flagged} flagged`;
    figures.push({
      name: `${tool}, 30,000 open dialogs, 400 ms and 20 requests a second`,
      value: (performance.now() - start) / SECOND,
      unit: "s",
      atMost: 45,
      note: `marked ${coverage.complete ? "complete" : "incomplete"}${found}`,
    });
  }
  return figures;
}

export default {
  title: "The queue and the report",
  measure: async () => [...await onReference(), ...await onCrowd()],
} satisfies Section;
