/** One measured figure. With a target, the benchmark fails when the figure misses it. */
export interface Figure {
  name: string;
  value: number;
  unit: string;
  atMost?: number;
  atLeast?: number;
  /** What it is compared with, or other figures from the same run. */
  note?: string;
}

/** Each file in `sections/` exports one as its default. `deno task bench NAME` runs that file alone. */
export interface Section {
  title: string;
  measure(): Promise<Figure[]>;
}

/** A section with no targets. Its first row is the heading. */
export interface Table {
  title: string;
  tabulate(): Promise<string[][]>;
}
