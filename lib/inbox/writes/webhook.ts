import * as z from "zod";
import { compose, type Prose } from "../../i18n/prose.ts";
import type { ApiStatus } from "../../teletype/mod.ts";
import { quote, shorten } from "../../text/quote.ts";
import type { InboxContext } from "../context.ts";
import type { WritePlan } from "../write_plan.ts";
import { webAddress } from "./content.ts";
import { noChange, refusal, refuseIgnored } from "./refusal.ts";
import { lines, previewOf, writeResultSchema } from "./results.ts";
import { runInTurn } from "./steps.ts";
import { isListed, maskUrl } from "./webhook_list.ts";

interface WebhookArgs {
  webhook_url?: string;
  active_events?: string[];
  clear?: boolean;
}

interface Settings {
  url: string;
  events: string[];
}

const settingsSchema = z.object({ webhook_url: z.string().nullable(), active_events: z.array(z.string()) });

export const webhookResultSchema = writeResultSchema.extend({
  success: z.boolean(),
  ...settingsSchema.shape,
  previous: settingsSchema.partial({ active_events: true }),
});

function wanted({ webhook_url, active_events, clear }: WebhookArgs, current: ApiStatus): Settings {
  if (clear) return { url: "", events: [] };
  const url = webhook_url ?? current.webhookUrl;
  const events = active_events ?? current.activeWebhooks;
  if (url === undefined) {
    throw refusal({ en: "no webhook is set.", ru: "вебхук не настроен." }, {
      en: "Pass webhook_url too.",
      ru: "Передайте также webhook_url.",
    });
  }
  if (events === undefined) {
    throw refusal({
      en: "Teletype did not say which events are on, so they cannot be kept.",
      ru: "Teletype не сообщил, какие события включены, поэтому сохранить их нельзя.",
    }, { en: "Pass active_events too.", ru: "Передайте также active_events." });
  }
  return { url, events: [...new Set(events)] };
}

function isSet({ url, events }: Settings, { webhookUrl = "", activeWebhooks }: ApiStatus): boolean {
  return url === webhookUrl && activeWebhooks?.toSorted().join() === events.toSorted().join();
}

function describe(
  title: Prose,
  { webhook_url: url, active_events: events }: Partial<z.infer<typeof settingsSchema>>,
): Prose {
  const none = { en: "none", ru: "нет" };
  return compose((say) =>
    `${say(title)}: URL ${url ? quote(url) : say(none)}; ${say({ en: "events", ru: "события" })}: ` +
    (events === undefined ? "?" : events.join(", ") || say(none))
  );
}

function notListed(url: URL): Error {
  const typed = quote(shorten(url.href, 200));
  return refusal({
    en: `${typed} is not under an address in TELETYPE_MCP_WEBHOOK_URLS, and a webhook gets every customer message.`,
    ru: `адреса ${typed} нет в TELETYPE_MCP_WEBHOOK_URLS, а вебхук получает все сообщения клиентов.`,
  }, {
    en: "Whoever runs this server can list the address there, or the user can set it in Teletype's settings.",
    ru: "Администратор сервера может добавить адрес в этот список, либо пользователь задаст его в настройках Teletype.",
  });
}

export async function planWebhook(
  { api, config, say }: InboxContext,
  args: WebhookArgs,
): Promise<WritePlan<z.infer<typeof webhookResultSchema>>> {
  const { webhook_url, active_events, clear } = args;
  if (clear) refuseIgnored({ webhook_url, active_events }, { en: "with clear", ru: "при clear" });
  else if (!webhook_url && !active_events?.length) {
    throw noChange({
      en: "Pass webhook_url, active_events or clear: true.",
      ru: "Передайте webhook_url, active_events или clear: true.",
    });
  }
  if (webhook_url?.includes("***")) {
    throw refusal({ en: "webhook_url is a masked address.", ru: "в webhook_url передан замаскированный адрес." }, {
      en: "Leave it out to keep the present address, or ask the user for the whole one.",
      ru: "Уберите его, чтобы сохранить текущий адрес, или узнайте у пользователя полный.",
    });
  }
  const current = await api.getApiStatus();
  // What is sent is the address as it was checked: another parser might read the typed one differently.
  const changed = webhook_url && webhook_url !== current.webhookUrl
    ? webAddress(webhook_url, "webhook_url")
    : undefined;
  const next = wanted({ ...args, webhook_url: changed?.href }, current);
  const masked = current.webhookUrl ? maskUrl(current.webhookUrl) : null;
  const previous = { webhook_url: masked, active_events: current.activeWebhooks };
  const now = { webhook_url: clear ? null : webhook_url ? next.url : masked, active_events: next.events };
  const before = describe({ en: "Before", ru: "Было" }, previous);
  const silent = !clear && next.events.length === 0 && {
    en: "No event is on, so the address gets nothing until active_events is set.",
    ru: "Ни одно событие не включено, поэтому адрес ничего не получит, пока не задан active_events.",
  };
  const description = lines(
    describe({ en: "Set the project's webhook", ru: "Настроить вебхук проекта" }, now),
    before,
    changed && {
      en: "The new address will get these events, customers' messages included, and the old one will get none.",
      ru: "Новый адрес будет получать эти события, включая сообщения клиентов, а прежний — перестанет.",
    },
    silent,
  );
  const fields = { ...now, previous, success: true };
  const changesNothing = isSet(next, current);
  return {
    description,
    identity: [next, current.webhookUrl],
    needsPerson: changed && next.url !== current.webhookUrl && !isListed(changed, config.webhookUrls)
      ? notListed(changed)
      : undefined,
    changesNothing,
    preview: { ...fields, ...previewOf(description, say) },
    async apply() {
      if (!changesNothing) {
        await runInTurn(api, [{
          does: description,
          run: (api) => api.setWebhook(next),
          holds: async (api) => isSet(next, await api.getApiStatus()),
        }]);
      }
      const summary = say(lines(describe({ en: "The webhook now", ru: "Вебхук теперь" }, now), before, silent));
      return { ...fields, dry_run: false, summary };
    },
  };
}
