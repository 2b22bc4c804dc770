import { DAY } from "../../lib/clock.ts";
import { newId, saltOf } from "./random.ts";
import { wholeSeconds } from "./scenario.ts";
import type { FakeGroup, FakeLabel, FakeOperator, FakeProject } from "./types.ts";

export interface ProjectOptions {
  /** Epoch milliseconds. Nothing in the project is later. */
  now: number;
  /** Projects of different seeds share no id and no token. Default: 1. */
  seed?: number;
}

const CHANNELS = [
  ["Telegram", "telegram"],
  ["WhatsApp", "whatsapp_teletype"],
  ["WhatsApp Business", "whatsapp_edna"],
  ["Site chat", "web_widget"],
  ["Support mail", "email"],
  ["ВКонтакте", "vk"],
  ["SMS", "sms_plusofon"],
  ["Old Viber", "viber"],
];

const OPERATORS = [
  ["Ольга", "Ветрова", "olga", 20, "owner"],
  ["Глеб", "Родин", "gleb", 20, "admin"],
  ["Мария", "Лебедева", "maria.l", 20, "operator"],
  ["Мария", "Котова", "maria.k", 30, "operator"],
  ["Daniel", "Reed", "daniel", 20, "operator"],
  ["Тимур", "Алиев", "timur", 40, "operator"],
  ["Пётр", "Зимин", "petr", 50, "operator"],
] as const;

const TEMPLATES = [
  ["Greeting", "Hello, {{name}}! How can we help?", "Common"],
  ["Приветствие", "Здравствуйте, {{name}}! Чем можем помочь?", "Common"],
  ["Order shipped", "{{name}}, order {{order}} is on its way. Tracking number: {{tracking}}.", "Orders"],
  ["Возврат оформлен", "Возврат по заказу {{order}} оформлен. Деньги придут в течение пяти рабочих дней.", "Orders"],
  ["Working hours", "We answer every day from 9:00 to 21:00 Moscow time.", null],
] as const;

/** A shop's channels, team, tags, categories, groups and templates, with no clients yet. */
export function emptyProject({ now, seed = 1 }: ProjectOptions): FakeProject {
  const idSource = { salt: saltOf(`project ${seed}`), issued: 0 };
  const id = (): string => newId({ idSource });
  const labels = (...names: string[]): FakeLabel[] => names.map((name) => ({ id: id(), name }));
  const channels = CHANNELS.map(([name, type]) => ({ id: id(), name, type, active: type !== "viber" }));
  const operators = OPERATORS.map(([firstName, lastName, login, status, role]): FakeOperator => ({
    id: id(),
    firstName,
    lastName,
    email: `${login}@maple.example`,
    status,
    timezone: login === "daniel" ? "Europe/London" : "Europe/Moscow",
    language: login === "daniel" ? "en" : "ru",
    roles: [role],
  }));
  const group = (name: string, members: number[], linked: number[]): FakeGroup => ({
    id: id(),
    name,
    operatorIds: members.map((index) => operators[index].id),
    supervisorIds: [operators[members[0]].id],
    channels: linked.map((index) => ({ channelId: channels[index].id, canViewOtherDialogs: index === linked[0] })),
  });
  const folders = labels("Common", "Orders");
  return {
    id: id(),
    token: id(),
    name: "Maple Shop",
    domain: "maple",
    ownerId: operators[0].id,
    createdAt: wholeSeconds(now - 1500 * DAY),
    now: wholeSeconds(now),
    balance: 1_845_000,
    promisedPayment: 0,
    dailyPayment: 41_000,
    tariff: { active: true, paid: true },
    webhook: { url: "https://crm.maple.example/hooks/teletype?key=k7Qm2", events: ["new message"], errors: 0 },
    channels,
    operators,
    tags: labels("VIP", "Wholesale", "Постоянный клиент", "Refund", "Жалоба", "Newsletter"),
    categories: labels("Delivery", "Refund", "Payment", "Product question", "Account", "Другое"),
    groups: [group("First line", [1, 2, 3], [0, 1, 3]), group("Ночная смена", [5, 4], [4, 2])],
    folders,
    templates: TEMPLATES.map(([name, text, folder]) => (
      { id: id(), name, text, folderId: folders.find((each) => each.name === folder)?.id ?? null }
    )),
    wabaTemplates: [
      { id: "order_ready", text: "Здравствуйте, {{1}}! Заказ {{2}} готов к выдаче." },
      { id: "follow_up", text: "Hello! Do you still need help with your request?" },
    ],
    clients: [],
    dialogs: [],
    messages: [],
    files: [],
    idSource,
  };
}
