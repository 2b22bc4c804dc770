// Every mutant costs one test run, so each source file is tried only against the tests that are about it.
import { filesMatching } from "./run.ts";

/** What decides whose data a caller gets, and the limits. No mutant of these may survive. */
export const CRITICAL = [
  "lib/teletype/tenant.ts",
  "lib/teletype/cache.ts",
  "lib/mcp/registry.ts",
  "lib/http/caller.ts",
  "lib/http/limits/*.ts",
];

/** The first pattern that fits a file names its tests, the quickest first. */
const TESTS: [source: RegExp, tests: string[]][] = [
  [/^lib\/teletype\/(tenant|cache)/, ["teletype/$1"]],
  [/^lib\/mcp\/registry/, ["mcp/registry"]],
  [/^lib\/http\/caller/, ["http/caller"]],
  [/^lib\/http\/limits\/(\w+)/, ["http/limits/$1"]],
  [/^lib\/inbox\/writes\/duplicates\./, ["inbox/writes/duplicates", "inbox/writes/send_record"]],
  [/^lib\/inbox\/writes\/head\./, ["inbox/writes/send", "inbox/writes/target"]],
  [/^lib\/inbox\/writes\/(outdated|send|send_record|target|upload)\./, ["inbox/writes/$1"]],
  [/^lib\/inbox\/writes\/(address|placeholders|webhook_list)\./, ["inbox/writes/guards"]],
  [/^(lib\/inbox\/write|tools\/messaging|tools\/\w+\/(configure_|manage_|resolve_|writes))/, ["tools/writes/*"]],
  [/^lib\/inbox\/(queue|waiting)/, ["tools/conversations/triage_inbox", "inbox/queue/*"]],
  [/^lib\/inbox\/report/, ["tools/admin/get_support_report", "inbox/queue/*"]],
  [/^lib\/inbox\/attachment/, ["tools/conversations/view_attachment"]],
  [/^lib\/inbox\/(search|coverage)/, ["tools/conversations/find_messages"]],
  [/^lib\/inbox\//, ["inbox/*", "tools/admin/reads", "tools/conversations/{clients,find_conversations,paging,read_*}"]],
  [/^lib\/http\/(oauth|pages)/, ["http/oauth/*", "http/health"]],
  [/^lib\/mcp\/approval/, ["mcp/approval/*"]],
  [/^lib\/mcp_clients/, ["cli/setup"]],
  [/^(?:lib|tools)\/(playbooks|telegram)\//, ["$1/*"]],
  [/^lib\/(cli|config|http|mcp|mirror|store|telemetry|teletype|text)\//, ["$1/*"]],
  [/^tools\/(\w+)\/(find_\w+|get_support_report|read_conversation_thread|triage_inbox|view_attachment)\./, [
    "tools/$1/$2",
  ]],
  [/^tools\/admin/, ["tools/admin/*"]],
  [/^tools\/conversations/, ["tools/conversations/{clients,paging}", "tools/definitions"]],
  [/^/, ["mcp/*", "tools/definitions"]],
];

export function testsOf(source: string): string[] {
  const [pattern, tests] = TESTS.find(([pattern]) => pattern.test(source))!;
  const [matched] = pattern.exec(source)!;
  return filesMatching(tests.map((test) => `tests/${matched.replace(pattern, test)}_test.ts`));
}
