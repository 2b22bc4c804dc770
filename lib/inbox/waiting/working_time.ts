import { DAY } from "../../clock.ts";
import { MINUTES_A_DAY, type WorkingHours } from "../../config/working_hours.ts";
import type { Say } from "../../i18n/prose.ts";

/** The milliseconds that count between two moments. */
export type Elapsed = (from: number, to: number) => number;

const DAY_NAMES = { en: "Mon Tue Wed Thu Fri Sat Sun", ru: "пн вт ср чт пт сб вс" };

export const wallTime: Elapsed = (from, to) => Math.max(0, to - from);

/** Shifts are placed by the zone's wall clock, so they stay right when it changes for summer. */
export function workingTime(hours: WorkingHours, zone: string): Elapsed {
  const placed = new Map<number, number[][]>();
  function shiftsOn(daysSinceEpoch: number): number[][] {
    const midnight = new Temporal.PlainDateTime(1970, 1, 1).add({ days: daysSinceEpoch });
    const shifts = hours[midnight.dayOfWeek - 1].map((shift) =>
      shift.map((minutes) => midnight.add({ minutes }).toZonedDateTime(zone).epochMilliseconds)
    );
    placed.set(daysSinceEpoch, shifts);
    return shifts;
  }
  return (from, to) => {
    let sum = 0;
    // A local day lies within a day of its namesake in UTC.
    for (let day = Math.floor(from / DAY) - 1; day <= to / DAY + 1; day++) {
      for (const [opens, closes] of placed.get(day) ?? shiftsOn(day)) {
        sum += Math.max(0, Math.min(to, closes) - Math.max(from, opens));
      }
    }
    return sum;
  };
}

function clockFace(minutes: number): string {
  return minutes === MINUTES_A_DAY ? "24:00" : new Temporal.PlainTime().add({ minutes }).toString().slice(0, 5);
}

/** `Mon-Fri 09:00-18:00; Sat 10:00-16:00` */
export function describeHours(hours: WorkingHours, say: Say): string {
  const names = say(DAY_NAMES).split(" ");
  const days = hours.map((shifts) => shifts.map((shift) => shift.map(clockFace).join("-")).join(", "));
  return days.flatMap((shifts, day) => {
    if (!shifts || shifts === days[day - 1]) return [];
    let last = day;
    while (days[last + 1] === shifts) last++;
    return `${names[day]}${last > day ? `-${names[last]}` : ""} ${shifts}`;
  }).join("; ");
}
