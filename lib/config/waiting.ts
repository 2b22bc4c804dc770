import type { Variables } from "./variables.ts";

/** What counts as a wait, and how long one may be. */
export interface WaitingConfig {
  slaMinutes: number;
}

export function readWaitingConfig(variables: Variables): WaitingConfig {
  return { slaMinutes: variables.integer("TELETYPE_MCP_SLA_MINUTES", 30) };
}
