import { DAY, HOUR, MINUTE } from "../../lib/clock.ts";
import { type Appeal, draftAppeal, type Ending, placeAppeal, playAppeal, type Setting } from "./appeal.ts";
import { emptyProject, type ProjectOptions } from "./empty.ts";
import { addLandmarks } from "./landmarks.ts";
import { channelOfType } from "./lookup.ts";
import { createPeople, type Language, type Person } from "./people.ts";
import { createRandom, type Random } from "./random.ts";
import { addClient, addDialog, addNote, inBulk } from "./scenario.ts";
import { screenshot } from "./screenshot.ts";
import { PHRASEBOOKS } from "./scripts.ts";
import type { FakeChannel, FakeClient, FakeProject } from "./types.ts";

/** The project has exactly the numbers asked for. */
export interface GenerateOptions extends ProjectOptions {
  /** Default: 20, or `openDialogs` or a twentieth of `messages` if that is more. A fifth have a second dialog. */
  clients?: number;
  /** Default: half of `clients`. At most 8 a client, one in each channel. */
  openDialogs?: number;
  /** Default: 7 a dialog. At least one a dialog. */
  messages?: number;
  /** How far back the last message of a closed dialog may lie. Default: 180. */
  historyDays?: number;
  /** Adds the named people of `LANDMARKS`, with a thread of that many messages among them. */
  longThread?: number;
}

interface Customer {
  client: FakeClient;
  person: Person;
  language: Language;
  channels: FakeChannel[];
}

const CHANNEL_SHARES = { telegram: 12, whatsapp_teletype: 8, whatsapp_edna: 4, web_widget: 7, email: 4, vk: 3 };
const OPEN_ENDINGS = { waiting: 16, thanked: 3, answered: 20, failed: 1 };

function weighted<T extends string>(shares: Record<T, number>): T[] {
  return Object.entries<number>(shares).flatMap(([key, share]) => Array(share).fill(key));
}

function addCustomer(project: FakeProject, random: Random, person: Person, language: Language): Customer {
  const { notes, cities } = PHRASEBOOKS[language];
  const client = addClient(project, {
    name: random.chance(0.06) ? person.name!.split(" ")[0] : person.name,
    phone: random.chance(0.6) ? person.phone : null,
    email: random.chance(0.35) ? person.email : null,
    tagIds: project.tags.filter(() => random.chance(0.08)).map((tag) => tag.id),
    customFields: random.chance(0.25) ? { city: random.pick(cities), bonus_points: `${random.between(0, 900)}` } : {},
  });
  if (random.chance(0.12)) {
    const at = project.now - random.between(DAY, 90 * DAY);
    addNote(project, client, random.pick(notes), { at, operator: random.pick(project.operators) });
  }
  return { client, person, language, channels: [] };
}

/** Takes the wanted channel, or else one that the customer has no dialog in, and adds the contact it needs. */
function joinChannel(project: FakeProject, customer: Customer, wanted: FakeChannel): FakeChannel {
  const { client, person, channels } = customer;
  const channel = [wanted, ...project.channels].find((each) => !channels.includes(each))!;
  channels.push(channel);
  if (channel.type === "email") client.email = person.email;
  else if (channel.type === "telegram") client.username = person.username;
  else if (!["web_widget", "vk"].includes(channel.type)) client.phone = person.phone;
  return channel;
}

function ageOf(random: Random, ending: Ending, historyDays: number): number {
  if (ending === "closed") return random.between(30 * MINUTE, (random.chance(0.4) ? 7 : historyDays) * DAY);
  const limits = ending === "answered"
    ? [3 * HOUR, 2 * DAY, 10 * DAY, 45 * DAY]
    : [20 * MINUTE, 3 * HOUR, DAY, 2 * DAY];
  return random.between(MINUTE, random.pick(limits));
}

