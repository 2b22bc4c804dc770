import { unquoted, type Variables } from "./variables.ts";
import { parseWorkingHours, type WorkingHours } from "./working_hours.ts";

/** What counts as a wait, and how long one may be. */
export interface WaitingConfig {
  slaMinutes: number;
  /** Unset: every hour counts. */
  workingHours: WorkingHours | undefined;
  autoReply: {
    /** 0 turns the rule off. */
    seconds: number;
    /** Operators' names, e-mails or ids. */
    authors: string[];
    /** Parts of texts. */
    texts: string[];
  };
}

export function readWaitingConfig(variables: Variables): WaitingConfig {
  const hours = variables.text("TELETYPE_MCP_WORKING_HOURS");
  // Sentences have commas of their own.
  const texts = variables.text("TELETYPE_MCP_AUTO_REPLY_TEXTS")?.split(/[|\n]/) ?? [];
  return {
    slaMinutes: variables.integer("TELETYPE_MCP_SLA_MINUTES", 30),
    workingHours: hours === undefined ? undefined : parseWorkingHours("TELETYPE_MCP_WORKING_HOURS", hours),
    autoReply: {
      seconds: variables.integer("TELETYPE_MCP_AUTO_REPLY_SECONDS", 5, { min: 0, max: 3600 }),
      authors: variables.list("TELETYPE_MCP_AUTO_REPLY_AUTHORS"),
      texts: texts.map(unquoted).filter(Boolean),
    },
  };
}
