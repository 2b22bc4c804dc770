// Prints the benchmark as Markdown, and exits with 1 if a figure misses its target.
import type { Figure, Section } from "./section.ts";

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

for (const name of Deno.args.length > 0 ? Deno.args : known) {
  const section: Section = (await import(new URL(`${name}.ts`, folder).href)).default;
  const rows = (await section.measure()).map((figure) => {
    const value = Number(figure.value.toFixed(2)).toLocaleString("en");
    return `| ${figure.name} | ${value} ${figure.unit} | ${verdict(figure)} | ${figure.note ?? ""} |`;
  });
  console.log(
    [`## ${section.title}`, "", "| What | Measured | Target | Note |", "|---|---|---|---|", ...rows, ""].join("\n"),
  );
}
