import { categoryName } from "./decode_inbox.ts";
import type {
  ApiStatus,
  Balance,
  Category,
  ChannelRow,
  Group,
  Operator,
  OperatorStatus,
  Project,
  Raw,
  Tag,
  Tariff,
  Template,
  TemplateDirectory,
} from "./model.ts";
import { array, boolean, number, object, required, rows, string, strings, time } from "./wire.ts";

const OPERATOR_STATUSES: Record<number, OperatorStatus> = {
  10: "awaiting_confirmation",
  15: "profile_setup",
  20: "available",
  30: "busy",
  40: "hidden",
  50: "blocked",
  60: "frozen",
};

/** A field that may be spelled in camelCase or in snake_case. */
function either(row: Raw, key: string): unknown {
  return row[key] ?? row[key.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`)];
}

export function decodeChannel(row: Raw): ChannelRow {
  return {
    id: required(string(row.id)),
    name: string(row.name) ?? "",
    type: string(row.type) ?? string(row.channelType),
    active: boolean(row.active) ?? boolean(row.isActive),
    state: string(row.state) ?? string(row.status),
  };
}

export function decodeTag(row: Raw): Tag {
  return {
    id: required(string(row.id)),
    name: string(row.tag) ?? string(row.name) ?? "",
    color: string(row.color),
    description: string(row.description),
  };
}

export function decodeCategory(row: Raw): Category {
  return { id: required(string(row.id)), name: categoryName(row) ?? "", description: string(row.description) };
}

export function decodeOperator(row: Raw): Operator {
  const firstName = string(either(row, "firstName")) ?? string(row.name);
  const lastName = string(either(row, "lastName"));
  const statusCode = number(row.status);
  const email = string(row.email);
  return {
    id: required(string(row.id)),
    name: [firstName, lastName].filter(Boolean).join(" ") || (email ?? ""),
    firstName,
    lastName,
    email,
    status: OPERATOR_STATUSES[statusCode ?? 0] ?? "unknown",
    statusCode,
    timezone: string(row.timezone),
    roles: strings(row.roles) ?? [],
  };
}

export function decodeGroup(row: Raw): Group {
  return {
    id: required(string(row.id)),
    name: string(row.name) ?? string(row.title) ?? "",
    description: string(row.description),
    color: string(row.color),
    operatorIds: strings(row.operatorIds) ?? strings(row.operators),
    supervisorIds: strings(row.supervisorIds),
    channels: array(row.channels)?.map((item) => {
      const link = object(item) ?? { id: item };
      const channelId = required(string(link.channelId) ?? string(link.id));
      return { channelId, canViewOtherDialogs: boolean(link.canViewOtherDialogs) };
    }),
  };
}

function templatesOf(folder: Raw): Template[] {
  return rows(folder.templates, (row) => ({
    id: string(row.id),
    name: string(row.name) ?? string(row.key) ?? "",
    key: string(row.key),
    text: string(row.message) ?? string(row.text) ?? "",
    directory: string(folder.name),
    forChannel: string(row.forChannel),
    type: string(row.typeName),
  }));
}

export function decodeTemplates(data: unknown): Template[] {
  const catalogue = object(data) ?? { withoutDirectories: data };
  const loose = catalogue.withoutDirectories;
  return [
    ...rows(catalogue.directories, templatesOf).flat(),
    ...templatesOf({ templates: object(loose) ? object(loose)?.templates : loose }),
  ];
}

export function decodeTemplateDirectory(row: Raw): TemplateDirectory {
  return {
    id: required(string(row.id)),
    name: string(row.name) ?? "",
    description: string(row.description),
    projectId: string(either(row, "projectId")),
  };
}

export function decodeProject(row: Raw): Project {
  return {
    id: required(string(row.id)),
    name: string(row.name),
    domain: string(row.domain),
    url: string(row.url),
    ownerId: string(either(row, "ownerId")),
    createdAt: time(either(row, "createdAt")),
  };
}

export function decodeBalance(row: Raw): Balance {
  const paidUntil = either(row, "paidUntilDate");
  return {
    balance: number(row.balance),
    promisedPayment: number(either(row, "promisedPayment")),
    paidUntilDate: /^\d{4}-\d\d-\d\d/.exec(string(object(paidUntil)?.date ?? paidUntil) ?? "")?.[0],
    promoDaysLeft: number(either(row, "promoDaysRemain")),
  };
}

export function decodeTariff(row: Raw): Tariff {
  return {
    active: boolean(row.active),
    paid: boolean(row.paid),
    dailyPayment: number(either(row, "dailyPayment")),
    promoDaysLeft: number(either(row, "promoDaysRemain")),
  };
}

export function decodeApiStatus(row: Raw): ApiStatus {
  return {
    webhookUrl: string(either(row, "webhookUrl")) ?? string(either(row, "apiWebhook")),
    activeWebhooks: strings(either(row, "activeWebhooks")),
    webhookErrorsCount: number(either(row, "webhookErrorsCount")),
  };
}
