// The steps that several tools share.
import type { Category, ClientRef, DialogDetails, Operator, Tag, TeletypeApi } from "../../teletype/mod.ts";
import { quote } from "../../text/quote.ts";
import { findTag } from "../lookup.ts";
import { refusal } from "./refusal.ts";
import type { Step } from "./steps.ts";

function dialogIs(dialogId: string, test: (dialog: DialogDetails) => boolean): Step["holds"] {
  return async (api) => test(await api.getDialog(dialogId));
}

export function markStep(dialogId: string, answered: boolean): Step {
  return {
    does: answered
      ? { en: "mark as answered", ru: "отметить отвеченным" }
      : { en: "mark as unanswered", ru: "отметить неотвеченным" },
    applied: answered ? { marked_answered: true } : { marked_unanswered: true },
    run: (api) => answered ? api.markAnswered(dialogId) : api.markUnanswered(dialogId),
    holds: dialogIs(dialogId, ({ isUnanswered }) => isUnanswered !== answered),
  };
}

export function closeStep(dialogId: string): Step {
  return {
    does: { en: "close the dialog (cannot be undone)", ru: "закрыть диалог (отменить нельзя)" },
    applied: { closed: true },
    run: (api) => api.closeDialog(dialogId),
    holds: dialogIs(dialogId, ({ isOpen }) => !isOpen),
  };
}

export function assignStep(dialogId: string, operator: Operator | "auto"): Step {
  if (operator === "auto") {
    return {
      does: { en: "assign an operator automatically", ru: "назначить оператора автоматически" },
      applied: { operator },
      run: (api) => api.autoAssignOperator(dialogId),
    };
  }
  const { id, name } = operator;
  return {
    does: { en: `assign to ${quote(name)}`, ru: `назначить оператора ${quote(name)}` },
    applied: { operator_id: id, operator_name: name },
    run: (api) => api.setOperator(dialogId, id),
    holds: dialogIs(dialogId, (dialog) => dialog.operator?.id === id),
  };
}

export function categoryStep(dialogId: string, { id, name }: Category, key: string): Step {
  return {
    does: { en: `set the category ${quote(name)}`, ru: `задать категорию ${quote(name)}` },
    applied: { [key]: name },
    run: (api) => api.setCategory(dialogId, id),
    holds: dialogIs(dialogId, ({ categoryId }) => categoryId === id),
  };
}

export function tagStep(clientId: string, { id, name }: Tag, add: boolean): Step {
  return {
    does: add
      ? { en: `tag the client ${quote(name)}`, ru: `добавить клиенту тег ${quote(name)}` }
      : { en: `remove the client's tag ${quote(name)}`, ru: `снять с клиента тег ${quote(name)}` },
    applied: add ? { tags_added: 1 } : { tags_removed: 1 },
    run: (api) => add ? api.addTag(clientId, id) : api.removeTag(clientId, id),
    holds: async (api) =>
      (await api.getClient(clientId)).tags?.some((tag) => (tag.id ?? tag.name) === (tag.id ? id : name)) === add,
  };
}

/** Each once, however many ways it was named. */
export async function findTags(api: TeletypeApi, inputs: readonly string[] = []): Promise<Tag[]> {
  const tags = await Promise.all(inputs.map((input) => findTag(api, input)));
  return [...new Map(tags.map((tag) => [tag.id, tag])).values()];
}

export function clientOf({ client }: Pick<DialogDetails, "client">): ClientRef {
  if (client) return client;
  throw refusal({
    en: "this dialog has no client to hold tags, notes or fields.",
    ru: "у этого диалога нет клиента, поэтому теги, заметки и поля сохранить негде.",
  });
}
