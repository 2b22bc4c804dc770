// Prints the benchmark as Markdown, and exits with 1 if a figure misses its target.
import type { Figure, Section, Table } from "./section.ts";

const folder = new URL("./sections/", import.meta.url);
const known = [...Deno.readDirSync(folder)].map((file) => file.name.replace(/\.ts$/, "")).sort();
const unknown = Deno.args.find((name) => !known.includes(name));
if (unknown) {
  console.error(`There is no section "${unknown}". Sections: ${known.join(", ")}.`);
  Deno.exit(1);
}

function verdict({ value, atMost, atLeast }: Figure): string {
  if (atMost === undefined && atLeast === undefined) return "";
  const met = value <= (atMost ?? Infinity) && value >= (atLeast ?? -Infinity);
  if (!met) Deno.exitCode = 1;
  return `${atMost === undefined ? `≥ ${atLeast}` : `≤ ${atMost}`}${met ? "" : " **missed**"}`;
}

function cellsOf(figure: Figure): string[] {
  const value = Number(figure.value.toFixed(2)).toLocaleString("en");
  return [figure.name, `${value} ${figure.unit}`, verdict(figure), figure.note ?? ""];
}

for (const name of Deno.args.length > 0 ? Deno.args : known) {
  const section: Section | Table = (await import(new URL(`${name}.ts`, folder).href)).default;
  const [heading, ...rows] = "tabulate" in section
    ? await section.tabulate()
    : [["What", "Measured", "Target", "Note"], ...(await section.measure()).map(cellsOf)];
  const table = [heading, heading.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`);
  console.log([`## ${section.title}`, "", ...table, ""].join("\n"));
}
