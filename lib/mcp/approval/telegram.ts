import { MINUTE } from "../../clock.ts";
import { ExplainedError } from "../../i18n/explained_error.ts";
import { answerText } from "../../telegram/answer.ts";
import type { Desk, Draft } from "../../telegram/desk.ts";
import type { Question } from "../../telegram/ledger.ts";
import { askOnce } from "../../telegram/once.ts";
import { quote } from "../../text/quote.ts";
import type { ApprovalRequest, ToolContext } from "../context.ts";
import { APPROVAL_LIFETIME_MS, notApproved, takenOver } from "./refusals.ts";
import { attend } from "./waiting.ts";

const YES = "approve";

/** Only a press of the Approve button is a yes. Anything that the person writes is a correction, even "yes". */
export async function approveInTelegram(request: ApprovalRequest, context: ToolContext): Promise<void> {
  const { telegram } = context.runtime;
  if (!telegram || !context.ownsTelegram) {
    throw notApproved({
      en: "this server has writes approved in a Telegram chat that belongs to another project.",
      ru: "на этом сервере запись согласуют в Telegram-чате, который относится к другому проекту.",
    }, {
      en: "Its operator can set TELETYPE_API_TOKEN to this project's token, or TELETYPE_MCP_APPROVAL to client.",
      ru: "Администратор может указать в TELETYPE_API_TOKEN токен этого проекта или TELETYPE_MCP_APPROVAL=client.",
    });
  }
  const desk = await telegram.desk();
  const outcome = await attend(context, () => decide(desk, request, context)).catch((error: unknown) => {
    throw error instanceof ExplainedError
      ? notApproved({
        en: `the approval could not be obtained. ${error.prose.en}`,
        ru: `не удалось получить согласование. ${error.prose.ru}`,
      }, error.hint)
      : error;
  });
  if (outcome === "taken over") throw takenOver();
  if (outcome.state !== "answered" || outcome.chosen === undefined || answerText(outcome) !== YES) {
    throw explain(outcome);
  }
}

function draftOf({ tool, text }: ApprovalRequest, { say }: ToolContext): Draft {
  const minutes = APPROVAL_LIFETIME_MS / MINUTE;
  const heading = say({
    en: `Approval needed: ${tool}\nPress a button within ${minutes} minutes, or reply with a correction.\n\n`,
    ru: `Нужно согласование: ${tool}\nНажмите кнопку в течение ${minutes} минут или пришлите в ответ правку.\n\n`,
  });
  return {
    kind: "approval",
    text: { heading, body: text, mode: "none" },
    choices: [
      { label: say({ en: "Approve", ru: "Разрешить" }), value: YES },
      { label: say({ en: "Decline", ru: "Отклонить" }), value: "decline" },
    ],
    waitMs: APPROVAL_LIFETIME_MS,
  };
}

/** An answer is used up only by a call that is still there to act on it. */
async function decide(desk: Desk, request: ApprovalRequest, context: ToolContext): Promise<Question | "taken over"> {
  const { clock, signal } = context;
  const asked = await askOnce(desk, request.key, draftOf(request, context), signal);
  const { awaitedUntil: expiresAt } = asked.question;
  const done = new AbortController();
  const waiting = AbortSignal.any([signal, done.signal]);
  const question = await Promise.race([
    desk.wait(asked.question, Math.min(desk.options.config.timeoutMs, expiresAt - clock.now()), waiting),
    asked.takenOver(waiting),
  ]).finally(() => done.abort());
  signal.throwIfAborted();
  if (!question) return "taken over";
  if (question.state !== "answered" || await asked.redeem()) return question;
  return clock.now() < expiresAt ? "taken over" : { ...question, state: "expired" };
}

function explain(question: Question): ExplainedError {
  if (question.state === "expired") {
    return notApproved({ en: "the approval request in Telegram expired.", ru: "срок согласования в Telegram истёк." }, {
      en: "Repeating the call asks anew.",
      ru: "Повторный вызов запросит согласование заново.",
    });
  }
  if (question.state !== "answered") {
    return notApproved(
      { en: "the person has not answered in Telegram yet.", ru: "человек ещё не ответил в Telegram." },
      {
        en: "Repeat the same call to go on waiting. They will not be asked twice.",
        ru: "Повторите тот же вызов, чтобы ждать дальше. Второй раз спрашивать не будут.",
      },
    );
  }
  if (question.chosen !== undefined) {
    return notApproved({ en: "the person declined in Telegram.", ru: "человек отклонил это в Telegram." }, {
      en: "Do not repeat it or reach the same end another way. Tell the user that it was declined.",
      ru: "Не повторяйте вызов и не добивайтесь того же другим путём. Сообщите пользователю об отказе.",
    });
  }
  const correction = answerText(question);
  if (!correction) {
    return notApproved({
      en: "the person answered without approving, and wrote no text.",
      ru: "человек ответил, но не дал согласия и ничего не написал.",
    }, { en: "Ask them what to change.", ru: "Спросите, что нужно изменить." });
  }
  return notApproved({
    en: `the person answered with a correction: ${quote(correction)}`,
    ru: `человек ответил правкой: ${quote(correction)}`,
  }, {
    en: "It is meant for you, not for the customer. Revise the call; the new one is approved anew.",
    ru: "Она адресована вам, а не клиенту. Исправьте вызов: новый вариант согласуют заново.",
  });
}
