import { MINUTE } from "../clock.ts";
import { ExplainedError } from "../i18n/explained_error.ts";
import { compose, type Prose, sentences } from "../i18n/prose.ts";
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
import { type Kind, listCandidates, LookupError, lookupError, matchAll, nearMisses, type Strength } from "./match.ts";
import { explainTruncation, type Truncation } from "./paging.ts";
import { looksLikePhone, phoneNeedle, samePhone } from "./phone.ts";
import { briefTime, formatTime } from "./time.ts";
import { duration } from "./waiting/duration.ts";

const ID = /^[\w-]{32,}$/;
const IN_QUOTES = /^\s*["'«“„](.+)["'»”“]\s*$/;
const CONTACT = /(?<![^\s<(:,;])[^\s<>():,;@]+@[^\s<>(),;@]+\.\p{L}+|\+?\d[\d ().-]{8,20}\d/u;
const CONTACT_LABEL = /(?<!\p{L})(?:mailto|e-?mail|почта|tel|phone|тел|телефон)(?!\p{L})|[<>():;.,]/giu;
const MOST_CONFIRMED = 4 * PARALLEL_REQUESTS;

/** Name, phone and e-mail, each quoted: the customer chose them. */
export function describeClient(
  { name, phone, email }: Partial<Record<"name" | "phone" | "email", string | null>>,
): string {
  return [name, phone, email].flatMap((text) => text ? quote(shorten(text, 100)) : []).join(" ");
}

/** What to call a client, who may have no name. Empty for a dialog that has no client. */
export function clientName(client: ClientRef | undefined): string {
  return client ? shorten(client.name ?? client.phone ?? client.email ?? client.id, 200) : "";
}

const CLIENT: Kind<Client> = {
  noun: { en: "client", ru: "Клиент" },
  names: ({ name, email, phone }) => [name, email, phone],
  anyOrder: true,
  needsId: true,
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
  const soFar = sentences(advice, { en: "Found so far:", ru: "Пока найдены:" });
  const found = matchAll(clients, input, CLIENT, "lenient");
  throw new ExplainedError(sentences(cause, explainTruncation(truncated)), {
    hint: found.length > 0 ? listCandidates(soFar, found, CLIENT) : advice,
  });
}

export function looksLikeId(input: string): boolean {
  return ID.test(input.trim());
}

export interface ClientSearch {
  matches: FoundClient[];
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
  if (looksLikeId(input)) {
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
  if (matches.length > 0) return { matches, others: [] };
  const similar = matchAll(clients, input, CLIENT, "lenient");
  return { matches, others: similar.length > 0 ? similar : nearMisses(clients, input, CLIENT) };
}

/** `Anna Smith <anna@example.com>` or `тел. 8 912 000-11-22`. The contact decides, unless the name contradicts it. */
async function searchByContact(api: TeletypeApi, input: string): Promise<ClientSearch | undefined> {
  const [contact] = CONTACT.exec(input) ?? [];
  if (!contact || looksLikePhone(input) || looksLikeId(input) || contact === input.trim()) return undefined;
  const { matches: owners } = await searchClients(api, contact, "lenient");
  const name = input.replace(contact, " ").replace(CONTACT_LABEL, " ").trim();
  const matches = name ? matchAll(owners, name, CLIENT, "lenient") : owners;
  return owners.length > 0 ? { matches, others: owners } : undefined;
}

/** The one client that the input names, or a `LookupError`. Its tags are known only if the input was an id. */
export async function findClient(api: TeletypeApi, input: string, strength?: Strength): Promise<Client> {
  return theOnly(input, await searchClients(api, input, strength));
}

function theOnly(input: string, { matches, others }: ClientSearch): FoundClient {
  if (matches.length === 1) return matches[0];
  const latestFirst = (clients: Client[]): Client[] =>
    clients.toSorted((a, b) => (b.lastMessageAt ?? 0) - (a.lastMessageAt ?? 0));
  if (matches.length + others.length === 0 && /^@\w+$/.test(input.trim())) {
    throw new LookupError("unknown", {
      en: `No client is known as ${quote(shorten(input.trim(), 100))}: Teletype does not tell clients' usernames.`,
      ru: `Клиент ${quote(shorten(input.trim(), 100))} не найден: Teletype не сообщает ники клиентов.`,
    }, { en: "Pass a name, a phone or an e-mail.", ru: "Передайте имя, телефон или e-mail." });
  }
  throw lookupError(input, CLIENT, { matches: latestFirst(matches), others: latestFirst(others) });
}

export interface FoundClient extends Client {
  /** Why there may be a namesake. The result must say it. */
  doubt?: Prose;
}

function namesakeDoubt(ageMs: number): Prose | undefined {
  if (ageMs <= MINUTE) return undefined;
  return compose((say) => {
    const age = duration(Math.floor(ageMs / MINUTE) * MINUTE, say);
    return say({
      en: `The name was looked up in a client list synced ${age} ago: a namesake renamed since then may be missed. ` +
        "A phone or id is certain.",
      ru: `Имя найдено в списке клиентов, скопированном ${age} назад: тёзка, переименованный позже, мог не попасть ` +
        "в него. Телефон или id надёжнее.",
    });
  });
}

/**
 * Those in the copy made by `sync` who bear this whole name or e-mail, if Teletype confirms each of them. Otherwise they
 * are `others`. A part of a name is not looked up there: it could select a stranger while the one who is meant is held
 * under a former name.
 */
async function searchCopy({ api, mirrors, clock }: InboxContext, input: string): Promise<ClientSearch | undefined> {
  const held = await mirrors.useSynced(api, async (mirror) => {
    const clients = await mirror.clients();
    if (!clients) mirror.replaceClients(await directory(api, input));
    return clients;
  });
  const named = matchAll(held?.clients ?? [], input, CLIENT, "exact");
  if (!held || named.length > MOST_CONFIRMED) return undefined;
  const live = (await Promise.all(named.map(({ id }) => searchClients(api, id)))).flatMap(({ matches }) => matches);
  if (matchAll(live, input, CLIENT, "exact").length !== named.length) return { matches: [], others: live };
  const doubt = namesakeDoubt(clock.now() - held.readAt);
  return { matches: live.map((client) => ({ ...client, doubt })), others: [] };
}

/** Never for a write: it takes more spellings than `findClient`, and the copy cannot prove a name unique. */
export async function findClientToRead(ctx: InboxContext, typed: string): Promise<FoundClient> {
  const { api } = ctx;
  const input = typed.replace(IN_QUOTES, "$1");
  const byContact = await searchByContact(api, input);
  if (byContact) return theOnly(input, byContact);
  const needsList = !looksLikeId(input) && !looksLikePhone(input) && !api.peek(CACHE_KEYS.clients);
  const copied = needsList ? await searchCopy(ctx, input) : undefined;
  if (copied?.matches.length) return theOnly(input, copied);
  const { matches, others } = await searchClients(api, input);
  // Whoever bore the name until lately is the likeliest to be meant.
  return theOnly(input, { matches, others: copied?.others.length ? copied.others : others });
}
