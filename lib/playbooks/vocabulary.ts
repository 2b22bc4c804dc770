/**
 * A weight, then lists of phrases. It counts once if the goal has a phrase from each list, in any word form.
 * 8 names the job outright, 5 is enough if no other job comes close, and less only adds to other cues.
 */
export type Cue = readonly [weight: number, ...phrases: string[]];

const DIALOGS = "dialog, dialogue, conversation, chat, ticket, thread, case, request, inquiry, queue, диалог, чат, " +
  "обращение, обращений, тикет, переписка, заявка, заявок, очередь, беседа, запрос, вопрос";
const MESSAGES = "message, reply, response, answer, email, text, sms, send, outgoing, outbound, сообщение, " +
  "сообщений, ответ, ответы, ответов, письмо, писем, текст, отправка, отправки, исходящие, смс";
const CUSTOMERS = "customer, client, people, folks, user, everyone, everybody, nobody, anyone, no one, who, клиент, " +
  "люди, людям, покупатель, пользователь, никто, кто, кому";
const TEAM = "operator, agent, team, teammate, colleague, staff, others, someone, оператор, команда, коллега, " +
  "сотрудник, менеджер, ребята, других, остальные";
const CHECK = "check, review, verify, validate, vet, inspect, audit, look over, go over, проверь, проверить, " +
  "проверка, посмотри, глянь, оцени";
const CHANNELS = "channel, integration, connection, telegram, whatsapp, viber, vk, канал, каналы, каналов, " +
  "интеграция, подключение, телеграм, ватсап, вотсап";
const CLOSE = "close, archive, clean, cleanup, clear out, tidy, sweep, purge, prune, wrap up, get rid, закрой, " +
  "закрыть, закрывай, позакрывай, почисти, почистить, очисти, убери, убрать, архивируй, заверши, порядок";
const DRAFT = "draft, what i wrote, i have written, черновик, я написал, набросок";

/** Signs of a question about the past, or of a job for one ordinary tool. They count against every playbook. */
export const DOUBTS: readonly Cue[] = [
  [-4, "how many, сколько", `${DIALOGS}, message, сообщений`],
  [-4, "set, configure, change, настрой, поменяй, измени, укажи", "url, webhook, address, вебхук, адрес"],
  [-6, "gmail, outlook, jira, slack, github"],
  [-6, "parcel, package, order, courier, посылка, заказ, курьер, товар"],
];

