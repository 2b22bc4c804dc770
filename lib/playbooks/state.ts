// All that the playbooks keep for one project. Keys hold the project's id, so a new token keeps them.
import * as z from "zod";
import type { InboxContext } from "../inbox/context.ts";
import { Records } from "../store/mod.ts";
import { type Counters, countersSchema } from "./counters.ts";
import { Memory } from "./memory.ts";
import { Runs } from "./runs.ts";

const profileSchema = z.object({
  format: z.literal(1),
  lastRunId: z.string(),
  passing: z.boolean(),
  lastPassAt: z.number().optional(),
});

export interface State {
  projectId: string;
  runs: Runs;
  loops: Records<Counters>;
  /** A target's last run and last pass. */
  profiles: Records<z.infer<typeof profileSchema>>;
  memory: Memory;
}

/** `fresh` asks Teletype whether the token still holds. A call that goes on to read the inbox finds that out anyway. */
export async function openState({ api, store, clock }: InboxContext, { fresh }: { fresh: boolean }): Promise<State> {
  const { id } = await api.project({ fresh });
  return {
    projectId: id,
    runs: new Runs(store, clock, id),
    loops: new Records(store, `playbook_loop:${id}:`, countersSchema),
    profiles: new Records(store, `playbook_profile:${id}:`, profileSchema),
    memory: new Memory(store, id),
  };
}