/** Whole appeals, oldest first, of about `wanted` messages together and never more than `most`. */
function draftHistory(setting: Setting, ending: Ending, end: number, wanted: number, most: number): Appeal[] {
  const appeals: Appeal[] = [];
  const longestGap = Math.max(HOUR, Math.min(40 * DAY, Math.floor(2000 * DAY / wanted)));
  let count = 0;
  do {
    const appeal = draftAppeal(setting, count === 0 ? ending : "closed");
    appeal.lines = appeal.lines.slice(0, most - count);
    placeAppeal(setting.random, appeal, end);
    end = appeal.lines[0].at - setting.random.between(HOUR, longestGap);
    count += appeal.lines.length;
    appeals.push(appeal);
  } while (count < (wanted >= most ? most : wanted - 2));
  return appeals.reverse();
}

/** How much is left to add to what the project already has. */
function planSize(
  project: FakeProject,
  options: GenerateOptions,
): Record<"clients" | "dialogs" | "open" | "messages", number> {
  const { clients: allClients = Math.max(20, options.openDialogs ?? 0, Math.ceil((options.messages ?? 0) / 20)) } =
    options;
  const { openDialogs = Math.ceil(allClients / 2) } = options;
  const clients = allClients - project.clients.length;
  const open = openDialogs - project.dialogs.filter((dialog) => dialog.open).length;
  const room = (options.messages ?? Infinity) - project.messages.length;
  const dialogs = Math.max(clients, open, Math.min(Math.floor(clients * 1.2), room));
  const messages = options.messages === undefined ? 7 * dialogs : room;
  const hasEnoughDialogs = dialogs > 0 || messages === 0;
  if (
    Math.min(clients, open) < 0 || dialogs > Math.min(messages, clients * project.channels.length) || !hasEnoughDialogs
  ) {
    throw new RangeError(
      `Cannot fit ${allClients} clients, ${openDialogs} open dialogs and ${
        options.messages ?? "their"
      } messages together`,
    );
  }
  return { clients, dialogs, open, messages };
}

function fill(project: FakeProject, options: GenerateOptions): void {
  const { seed = 1, historyDays = 180 } = options;
  const size = planSize(project, options);
  const messages = project.messages.length + size.messages;
  let openLeft = size.open;
  const random = createRandom(seed);
  const invent = createPeople(random);
  const customers = Array.from({ length: size.clients }, (_, serial) => {
    const language = random.chance(0.7) ? "ru" : "en";
    return addCustomer(project, random, invent(language, serial), language);
  });
  const usualChannels = weighted(CHANNEL_SHARES).map((type) => channelOfType(project, type));
  const openEndings = weighted(OPEN_ENDINGS);
  const picture = screenshot(5012, "payment.png");
  for (let left = size.dialogs; left > 0; left--) {
    const customer = customers[(size.dialogs - left) % customers.length];
    const ending = random.between(1, left) <= openLeft ? random.pick(openEndings) : "closed";
    if (ending !== "closed") openLeft--;
    const channel = joinChannel(
      project,
      customer,
      random.pick(ending === "closed" && random.chance(0.1) ? project.channels : usualChannels),
    );
    const room = messages - project.messages.length;
    const wanted = left === 1 ? room : room / left * random.pick([0.3, 0.5, 0.7, 1, 1, 2.5]);
    const setting = { random, phrases: PHRASEBOOKS[customer.language], phone: customer.person.phone!, picture };
    const end = project.now - ageOf(random, ending, historyDays);
    const history = draftHistory(setting, ending, end, wanted, room - (left - 1));
    const dialog = addDialog(project, { client: customer.client, channel, at: history[0].lines[0].at });
    for (const appeal of history) playAppeal(project, dialog, random, appeal);
  }
}

/** A random project: the same options always give the same one. */
export function generateProject(options: GenerateOptions): FakeProject {
  const project = emptyProject(options);
  inBulk(project, () => {
    if (options.longThread) addLandmarks(project, options.longThread);
    fill(project, options);
  });
  return project;
}
