import { MINUTE } from "../clock.ts";
import { ExplainedError } from "../i18n/explained_error.ts";
import { compose } from "../i18n/prose.ts";
import {
  CACHE_KEYS,
  type Client,
  type ClientRef,
  failedWith,
  PARALLEL_REQUESTS,
  scan,
  scanAll,
  type TeletypeApi,
} from "../teletype/mod.ts";
import { quote, shorten } from "../text/quote.ts";
import type { InboxContext } from "./context.ts";
import { usualStrength } from "./lookup.ts";
import { type Kind, listCandidates, lookupError, matchAll, type Strength } from "./match.ts";
import { explainTruncation, type Truncation } from "./paging.ts";
import { looksLikePhone, phoneNeedle, samePhone } from "./phone.ts";
import { briefTime, formatTime } from "./time.ts";

const ID = /^[\w-]{32,}$/;
const MOST_CONFIRMED = 4 * PARALLEL_REQUESTS;

/** Name, phone and e-mail, each quoted: the customer chose them. */
export function describeClient(
  { name, phone, email }: Partial<Record<"name" | "phone" | "email", string | null>>,
): string {
  return [name, phone, email].flatMap((text) => text ? quote(shorten(text, 100)) : []).join(" ");
}

/** What to call a client, who may have no name. */
export function clientName({ name, phone, email, id }: ClientRef): string {
  return shorten(name ?? phone ?? email ?? id, 200);
}

const CLIENT: Kind<Client> = {
  noun: { en: "client", ru: "Клиент" },
  names: ({ name, email, phone }) => [name, email, phone],
  anyOrder: true,
  // Namesakes often have no phone, and then only this tells them apart.
  describe: ({ lastMessageAt: at, ...client }) =>
    describeClient(client) + (at === undefined ? "" : ` last_message_at ${briefTime(formatTime(at, "UTC"))}`),
};

interface Directory {
  clients: Client[];
  truncated?: Truncation;
}

async function readDirectory(api: TeletypeApi): Promise<Directory> {
  const { rows, error, total } = await scan<Client>(api, (api, paging) => api.listClients(paging));
  const clients = rows.map(({ id, name, phone, email, lastMessageAt }) => ({ id, name, phone, email, lastMessageAt }));
  return { clients, truncated: error && { searched: rows.length, total, error } };
}

/** Every client, or an error: a part of the list could hide a namesake. The error offers whom that part held. */
async function directory(api: TeletypeApi, input: string): Promise<Client[]> {
  const keep = ({ truncated }: Directory): boolean => !truncated;
  const { clients, truncated } = await api.cached(CACHE_KEYS.clients, MINUTE, () => readDirectory(api), { keep });
  if (!truncated) return clients;
  const cause = {
    en: "The client list was read only in part, so the name cannot be told from a namesake's.",
    ru: "Список клиентов прочитан не полностью, поэтому нельзя исключить тёзку.",
  };
  const advice = {
    en: "Pass the client's phone or id, which need no list.",
    ru: "Передайте телефон или id клиента: для них список не нужен.",
  };
  const soFar = compose((say) => `${say(advice)} ${say({ en: "Found so far:", ru: "Пока найдены:" })}`);
  const found = matchAll(clients, input, CLIENT, "lenient");
  throw new ExplainedError(compose((say) => `${say(cause)} ${say(explainTruncation(truncated))}`), {
    hint: found.length > 0 ? listCandidates(soFar, found, CLIENT) : advice,
  });
}

export interface ClientSearch {
  matches: Client[];
  /** Near misses, to offer when nothing matches. */
  others: Client[];
}

/** All clients that an id, a phone, an e-mail or a name selects. Only the last two load the directory. */
export async function searchClients(
  api: TeletypeApi,
  input: string,
  strength: Strength = usualStrength(api),
): Promise<ClientSearch> {
  const live = api.with({ live: true });
  const source = strength === "exact" ? live : api;
  if (ID.test(input.trim())) {
    try {
      return { matches: [await source.getClient(input.trim())], others: [] };
    } catch (error) {
      if (!failedWith(error, "not_found")) throw error;
      return { matches: [], others: [] };
    }
  }
  if (looksLikePhone(input)) {
    const phone = phoneNeedle(input);
    const others = await scanAll<Client>(source, (api, paging) => api.listClients({ phone, ...paging }));
    const whole = others.filter((client) => samePhone(client.phone, input));
    return { matches: whole.length > 0 || strength === "exact" ? whole : others, others };
  }
  let clients = await directory(source, input);
  let matches = matchAll(clients, input, CLIENT, strength);
  // The client may have first written after the directory was cached.
  if (matches.length === 0 && !source.live) {
    matches = matchAll(clients = await directory(live, input), input, CLIENT, strength);
  }
  return { matches, others: matches.length > 0 ? [] : matchAll(clients, input, CLIENT, "lenient") };
}

/** The one client that the input names, or a `LookupError`. Its tags are known only if the input was an id. */
export async function findClient(api: TeletypeApi, input: string, strength?: Strength): Promise<Client> {
  return theOnly(input, await searchClients(api, input, strength));
}

function theOnly(input: string, { matches, others }: ClientSearch): Client {
  if (matches.length === 1) return matches[0];
  const latestFirst = (clients: Client[]): Client[] =>
    clients.toSorted((a, b) => (b.lastMessageAt ?? 0) - (a.lastMessageAt ?? 0));
  throw lookupError(input, CLIENT, { matches: latestFirst(matches), others: latestFirst(others) });
}

/**
 * Those in the copy made by `sync` who bear this whole name or e-mail, if Teletype confirms each of them. A part of a
 * name is not looked up there: it could select a stranger while the one who is meant is held under a former name.
 */
async function searchCopy({ api, mirrors }: InboxContext, input: string): Promise<Client[] | undefined> {
  const held = await mirrors.useSynced(api, async (mirror) => {
    const clients = await mirror.clients();
    if (!clients) mirror.replaceClients(await directory(api, input));
    return clients;
  });
  const named = matchAll(held ?? [], input, CLIENT, "exact");
  if (named.length === 0 || named.length > MOST_CONFIRMED) return undefined;
  const live = (await Promise.all(named.map(({ id }) => searchClients(api, id)))).flatMap(({ matches }) => matches);
  return matchAll(live, input, CLIENT, "exact").length === named.length ? live : undefined;
}

/** As `findClient`, and quicker after `sync`. The copy cannot prove a name unique, so a live call does without it. */
export async function findClientToRead(ctx: InboxContext, input: string): Promise<Client> {
  const { api } = ctx;
  const needsList = !ID.test(input.trim()) && !looksLikePhone(input) && !api.peek(CACHE_KEYS.clients);
  const matches = needsList && !api.live ? await searchCopy(ctx, input) : undefined;
  return matches ? theOnly(input, { matches, others: [] }) : await findClient(api, input);
}
