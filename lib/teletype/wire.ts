// Readers for single values of unknown shape. They are plain functions because a sync runs them millions of times.
import { TeletypeError } from "./errors.ts";
import type { Raw } from "./model.ts";

export function object(value: unknown): Raw | undefined {
  return typeof value === "object" && value !== null && !Array.isArray(value) ? value as Raw : undefined;
}

export function string(value: unknown): string | undefined {
  if (typeof value === "number") return String(value);
  return typeof value === "string" && value !== "" ? value : undefined;
}

export function number(value: unknown): number | undefined {
  const parsed = typeof value === "string" && value.trim() !== "" ? Number(value) : value;
  return Number.isFinite(parsed) ? parsed as number : undefined;
}

export function boolean(value: unknown): boolean | undefined {
  if (value === true || value === 1 || value === "1" || value === "true") return true;
  if (value === false || value === 0 || value === "0" || value === "false") return false;
}

/** PHP sends a list with gaps in its indexes as an object. */
export function array(value: unknown): unknown[] | undefined {
  if (Array.isArray(value)) return value;
  const map = object(value);
  if (map && Object.keys(map).every((key) => /^\d+$/.test(key))) return Object.values(map);
}

export function strings(value: unknown): string[] | undefined {
  return array(value)?.flatMap((item) => string(item) ?? string(object(item)?.id) ?? []);
}

export function required<T>(value: T | undefined): T {
  if (value === undefined) throw new TeletypeError("unreadable");
  return value;
}

/** Anything but a list or nothing is a failure, so that an odd answer never passes for an empty list. */
export function rows<T>(value: unknown, decode: (row: Raw) => T): T[] {
  return required(array(object(value)?.items ?? value ?? [])).map((row) => decode(required(object(row))));
}

const TIMESTAMP = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(Z|[+-]\d\d(?::?\d\d)?)?)?$/;

export function time(value: unknown): number | undefined {
  const wrapper = object(value);
  const written = wrapper ? wrapper.date : value;
  const parts = typeof written === "string" ? TIMESTAMP.exec(written) : null;
  if (!parts) return undefined;
  const [, day, clock = "00:00", offset] = parts;
  const local = `${day}T${clock}`;
  const zone = offset ? undefined : string(wrapper?.timezone);
  if (zone && zone !== "UTC") return fromWallClock(local, zone);
  return number(Date.parse(local + (offset?.length === 3 ? `${offset}:00` : offset ?? "Z")));
}

function fromWallClock(local: string, zone: string): number | undefined {
  try {
    return Temporal.PlainDateTime.from(local).toZonedDateTime(zone).epochMilliseconds;
  } catch {
    return number(Date.parse(`${local}Z`));
  }
}
