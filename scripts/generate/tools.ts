// The reference page and one snapshot for each tool, from the definitions that the server publishes.
import type { Effect, Tool } from "../../lib/mcp/define_tool.ts";
import { PROMPTS } from "../../lib/mcp/prompts.ts";
import { RESOURCES } from "../../lib/mcp/resources.ts";
import { publish } from "../../lib/mcp/schema.ts";
import { parametersOf, type PublishedSchema } from "../../lib/mcp/schema_words.ts";
import { sortKeys } from "../../lib/text/digest.ts";
import { TOOLS } from "../../tools/mod.ts";

const EFFECTS: Record<Effect, string> = {
  reads: "reads",
  marks: "reads; can mark as seen",
  local: "changes nothing in Teletype",
  writes: "**writes**",
};

const code = (text: string): string => `\`${text}\``;

function table(header: string[], rows: string[][]): string {
  const line = (cells: string[]): string => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
  return [header, header.map(() => "---"), ...rows].map(line).join("\n");
}

function fieldsOf({ properties = {} }: PublishedSchema): string[] {
  return Object.entries(properties).map(([name, field]) => {
    const inner = Object.keys((field.items ?? field).properties ?? {});
    return `${name}${field.items ? "[]" : ""}${inner.length > 0 ? `{${inner.join(", ")}}` : ""}`;
  });
}

function section(tool: Tool): string {
  const { inputSchema, outputSchema } = publish(tool, "en", false);
  const parameters = parametersOf(inputSchema as PublishedSchema, code);
  return [
    `## ${tool.name}`,
    tool.description.en,
    parameters.length > 0 ? table(["Parameter", "Type", "Meaning"], parameters) : "No parameters.",
    outputSchema
      ? `Result: ${fieldsOf(outputSchema as PublishedSchema).map(code).join(", ")}.`
      : "Result: text and images.",
  ].join("\n\n");
}

function reference(): string {
  const tools = TOOLS.map((tool) => [`[${code(tool.name)}](#${tool.name})`, tool.toolset, EFFECTS[tool.effect]]);
  const prompts = PROMPTS.map(({ name, description, arguments: args }) => [
    code(name),
    args.map((argument) => code(argument.name)).join(", "),
    description.en,
  ]);
  const resources = RESOURCES.map(({ uri, tool, description }) => [code(uri), code(tool), description.en]);
  return [
    "# Tools",
    "<!-- Written by `deno task generate`. Edit the definitions in tools/. -->",
    "Read-only mode removes the tools that write. The `telegram` toolset needs a [bot](telegram.md), and the saved " +
    "playbooks need [`PLAYBOOKS_BETA`](playbooks.md). Each result has a lean text and a structured form, and each is " +
    "enough alone. Either is kept under 20,000 tokens, and says so when rows or text were left out.",
    table(["Tool", "Toolset", "Effect"], tools),
    ...TOOLS.map(section),
    "## Prompts",
    "A prompt or resource is offered only where the tools behind it are.",
    table(["Prompt", "Arguments", "Task"], prompts),
    "## Resources",
    table(["URI", "The structured result of", "Holds"], resources),
  ].join("\n\n") + "\n";
}

export function toolFiles(): Record<string, string> {
  const snapshots = TOOLS.map((tool) => [
    `tests/tools/snapshots/${tool.name}.json`,
    `${JSON.stringify(publish(tool, "en", false), sortKeys, 2)}\n`,
  ]);
  return { "docs/tools.md": reference(), ...Object.fromEntries(snapshots) };
}
