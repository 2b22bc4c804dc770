import { DAY } from "../../../lib/clock.ts";
import { view } from "../../projects/lookup.ts";
import type { FakeChannel, FakeLabel } from "../../projects/types.ts";
import { ApiError, type Call, type Endpoints, flag, list, optional, page } from "../call.ts";
import { date, gatewayKeys, panelUrl } from "../encode.ts";

const WEBHOOK_EVENTS = [
  "new message",
  "success send",
  "message status change",
  "message deleted",
  "new dialog",
  "open dialog",
  "close dialog",
  "appeal rate",
  "session operator changed",
  "person change",
  "new note",
  "messages templates updated",
  "channel deleted",
  "channel status updated",
];

function channelRow({ project, wire }: Call, { id, name, type, active }: FakeChannel): object {
  const countOpen = (): number => project.dialogs.filter((dialog) => dialog.open && dialog.channelId === id).length;
  const dialogCount = view(project, `open in ${id}`, countOpen);
  return { id, name, type, active: wire.channelActive === "present" ? active : undefined, dialogCount };
}

function labelRow(call: Call, { id, name }: FakeLabel, nameKey: string): object {
  return { id, [nameKey]: name, description: null, ...gatewayKeys(call, { projectId: call.project.id }) };
}

function templatesIn({ project, wire }: Call, folderId: string | null): object[] {
  const [nameKey, textKey] = wire.templateKeys.split("_");
  return project.templates.filter((template) => template.folderId === folderId)
    .map(({ id, name, text }) => ({ id, [nameKey]: name, [textKey]: text, forChannel: null }));
}

function folders(call: Call): object[] {
  return call.project.folders.map((each) => ({
    ...labelRow(call, each, "name"),
    templates: templatesIn(call, each.id),
  }));
}

/** An absent URL is kept, while absent events are all switched off. */
function updateWebhook(call: Call): true {
  const { webhook } = call.project;
  const url = optional(call, "api_webhook");
  const events = list(call, "active_webhooks");
  if (url && !URL.canParse(url)) throw new ApiError(400, "Значение «api_webhook» не является ссылкой.");
  if (events.some((event) => !WEBHOOK_EVENTS.includes(event))) throw new ApiError(400, "Неизвестное событие.");
  if ("api_webhook" in call.params) webhook.url = url ?? null;
  webhook.events = events;
  return true;
}

export const PROJECT: Endpoints = {
  "GET /channels": (call) => {
    const type = optional(call, "channelType");
    const onlyActive = flag(call, "onlyActive") ?? true;
    const matches = (channel: FakeChannel): boolean =>
      (!type || channel.type === type) && (!onlyActive || channel.active);
    return page(call, call.project.channels.filter(matches), channelRow);
  },

  "GET /tag/list": (call) => call.project.tags.map((tag) => ({ ...labelRow(call, tag, "tag"), color: "#2277aa" })),

  "GET /appeal-categories/list": (call) =>
    call.project.categories.map((category) => labelRow(call, category, call.wire.categoryName)),

  "GET /template-message/list": (call) => (
    { directories: folders(call), withoutDirectories: { templates: templatesIn(call, null) } }
  ),

  "GET /template-message/directories": folders,

  "GET /project/details": (call) => {
    const { id, name, domain, ownerId, createdAt } = call.project;
    const url = panelUrl(call);
    return { id, name, domain, url, [call.wire.owner]: ownerId, createdAt: date(call, createdAt, "object") };
  },

  "GET /project/operators": ({ project, wire }) =>
    project.operators.map(({ firstName, lastName, ...rest }) => ({
      ...rest,
      name: firstName,
      [wire.surname]: lastName,
    })),

  "GET /project/balance": ({ project: { balance, promisedPayment, dailyPayment }, now }) => {
    const paidUntil = dailyPayment > 0 ? new Date(now + Math.floor(balance / dailyPayment) * DAY) : null;
    const paidUntilDate = paidUntil?.toISOString().slice(0, 10) ?? null;
    return { balance, promisedPayment, paidUntilDate, promoDaysRemain: 0, promoEndDate: null };
  },

  "GET /project/tariff": (call) => {
    const { tariff, dailyPayment } = call.project;
    const extras = gatewayKeys(call, { autopayEnabled: false, promoDaysGranted: 14 });
    return { ...tariff, dailyPayment, dailyPaymentByPrice: dailyPayment, promoDaysRemain: 0, ...extras };
  },

  "GET /project/api-status": (call) => {
    const { id, webhook } = call.project;
    const settings = gatewayKeys(call, { projectId: id, webhookUrl: webhook.url, activeWebhooks: webhook.events });
    return { ...settings, webhookErrorsCount: webhook.errors };
  },

  "POST /project/update-public-api": updateWebhook,
};
