import { HOUR, MINUTE, SECOND } from "../../clock.ts";
import type { Say } from "../../i18n/prose.ts";

/** `45s`, `4m 10s`, `26h 5m`. Never days: a day of working time is no calendar day. */
export function duration(ms: number, say: Say): string {
  const [h, m, s] = say({ en: "h,m,s", ru: " ч, мин, с" }).split(",");
  const [hours, minutes, seconds] = [ms / HOUR, ms % HOUR / MINUTE, ms % MINUTE / SECOND].map(Math.floor);
  const parts = [hours > 0 && hours + h, minutes > 0 && minutes + m, hours === 0 && seconds > 0 && seconds + s];
  return parts.filter(Boolean).join(" ") || `0${m}`;
}
