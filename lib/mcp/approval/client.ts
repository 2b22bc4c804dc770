import {
  CLIENT_CAPABILITIES_META_KEY,
  type ClientCapabilities,
  type ElicitRequestFormParams,
  inputRequired,
  type Server,
} from "@modelcontextprotocol/server";
import * as z from "zod";
import type { ExplainedError } from "../../i18n/explained_error.ts";
import type { Prose } from "../../i18n/prose.ts";
import { Records } from "../../store/mod.ts";
import type { ApprovalRequest, ToolContext } from "../context.ts";
import { type ClientRequest, InputRequired } from "./input_required.ts";
import { APPROVAL_LIFETIME_MS, notApproved, planChanged, takenOver } from "./refusals.ts";
import { attend } from "./waiting.ts";

// Accepting is not enough: some clients accept a form unseen, with nothing filled in.
const YES = z.object({ action: z.literal("accept"), content: z.object({ approve: z.literal(true) }) });
const MOST_OPEN_FORMS = 64;

const OTHER_WAYS: Prose = {
  en: "The other ways to approve: a client that shows MCP elicitation forms (over HTTP it needs protocol " +
    "2026-07-28), or TELETYPE_MCP_APPROVAL=telegram.",
  ru: "Другие способы согласования: клиент, который показывает формы MCP elicitation (по HTTP нужен протокол " +
    "2026-07-28), или TELETYPE_MCP_APPROVAL=telegram.",
};

/** A form on the user's screen, or their yes to it that no call has used yet. */
interface OpenForm {
  /** `undefined` if none came. */
  response: Promise<unknown>;
  expiresAt: number;
  /** Tells the call that waits for it that a later one has taken over. */
  evict?(): void;
}

const openForms = new WeakMap<Server, Map<string, OpenForm>>();

/** Asks the user of the MCP client, through a form that the model cannot fill in. */
export async function approveInClient(approval: ApprovalRequest, context: ToolContext): Promise<void> {
  const { client } = context;
  const declared = (client?.request.envelope as Record<string, ClientCapabilities> | undefined)
    ?.[CLIENT_CAPABILITIES_META_KEY];
  const elicitation = (declared ?? client?.server.getClientCapabilities())?.elicitation;
  if (!client || !elicitation || (elicitation.url && !elicitation.form)) {
    throw notApproved({
      en: "a person must approve each write, and this connection cannot show them the form.",
      ru: "каждую запись должен согласовать человек, а это подключение не может показать ему форму.",
    }, OTHER_WAYS);
  }
  const response = await (declared ? askByRoundTrip : askDirectly)(client, approval, context);
  if (YES.safeParse(response).success) return;
  if (response === undefined) throw unanswered();
  throw notApproved({
    en: "the approval form was declined, closed or sent without a yes.",
    ru: "форму согласования отклонили, закрыли или отправили без согласия.",
  }, {
    en: `Do not repeat the call unless the user asks. If they saw no form, the client hides it. ${OTHER_WAYS.en}`,
    ru: `Не повторяйте вызов без просьбы пользователя. Если формы он не видел, её скрывает клиент. ${OTHER_WAYS.ru}`,
  });
}

function unanswered(): ExplainedError {
  return notApproved({
    en: "the approval form got no answer in time, or its answer was already used.",
    ru: "на форму согласования не ответили вовремя, или этот ответ уже использован.",
  }, OTHER_WAYS);
}

function formOf({ tool, text }: ApprovalRequest, { say }: ToolContext): ElicitRequestFormParams {
  const title = say({ en: "Yes, do exactly this", ru: "Да, выполнить именно это" });
  return {
    message: `${say({ en: "Approval needed", ru: "Нужно согласование" })}: ${tool}\n\n${text}`,
    requestedSchema: { type: "object", properties: { approve: { type: "boolean", title } }, required: ["approve"] },
  };
}

/** The 2026 protocol. The client holds only a random id: what it approves is stored, for any replica to use once. */
async function askByRoundTrip(
  { request }: ClientRequest,
  approval: ApprovalRequest,
  context: ToolContext,
): Promise<unknown> {
  const asked = new Records(context.store, "approval:", z.string());
  const returned = request.requestState<string>();
  if (returned === undefined) {
    const requestState = crypto.randomUUID();
    await asked.put(requestState, approval.key, { ttlMs: APPROVAL_LIFETIME_MS });
    const inputRequests = { approval: inputRequired.elicit(formOf(approval, context)) };
    throw new InputRequired(inputRequired({ inputRequests, requestState }));
  }
  const key = z.uuid().safeParse(returned).success ? await asked.take(returned) : undefined;
  if (key === undefined) return undefined;
  if (key === approval.key) return request.inputResponses?.approval;
  throw planChanged();
}

/** The 2025 protocol. The form outlives a call whose client gave up, so that the repeated call finds it. */
async function askDirectly(
  { server }: ClientRequest,
  approval: ApprovalRequest,
  context: ToolContext,
): Promise<unknown> {
  const { clock, signal } = context;
  const forms = openForms.getOrInsert(server, new Map());
  for (const [key, { expiresAt }] of forms) if (expiresAt <= clock.now()) forms.delete(key);
  if (forms.size >= MOST_OPEN_FORMS && !forms.has(approval.key)) throw unanswered();

  function show(): OpenForm {
    const forget = (): void => void (forms.get(approval.key) === form && forms.delete(approval.key));
    const response = server.elicitInput(formOf(approval, context), { timeout: APPROVAL_LIFETIME_MS })
      .catch(() => undefined);
    response.then((given) => YES.safeParse(given).success || forget());
    const form = { response, expiresAt: clock.now() + APPROVAL_LIFETIME_MS };
    return form;
  }

  return await attend(context, async () => {
    const form = forms.getOrInsertComputed(approval.key, show);
    const ended = new AbortController();
    form.evict?.();
    form.evict = () => ended.abort(takenOver());
    const waiting = AbortSignal.any([signal, ended.signal]);
    try {
      const expiry = clock.sleep(form.expiresAt - clock.now(), waiting);
      const response = await Promise.race([form.response, expiry]);
      waiting.throwIfAborted();
      forms.delete(approval.key);
      return clock.now() < form.expiresAt ? response : undefined;
    } finally {
      ended.abort();
    }
  });
}