export const VOCABULARY: Readonly<Record<string, readonly Cue[]>> = {
  "clear-inbox": [
    [8, "clear inbox, inbox zero"],
    [5, "inbox, backlog, triage, инбокс, входящие, бэклог, завал, хвосты"],
    [6, "sla, overdue, breach, response time, просрочен, просроченные, просрочка, норматив, время ответа"],
    [
      6,
      "unanswered, unreplied, without reply, without answer, no reply, not answered, not replied, not heard back, " +
      "неотвеченные, без ответа, не ответили, не отвечено",
    ],
    [3, "queue, очередь"],
    [
      5,
      "waiting, awaiting, pending, outstanding, hanging, ignored, ждет, ждут, ждал, ждать, ждущие, ожидает, ожидают, " +
      "ожидающие, ожидание, заждались",
      `${CUSTOMERS}, ${DIALOGS}, ${MESSAGES}`,
    ],
    [
      5,
      "answer, reply, respond, response, get back, ответь, ответить, отвечай",
      "all, everyone, everybody, every, each, всем, каждому",
    ],
    [
      3,
      "clear, empty, catch up, work through, get through, handle, process, drain, разбери, разобрать, разгрести, " +
      "разгреби, обработай, обработать",
      `${DIALOGS}, inbox, backlog, входящие, message, сообщения`,
    ],
    [
      3,
      "new, unread, incoming, piled, новые, непрочитанные, накопившиеся, накопилось",
      `${DIALOGS}, message, сообщения`,
    ],
  ],
  "failed-deliveries": [
    [
      8,
      "undelivered, undeliverable, unsent, failed deliveries, недоставленные, неотправленные, недошедшие, недоставка",
    ],
    [8, "resend, resent, re send, redeliver, переотправь, переотправить, переотправка"],
    [
      7,
      "failed, failure, bounced, error, retry, rejected, stuck, lost, exclamation, ошибка, ошибок, сбой, сбоев, " +
      "упавшие, застряли, потерялись",
      `${MESSAGES}, delivery, доставка`,
    ],
    [
      8,
      "not go through, not going through, not get through, not delivered, not being delivered, not reach, never " +
      "reached, not arrive, never arrived, not receive, not sent, never received, not get, never got, not go out, " +
      "не дошли, не дошло, не дошел, не доходят, не доставлено, не доставились, не доставляются, не отправились, " +
      "не ушли, не уходят, не получили, не получают, не приходят, не пришли",
      `${MESSAGES}, what, everything, anything, что, все`,
    ],
    [4, "again, заново, повторно, повтори, еще раз", "send, отправь, отправить, отправка"],
  ],
  "rebalance-load": [
    [8, "rebalance, redistribute, перераспредели, перераспределить, перераспределение, перебалансируй"],
    [
      8,
      "unassigned, unowned, unclaimed, ownerless, no owner, no operator, no assignee, without owner, without operator, " +
      "has someone, has owner, неназначенные, без ответственного, без оператора, ничьи, ничейные, бесхозные, " +
      "нераспределенные",
    ],
    [5, "workload, overloaded, overworked, swamped, нагрузка, перегружен, разгрузи, разгрузить"],
    [5, "load, загрузка", `${TEAM}, ${DIALOGS}`],
    [
      7,
      "reassign, distribute, spread, share, split, divide, even out, hand out, give some, распредели, распределить, " +
      "раздай, раздать, раскидай, раскидать, перекинь, перекинуть, переназначь, переназначить, подели, раздели, " +
      "выровняй, отдай часть",
      `${DIALOGS}, ${TEAM}, ${CUSTOMERS}, work, работа`,
    ],
    [3, "assign, move, transfer, balance, назначь, назначить, переведи, передай, забери", `${DIALOGS}, ${TEAM}`],
    [4, "evenly, equally, fairly, between, among, поровну, равномерно, между"],
    [
      3,
      "off shift, on shift, offline, sick, vacation, holiday, away, went home, заболел, отпуск, ушел, ушла, выходной",
    ],
  ],
  "stale-dialogs": [
    [
      7,
      "stale, idle, inactive, dormant, abandoned, dead, forgotten, lingering, silent, silence, quiet, cold, untouched, " +
      "nobody has touched, no activity, stopped responding, stopped replying, ghosted, зависшие, висящие, висяки, " +
      "неактивные, забытые, заброшенные, брошенные, устаревшие, протухшие, мертвые, молчит, молчат, тишина, пропал, " +
      "без активности, нет активности, без движения",
      `${DIALOGS}, ${CLOSE}`,
    ],
    [
      6,
      CLOSE,
      "old, older, ancient, answered, finished, resolved, done, still open, days, weeks, month, старые, старше, давно, " +
      "давние, отвеченные, решенные, завершенные, дней, недели, месяц",
      `${DIALOGS}, everything, anything, все`,
    ],
  ],
  "project-health": [
    [8, "project health, health check, healthcheck, здоровье проекта"],
    [5, "health, healthy, checkup, diagnostics, diagnose, диагностика, работоспособность"],
    [
      6,
      `status, state, ok, okay, fine, wrong, broken, problem, issue, working, ${CHECK}, состояние, статус, аудит, ` +
      "осмотр, техосмотр, нормально, в порядке, проблемы, сломалось, работает",
      "project, account, workspace, setup, system, teletype, проект, аккаунт, кабинет, система, телетайп",
    ],
    [5, "webhook, вебхук, tariff, subscription, billing, тариф, подписка"],
    [3, "balance, баланс"],
    [
      5,
      "money, funds, balance, paid, top up, денег, деньги, средств, баланс, оплачен, пополнить",
      `run out, enough, left, account, low, until, need, хватит, хватает, осталось, счет, закончатся, пора, ${CHECK}`,
    ],
    [
      7,
      CHANNELS,
      "disconnected, connected, down, working, broken, online, alive, работают, отключен, подключены, отвалился, " +
      "живы, порядке",
    ],
    [5, "channel, integration, канал, каналы, каналов, интеграция", `ok, ${CHECK}`],
  ],
  "shift-handover": [
    [9, "handover, handoff, hand over, hand off, changeover, пересменка, пересменок, сменщик, передача смены"],
    [
      8,
      "shift, duty, смена, смену, дежурство, дежурный",
      "end, next, night, morning, evening, day, incoming, change, brief, finish, wrap, summary, notes, over, сдаю, " +
      "сдать, сдай, передай, передать, передаю, конец, конце, заканчиваю, заканчивается, закрываю, завершаю, " +
      "следующей, ночной, утренней, вечерней, дневной, сводка, итоги",
    ],
    [
      6,
      "takes over, taking over, next team, next person, next operator, my replacement, clocking out, signing off, " +
      "logging off, heading out, going home, i m off, i m leaving, передать дела, передай дела, сдать дела, " +
      "заступает, следующий оператор, ухожу, после меня",
    ],
  ],
  "reply-check": [
    [8, "reply check, proofread, вычитай, вычитать"],
    [
      6,
      `${DRAFT}, placeholder, плейсхолдер`,
      `${CHECK}, ok, safe, ready, fine, good, wrong, any, left, нет, готов, нормальный, ошибки`,
    ],
    [
      8,
      "before sending, before i send, before goes out, before we send, before i hit send, перед отправкой, " +
      "прежде чем отправить, перед тем как отправить",
    ],
    [
      8,
      "safe send, ok send, okay send, ready send, good send, fine send, can i send, можно отправить, " +
      "можно отправлять, можно слать",
    ],
    [6, CHECK, "reply, response, wording, ответ, формулировка"],
    [6, "24 hour window, 24h window, 24 часовое окно, окно 24"],
    [6, "leak, someone else, another client, another customer, чужие, чужих, утечка", `${MESSAGES}, ${DRAFT}`],
    [6, "repeating myself, already sent, already said, я уже, повторяюсь", MESSAGES],
  ],
};
