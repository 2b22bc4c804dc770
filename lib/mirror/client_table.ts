// Teletype cannot find a client by name, and its whole list costs a request for each hundred clients.
import { DAY } from "../clock.ts";
import { type ClientRef, readPages } from "../teletype/mod.ts";
import type { Database } from "./database.ts";
import { listChangesBeside } from "./listing.ts";
import type { Run } from "./run.ts";

/** Only reading the whole list again shows that a client with no new messages was renamed. */
const TRUSTED_MS = DAY;

export interface HeldClients {
  clients: ClientRef[];
  /** When the list was last read whole. */
  readAt: number;
}

function save(db: Database, clients: readonly ClientRef[]): void {
  for (const { id, name, phone, email } of clients) {
    db.run("REPLACE INTO clients (id, json) VALUES (?, ?)", id, JSON.stringify({ id, name, phone, email }));
  }
}

export function replaceClients({ db, clock }: Run, clients: readonly ClientRef[]): void {
  db.write((state) => {
    db.run("DELETE FROM clients");
    save(db, clients);
    state.clientsReadAt = clock.now();
  });
}

/** Page by page, so that memory stays flat. A client who slips between two pages shows in the count later. */
export async function copyClients({ db, api, clock }: Run): Promise<void> {
  db.write((state) => {
    db.run("DELETE FROM clients");
    state.clientsReadAt = undefined;
  });
  for await (const { items } of readPages(api, (api, paging) => api.listClients(paging))) {
    db.write(() => save(db, items));
  }
  db.write((state) => state.clientsReadAt = clock.now());
}

/** Takes in the clients at the head of both lists. Gives them all, if they then add up to Teletype's total. */
export async function currentClients(run: Run): Promise<HeldClients | undefined> {
  const { db, api, clock } = run;
  const readAt = db.state.clientsReadAt ?? 0;
  if (readAt < clock.now() - TRUSTED_MS) return undefined;
  const [head] = await listChangesBeside(run, api.listClients());
  db.write(() => save(db, head.items));
  const rows = db.all<{ json: string }>("SELECT json FROM clients");
  return rows.length === head.total ? { clients: rows.map(({ json }) => JSON.parse(json)), readAt } : undefined;
}
