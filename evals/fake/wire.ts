import { createRandom } from "../projects/random.ts";

/** The points on which sources about the real API disagree: the likeliest form first, the alternate one second. */
export const WIRE_FORMS = {
  errorChannel: ["envelope", "http", "http_without_envelope"],
  errorClassKey: ["errorsType", "errorType", "none"],
  errorCode: ["number", "string"],
  categoryName: ["category", "name", "title"],
  surname: ["last_name", "lastName"],
  owner: ["owner_id", "ownerId"],
  channelActive: ["present", "absent"],
  clientById: ["bare", "page"],
  unknownClientId: ["error_500", "empty_page", "error_404"],
  clientDialog: ["link", "dialog"],
  noClientDialog: ["null", "error_404", "empty_array"],
  clientTags: ["details", "names", "rows", "strings", "absent"],
  emptyCustomFields: ["array", "object", "null"],
  attachmentName: ["filename", "file", "name", "absent"],
  templateKeys: ["name_message", "key_text"],
  dates: ["mixed", "swapped", "compact_offset", "no_offset", "null"],
  gatewayKeys: ["camel", "snake"],
  noteDate: ["created_at", "createdAt"],
  lastMessage: ["whole", "brief"],
  groupRows: ["whole", "brief"],
  sessionOrder: ["newest_first", "oldest_first"],
  emptyTotalPages: ["one", "zero"],
  position: ["present", "present", "absent"],
} as const;

export type Wire = { -readonly [Point in keyof typeof WIRE_FORMS]: typeof WIRE_FORMS[Point][number] };

/** A named set, or single forms laid over `base` (default: likely) or over a mix drawn from `seed`. */
export type WireOption = "likely" | "alternate" | (Partial<Wire> & { base?: "likely" | "alternate"; seed?: number });

/** These forms withhold a fact, so a seed never draws them: they are only had by name. */
const LOSSY = ["clientTags absent", "attachmentName absent", "dates null", "position absent"];

export function resolveWire(option: WireOption = "likely"): Wire {
  const { base, seed, ...forms } = typeof option === "string" ? { base: option, seed: undefined } : option;
  const random = seed === undefined ? undefined : createRandom(seed);
  const chosen = Object.entries<readonly string[]>(WIRE_FORMS).map(([point, all]) => [
    point,
    random?.pick(all.filter((form) => !LOSSY.includes(`${point} ${form}`))) ?? all[base === "alternate" ? 1 : 0],
  ]);
  return { ...Object.fromEntries(chosen), ...forms };
}
