// Charts made of plain elements: they need no script, follow the colour scheme and fit any width.
import { html } from "hono/html";
import type { Markup } from "../../http/pages/layout.ts";

const MOST_LABELS = 8;

export type Colour = "first" | "second" | "late";

export interface Column {
  label: string;
  /** Its values in words, for a pointer or a screen reader. */
  title: string;
  bars: { value: number; colour: Colour }[];
}

function percent(value: number, whole: number): string {
  return `${whole > 0 ? (100 * value / whole).toFixed(1) : 0}%`;
}

/** The top of the scale is twice the first of `steps` that is enough. */
export function columnChart(columns: Column[], steps: number[], write: (value: number) => string): Markup {
  const highest = Math.max(0, ...columns.flatMap(({ bars }) => bars.map(({ value }) => value)));
  const step = steps.find((size) => 2 * size >= highest) ?? highest / 2;
  const every = Math.ceil(columns.length / MOST_LABELS);
  const rules = [0, 1, 2].map((level) =>
    html`<div class="rule" style="bottom: ${level * 50}%"><span>${level ? write(level * step) : 0}</span></div>`
  );
  const drawn = columns.map(({ label, title, bars }, index) => {
    const shapes = bars.map(({ value, colour }) =>
      html`<i class="${colour}" style="height: ${percent(value, 2 * step)}"></i>`
    );
    const caption = index % every === 0 && html`<span class="${index % (3 * every) ? "minor" : ""}">${label}</span>`;
    return html`<div class="column" role="img" title="${title}">${shapes}${caption}</div>`;
  });
  return html`<div class="chart">${rules}<div class="columns">${drawn}</div></div>`;
}

export function track(value: number, whole: number, colour: Colour): Markup {
  return html`<span class="track"><i class="${colour}" style="width: ${percent(value, whole)}"></i></span>`;
}

export function barChart(rows: { label: string; value: number }[]): Markup {
  const highest = Math.max(0, ...rows.map(({ value }) => value));
  const bars = rows.map(({ label, value }) =>
    html`<span>${label}</span>${track(value, highest, "first")}<b>${value}</b>`
  );
  return html`<div class="bars">${bars}</div>`;
}

export function legend(entries: [Colour, string][]): Markup[] {
  return entries.map(([colour, name]) => html`<span class="key ${colour}">${name}</span>`);
}
