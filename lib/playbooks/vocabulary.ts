/**
 * A weight, then lists of phrases. It counts once if the goal has a phrase from each list, in any word form.
 * 8 names the job outright, 5 is enough if no other job comes close, and less only adds to other cues.
 */
export type Cue = readonly [weight: number, ...phrases: string[]];

const DIALOGS = "dialog, dialogue, conversation, chat, ticket, thread, case, request, queue, диалог, диалогов, чат, " +
  "чатов, обращение, обращений, тикет, тикетов, переписка, заявка, заявок, очередь, беседа";
const MESSAGES = "message, reply, response, answer, email, text, sms, send, outgoing, outbound, сообщение, " +
  "сообщений, ответ, ответы, ответов, письмо, писем, текст, отправка, отправки, исходящие, смс";
const CUSTOMERS = "customer, client, people, everyone, everybody, nobody, anyone, no one, who, клиент, клиентов, " +
  "люди, покупатель, всем, никто, кто, кому";
const TEAM = "operator, agent, team, colleague, staff, others, оператор, операторов, команда, коллега, сотрудник, " +
  "сотрудников, менеджер, других";
const CHECK = "check, review, verify, validate, vet, look over, проверь, проверить, проверка, посмотри, глянь, оцени";

export const VOCABULARY: Readonly<Record<string, readonly Cue[]>> = {
  "clear-inbox": [
    [8, "clear inbox, inbox zero"],
    [5, "inbox, backlog, triage, инбокс, входящие, бэклог, завал"],
    [6, "sla, overdue, просрочен, просроченные, просрочка"],
    [6, "unanswered, unreplied, without reply, without answer, no reply, неотвеченные, без ответа, не ответили"],
    [3, "queue, очередь"],
    [5, "waiting, awaiting, ждет, ждут, ждал, ждать, ожидает, ожидают, ожидание, заждались", CUSTOMERS],
    [3, "waiting, pending, ждет, ждут, ожидают, ожидающие", `${DIALOGS}, ${MESSAGES}`],
    [5, "answer, reply, respond, ответь, ответить, отвечай", "all, everyone, everybody, every, всем, все, каждому"],
    [
      3,
      "clear, empty, catch up, work through, get through, handle, process, drain, разбери, разобрать, разгрести, " +
      "разгреби, обработай, обработать",
      `${DIALOGS}, inbox, backlog, входящие, message, сообщения`,
    ],
  ],
  "failed-deliveries": [
    [8, "undelivered, undeliverable, unsent, failed deliveries, недоставленные, неотправленные, недошедшие"],
    [8, "resend, resent, re send, redeliver, переотправь, переотправить, переотправка"],
    [7, "failed, failure, bounced, error, retry, rejected, ошибка, ошибок, сбой, сбоев, упавшие", MESSAGES],
    [4, "failure, error, ошибка, ошибок, сбой, сбоев", "delivery, доставка"],
    [
      8,
      "not go through, not delivered, not reach, never reached, not arrive, never arrived, not receive, not sent, " +
      "never received, not get, never got, not go out, не дошли, не дошло, не доходят, не доставлено, " +
      "не доставились, не отправились, не отправляются, не ушли, не ушло, не получили, не получают",
      `${MESSAGES}, what, everything, anything, что, все`,
    ],
    [4, "again, заново, повторно, еще раз", "send, отправь, отправить"],
  ],
  "rebalance-load": [
    [8, "rebalance, redistribute, перераспредели, перераспределить, перераспределение, перебалансируй"],
    [
      8,
      "unassigned, unowned, ownerless, no owner, no operator, no assignee, without owner, without operator, " +
      "неназначенные, без ответственного, без оператора, ничьи, бесхозные, нераспределенные",
    ],
    [5, "workload, overloaded, swamped, нагрузка, перегружен, разгрузи, разгрузить"],
    [5, "load", `${TEAM}, ${DIALOGS}`],
    [
      7,
      "reassign, distribute, spread, share out, split, divide, even out, распредели, распределить, раздай, раздать, " +
      "раскидай, раскидать, перекинь, перекинуть, переназначь, переназначить, подели, раздели",
      `${DIALOGS}, ${TEAM}, ${CUSTOMERS}`,
    ],
    [3, "assign, move, balance, назначь, назначить", `${DIALOGS}, ${TEAM}`],
    [4, "evenly, equally, fairly, off shift, on shift, offline, поровну, равномерно, на смене"],
  ],
  "stale-dialogs": [
    [
      7,
      "stale, idle, inactive, dormant, abandoned, dead, forgotten, lingering, silent, quiet, no activity, зависшие, " +
      "неактивные, забытые, заброшенные, брошенные, устаревшие, мертвые, молчит, молчат, без активности, нет активности",
      `${DIALOGS}, close, закрой, закрыть`,
    ],
    [
      6,
      "close, archive, clean, cleanup, tidy, sweep, закрой, закрыть, позакрывай, почисти, почистить, убери, архивируй",
      "old, older, answered, finished, resolved, still open, days, weeks, старые, старше, давно, отвеченные, " +
      "решенные, завершенные, дней, недели",
      `${DIALOGS}, everything, все`,
    ],
  ],
  "project-health": [
    [8, "project health, health check, healthcheck, здоровье проекта"],
    [5, "health, healthy, diagnostics, diagnose, диагностика, работоспособность"],
    [
      6,
      "status, state, audit, ok, okay, fine, wrong, состояние, статус, аудит, порядке, нормально",
      "project, account, workspace, setup, teletype, проект, аккаунт, кабинет",
    ],
    [5, "webhook, вебхук, вебхуков, tariff, subscription, billing, тариф, подписка"],
    [3, "balance, баланс"],
    [
      5,
      "money, funds, balance, paid, денег, деньги, средств, баланс, оплачен",
      `run out, enough, left, account, low, until, хватит, хватает, осталось, счет, закончатся, ${CHECK}`,
    ],
    [
      7,
      "channel, integration, канал, каналов, интеграция",
      "disconnected, connected, down, working, broken, ok, online, alive, up, работают, отключен, подключены, " +
      `отвалился, живы, порядке, ${CHECK}`,
    ],
  ],
  "shift-handover": [
    [9, "handover, handoff, hand over, hand off, changeover, пересменка, сменщик, передача смены, передай дела"],
    [
      8,
      "shift, смена, смену, дежурство",
      "end, next, night, morning, evening, day, incoming, change, brief, finish, wrap, summary, over, сдаю, сдать, " +
      "сдай, передай, передать, передаю, конец, конце, заканчиваю, заканчивается, следующей, ночной, утренней, " +
      "вечерней, дневной, сводка, итоги",
    ],
    [6, "takes over, taking over, next team, clocking out, signing off, передать дела, заступает"],
  ],
  "reply-check": [
    [8, "reply check, proofread, вычитай, вычитать"],
    [6, "draft, черновик, placeholder, плейсхолдер", `${CHECK}, ok, safe, ready, fine, left, нет, готов, нормальный`],
    [8, "before sending, before i send, before goes out, before we send, перед отправкой, прежде чем отправить"],
    [8, "safe send, ok send, okay send, ready send, good send, can i send, можно отправить, можно отправлять"],
    [5, CHECK, "reply, response, wording, ответ, формулировка"],
    [6, "24 hour window, 24h window, 24 часовое окно, окно 24"],
    [6, "leak, someone else, another client, another customer, чужие, чужих, утечка", `${MESSAGES}, draft, черновик`],
  ],
};
