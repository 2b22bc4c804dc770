// The queue and the report, worked out from the fake's own records by the documented definitions. It shares no code
// with the server, and takes no shortcut: working time is counted minute by minute.
const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
const MOSCOW = 3 * HOUR;
const THANKS = ["Спасибо!", "спасибо большое", "Благодарю 🙏", "👍", "Спасибо 😊", "Thanks!", "thank you"]
  .concat("Thank you so much 🙏", "Спасибо! 🙏");

export const OFFICE_HOURS = "Mon-Fri 9-18, Sat 10-14";

function isOffice(time) {
  const local = time + MOSCOW;
  const [weekday, hour] = [(Math.floor(local / (24 * HOUR)) + 4) % 7, Math.floor(local / HOUR) % 24];
  return weekday === 6 ? hour >= 10 && hour < 14 : weekday > 0 && hour >= 9 && hour < 18;
}

function between(from, to, { office }) {
  if (!office) return to - from;
  let sum = 0;
  for (let minute = from - from % MINUTE; minute < to; minute += MINUTE) {
    if (isOffice(minute)) sum += Math.min(to, minute + MINUTE) - Math.max(from, minute);
  }
  return sum;
}

const byCustomer = (message) => message.author === "customer";
const isThanks = (message) => THANKS.includes(message.text) && message.attachments.length === 0;

/** The wait that the first customer message in `messages` begins, and what is left after its answer. */
function nextWait(messages) {
  for (const [index, start] of messages.entries()) {
    if (!byCustomer(start)) continue;
    const later = messages.slice(index + 1);
    const bots = later.filter((message) => !byCustomer(message) && message.at - start.at <= 5000);
    const repeatsBot = (message, place) =>
      (bots.some(({ text }) => text === message.text) ||
        later.slice(0, place).some((other) => other.status === "failed" && !bots.includes(other))) &&
      later.slice(0, place).some((other) => byCustomer(other) && message.at - other.at <= 5000);
    const end = later.findIndex((message, place) =>
      !byCustomer(message) && message.status !== "failed" && !bots.includes(message) && !repeatsBot(message, place)
    );
    const asked = [start, ...end < 0 ? later : later.slice(0, end)].filter(byCustomer);
    const thanks = asked.every(isThanks);
    if (isThanks(start) && !thanks) continue;
    return { start, asked, thanks, answer: later[end], rest: end < 0 ? [] : later.slice(end + 1) };
  }
}

function waitsIn(dialog, session) {
  const waits = [];
  const messages = dialog.messages.filter(({ sessionId }) => sessionId === session.id);
  for (let wait = nextWait(messages); wait; wait = nextWait(wait.rest)) waits.push(wait);
  return waits;
}

export function queueOf(project, now, settings) {
  const rows = project.dialogs.filter(({ open }) => open).flatMap((dialog) => {
    const last = dialog.messages.at(-1);
    const wait = waitsIn(dialog, dialog.sessions.at(-1)).find(({ answer }) => !answer);
    if (!dialog.unanswered && (!wait || byCustomer(last))) return [];
    const since = (wait?.start ?? last).at;
    const waited = between(since, now, settings);
    const late = !wait?.thanks && waited > settings.sla * MINUTE;
    return [{ dialog, since, waited, late, thanks: wait?.thanks ?? false, asked: wait?.asked ?? [] }];
  }).sort((a, b) => a.since - b.since || (a.dialog.id < b.dialog.id ? -1 : 1));
  return { waiting: rows.filter(({ thanks }) => !thanks), thanks: rows.filter(({ thanks }) => thanks) };
}

export function backlogOf(project, now, settings) {
  const { waiting } = queueOf(project, now, settings);
  const aged = (from, to) => waiting.filter(({ waited }) => waited >= from * HOUR && waited < to * HOUR).length;
  return {
    waiting: waiting.length,
    sla_breached: waiting.filter(({ late }) => late).length,
    by_age: {
      "under_1h": aged(0, 1),
      "1h_to_4h": aged(1, 4),
      "4h_to_24h": aged(4, 24),
      "24h_to_72h": aged(24, 72),
      "over_72h": aged(72, Infinity),
    },
  };
}

/** Everything that happened, each with its time and the names of its groups. */
export function eventsOf(project, now, settings) {
  const person = (id, otherwise) => {
    const operator = project.operators.find((each) => each.id === id);
    return operator ? `${operator.firstName} ${operator.lastName}` : otherwise;
  };
  const author = (message) => person(message.operatorId, "(no known author)");
  return project.dialogs.flatMap((dialog) =>
    dialog.sessions.flatMap((session) => {
      const event = (kind, at, operator, more) => ({
        kind,
        at,
        operator,
        channel: project.channels.find(({ id }) => id === dialog.channelId).name,
        category: project.categories.find(({ id }) => id === session.categoryId)?.name ?? "(no category)",
        day: new Date(at + MOSCOW).toISOString().slice(0, 10),
        ...more,
      });
      const messages = dialog.messages.filter(({ sessionId }) => sessionId === session.id);
      const events = messages.map((message) =>
        byCustomer(message)
          ? event("in", message.at)
          : event("out", message.at, author(message), { failed: message.status === "failed" })
      );
      if (session.closedAt !== null) {
        const operator = person(session.operatorId, "(unassigned)");
        events.push(event("closed", session.closedAt, operator, { rate: session.rate, dialog }));
      }
      if (messages.length === 0) return events;
      const wait = waitsIn(dialog, session).find(({ thanks }) => !thanks);
      const owner = wait ? wait.answer : messages.find((message) => !byCustomer(message));
      const waited = () => between(wait.start.at, wait.answer?.at ?? now, settings);
      return [...events, event("new", messages[0].at, owner ? author(owner) : "(not answered)", { wait, waited })];
    })
  );
}

export function figuresOf(events, { sla }) {
  const all = (kind) => events.filter((event) => event.kind === kind);
  const asked = all("new").filter(({ wait }) => wait).map(({ wait, waited }) => ({
    ...wait,
    seconds: waited() / 1000,
  }));
  const times = asked.filter(({ answer }) => answer).map(({ seconds }) => seconds).sort((a, b) => a - b);
  const hits = times.filter((seconds) => seconds <= sla * 60).length;
  const misses = asked.filter(({ seconds }) => seconds > sla * 60).length;
  const middle = times.length / 2;
  const median = times.length % 2 ? times[middle - 0.5] : (times[middle - 1] + times[middle]) / 2;
  return {
    incoming: all("in").length,
    outgoing: all("out").length,
    failed_deliveries: all("out").filter(({ failed }) => failed).length,
    new_conversations: all("new").length,
    answered: times.length,
    unanswered: asked.length - times.length,
    first_response_median_seconds: times.length ? median : null,
    first_response_p90_seconds: times.find((_, index) => (index + 1) * 10 >= times.length * 9) ?? null,
    within_target_percent: hits + misses ? Math.round(1000 * hits / (hits + misses)) / 10 : null,
    closed: all("closed").length,
    ratings: [5, 4, 3, 2, 1].map((rate) => ({ rate, count: all("closed").filter((each) => each.rate === rate).length }))
      .filter(({ count }) => count > 0),
  };
}
