// Names to things. On a live API, as in a write's plan, each lookup is exact by default; otherwise it is lenient.
import { ExplainedError } from "../i18n/explained_error.ts";
import type { Prose } from "../i18n/prose.ts";
import type { Category, Channel, Group, Operator, Tag, TeletypeApi, Template } from "../teletype/mod.ts";
import { fold } from "../text/fold.ts";
import { quote, quoteSome, shorten } from "../text/quote.ts";
import { type Kind, lookupError, matchAll, type Strength } from "./match.ts";

/** Gives the one thing that the input names, or throws a `LookupError`. */
export type Lookup<T> = (api: TeletypeApi, input: string, strength?: Strength) => Promise<T>;

export function usualStrength(api: TeletypeApi): Strength {
  return api.live ? "exact" : "lenient";
}

function lookupIn<T extends { id?: string }>(load: (api: TeletypeApi) => Promise<T[]>, kind: Kind<T>): Lookup<T> {
  return async (api, input, strength = usualStrength(api)) => {
    const cached = strength === "lenient" ? matchAll(await load(api), input, kind, strength) : [];
    if (cached.length === 1) return cached[0];
    // A cached list proves neither that a name is unique nor that it is unknown.
    const items = await load(api.with({ live: true }));
    const matches = matchAll(items, input, kind, strength);
    if (matches.length === 1) return matches[0];
    const similar = matchAll(items, input, kind, "lenient");
    throw lookupError(input, kind, { matches, others: similar.length > 0 ? similar : items });
  };
}

function byName<T extends { name: string }>(en: string, ru: string): Kind<T> {
  return { noun: { en, ru }, names: ({ name }) => [name], describe: ({ name }) => quote(name) };
}

/** By id, name or type. Inactive channels count. */
export const findChannel: Lookup<Channel> = lookupIn((api) => api.channels(), {
  noun: { en: "channel", ru: "Канал" },
  names: ({ name, type }) => [name, type],
  describe: ({ name, type }) => type ? `${quote(name)} (${type})` : quote(name),
});

/** The API answers a type that the project lacks with an empty list, which would read as "no such dialogs". */
export async function checkChannelType(api: TeletypeApi, type: string): Promise<void> {
  const typesOn = async (
    source: TeletypeApi,
  ): Promise<(string | undefined)[]> => [...new Set((await source.channels()).map((channel) => channel.type))];
  if ((await typesOn(api)).includes(type)) return;
  const types = await typesOn(api.with({ live: true }));
  if (types.includes(type)) return;
  const [typed, known] = [quote(shorten(type, 100)), types.filter(Boolean).join(", ")];
  throw new ExplainedError({ en: `No channel has the type ${typed}.`, ru: `Нет каналов типа ${typed}.` }, {
    hint: { en: `This project has: ${known}.`, ru: `В проекте есть: ${known}.` },
  });
}

/** "WhatsApp" selects the channel of that very name, though the user may mean "WhatsApp Business" as well. */
export async function channelsLeftOut(api: TeletypeApi, input: string, chosen: Channel): Promise<Prose | undefined> {
  const others = (await api.channels()).filter(({ id, name, type = "" }) =>
    id !== chosen.id && [name, type].some((text) => fold(text).includes(fold(input)))
  );
  if (others.length === 0) return undefined;
  const [only, not] = [quote(chosen.name), quoteSome(others.map(({ name }) => name))];
  return { en: `This covers the channel ${only}, not ${not}.`, ru: `Учтён канал ${only}, но не ${not}.` };
}

/** By id, e-mail, or name in either order. */
export const findOperator: Lookup<Operator> = lookupIn((api) => api.operators(), {
  noun: { en: "operator", ru: "Оператор" },
  names: ({ name, email }) => [name, email],
  anyOrder: true,
  // Dialogs and messages name an operator as "Gleb R.", and that is what a model has seen.
  isWhole: ({ firstName, lastName }, input) => !!lastName && fold(input) === fold(`${firstName} ${lastName[0]}.`),
  describe: ({ name, email }) => [name, email].flatMap((text) => text ? quote(text) : []).join(" "),
});

export const findCategory: Lookup<Category> = lookupIn((api) => api.categories(), byName("category", "Категория"));
export const findGroup: Lookup<Group> = lookupIn((api) => api.groups(), byName("group", "Группа"));
export const findTag: Lookup<Tag> = lookupIn((api) => api.tags(), byName("tag", "Тег"));

/** A quick reply, by id, name or key. */
export const findTemplate: Lookup<Template> = lookupIn((api) => api.templates(), {
  noun: { en: "template", ru: "Шаблон" },
  names: ({ name, key }) => [name, key],
  describe: ({ name, directory }) => directory ? `${quote(name)} (${quote(directory)})` : quote(name),
});
