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
  "shut, подчисти, закрыть, закрывай, позакрывай, почисти, почистить, очисти, убери, убрать, архивируй, заверши, порядок";
const SEND = "send, go out, отправить, отправлять, отправлю, слать, отсылать";
const DRAFT = "draft, what i wrote, i have written, черновик, я написал, набросок";

/**
 * Signs of a question about figures or words, of a job for one ordinary tool, or of an exception that no playbook can
 * make. They count against every playbook.
 */
export const DOUBTS: readonly Cue[] = [
  [-4, "how many, сколько", `${DIALOGS}, message, сообщений`],
  [-4, "set, configure, change, настрой, поменяй, измени, укажи", "url, webhook, address, вебхук, адрес"],
  [-6, "average, median, statistics, stats, percent, trend, средний, среднее, медиана, статистика, процент, динамика"],
  [
    -6,
    "what does, explain, define, что такое, что значит, что означает, объясни",
    "mean, sla, term, такое, значит, означает",
  ],
  [-9, "except, excluding, apart from, other than, кроме, за исключением, не считая"],
  [-6, "promo, newsletter, broadcast, campaign, announcement, рассылка, акция"],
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
      "no response, without response, неотвеченные, без ответа, не ответили, не отвечено, не отвечаем, не отписали",
    ],
    [5, "nobody, no one, никто, долго, им", "replied, answered, responded, got back, не отвечают, не ответил"],
    [
      5,
      "take care, deal with, get back, разберись, займись, отработай",
      "who wrote, who messaged, кто написал, кто писал",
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
      "разгреби, обработай, обработать, обнули, обнулим",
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
    [7, "not go through, not get through, not delivered, not sent", "retry, whatever, fix, find, again"],
    [
      7,
      "delivered, went through, go through, reached, доставлены, доставлено, дошло, дошли, доходят",
      `all, every, everything, whether, все, каждое, ${CHECK}, make sure, убедись`,
      `${MESSAGES}, ${CUSTOMERS}`,
    ],
    [3, "push through, push them, протолкни, дошли"],
    [4, "again, заново, повторно, повтори, еще раз", "send, отправь, отправить, отправка"],
  ],
  "rebalance-load": [
    [8, "rebalance, redistribute, перераспредели, перераспределить, перераспределение, перебалансируй, сбалансируй"],
    [
      8,
      "unassigned, unowned, unclaimed, ownerless, orphaned, find owners, назначь ответственных, nobody owns, " +
      "no owner, no operator, no assignee, without owner, without operator, " +
      "has someone, has owner, неназначенные, без ответственного, без оператора, ничьи, ничейные, бесхозные, " +
      "нераспределенные",
    ],
    [5, "workload, overloaded, overworked, swamped, buried, нагрузка, перегружен, разгрузи, разгрузить"],
    [5, "load, загрузка", `${TEAM}, ${DIALOGS}`],
    [
      7,
      "reassign, distribute, spread, share, split, divide, even out, hand out, give some, распредели, распределить, " +
      "раздай, раздать, раскидай, раскидать, перекинь, перекинуть, переназначь, переназначить, подели, раздели, " +
      "выровняй, отдай часть",
      `${DIALOGS}, ${TEAM}, ${CUSTOMERS}, work, работа`,
    ],
    [
      3,
      "assign, move, transfer, balance, give, who gets, who takes, pick up, cover, назначь, назначить, переведи, " +
      "передай, забери, отдай, кто возьмет",
      `${DIALOGS}, ${TEAM}, customers, clients, клиентов`,
    ],
    [4, "evenly, equally, fairly, between, among, поровну, равномерно, между"],
    [
      3,
      "off shift, on shift, offline, sick, vacation, holiday, away, went home, left early, day off, quit, заболел, " +
      "больничный, отпуск, ушел, ушла, выходной, уволился, уволилась",
    ],
  ],
  "stale-dialogs": [
    [
      7,
      "stale, idle, inactive, dormant, abandoned, dead, forgotten, lingering, silent, silence, quiet, cold, untouched, " +
      "nobody has touched, no movement, no activity, stopped responding, stopped replying, ghosted, зависшие, висящие, висяки, " +
      "неактивные, забытые, заброшенные, брошенные, устаревшие, протухшие, мертвые, молчит, молчат, тишина, пропал, " +
      "без активности, нет активности, без движения",
      `${DIALOGS}, ${CLOSE}`,
    ],
    [
      6,
      CLOSE,
      "old, older, ancient, answered, finished, resolved, long done, still open, days, weeks, month, старые, старше, давно, " +
      "давние, отвеченные, решенные, завершенные, дней, недели, месяц",
      `${DIALOGS}, everything, anything, open list, все, открытые`,
    ],
    [5, "spring clean, cleanup, housekeeping, уборка", `${DIALOGS}, open list`],
    [-13, "not close, never close, without closing, not archive, не закрывай, не закрывать, не надо закрывать"],
    [-13, "delete, erase, reopen, удали, удалить, переоткрой"],
  ],
  "project-health": [
    [8, "project health, health check, healthcheck, здоровье проекта"],
    [5, "health, healthy, checkup, diagnostics, diagnose, диагностика, работоспособность"],
    [
      6,
      `status, state, ok, okay, fine, wrong, broken, problem, issue, working, once over, ${CHECK}, состояние, статус, аудит, ` +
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
      "disconnected, connected, down, working, broken, online, offline, alive, работают, отключен, подключены, отвалился, " +
      "живы, порядке",
    ],
    [5, "everything working, everything work, everything up, все работает, все работают, ничего не сломалось"],
    [5, "channel, integration, канал, каналы, каналов, интеграция", `ok, ${CHECK}`],
  ],
  "shift-handover": [
    [9, "handover, handoff, hand over, hand off, changeover, пересменка, пересменок, сменщик, передача смены"],
    [
      8,
      "shift, duty, смена, смену, дежурство, дежурный",
      "end, next, night, morning, evening, day, incoming, change, brief, finish, wrap, summary, notes, over, сдаю, " +
      "кончается, передача, сдать, сдай, передай, передать, передаю, конец, конце, заканчиваю, заканчивается, закрываю, завершаю, " +
      "следующей, ночной, утренней, вечерней, дневной, сводка, итоги",
    ],
    [
      6,
      "night team, night crew, morning team, morning crew, evening team, evening crew, кто выйдет, кто заступит, " +
      "takes over, taking over, next team, next person, next operator, my replacement, clocking out, signing off, " +
      "logging off, heading out, going home, i m off, i m leaving, передать дела, передай дела, сдать дела, " +
      "заступает, следующий оператор, ухожу, после меня",
    ],
  ],
  "reply-check": [
    [8, "reply check, proofread, вычитай, вычитать"],
    [
      6,
      `${DRAFT}, placeholder, плейсхолдер, незаполненные`,
      `${CHECK}, ok, safe, ready, fine, good, wrong, any, left, нет, готов, нормальный, ошибки, годится, пойдет, осталось`,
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
    [6, CHECK, "reply, response, wording, answer, ответ, формулировка"],
    [6, "anything wrong, any mistakes, косяки, косяков", "reply, response, answer, ответ"],
    [6, "можно, стоит, нормально", "такое, такой, так, это, этот", SEND],
    [6, "24 hour window, 24h window, 24 часовое окно, окно 24"],
    [6, "leak, someone else, another client, another customer, чужие, чужих, утечка", `${MESSAGES}, ${DRAFT}`],
    [6, "repeating myself, already sent, already said, я уже, повторяюсь", MESSAGES],
  ],
};
