// Two agents work two dialogs at once while customers write and Teletype fails. Each result is held to what happened.
import assert from "node:assert/strict";
import { addClient, addDialog, channelOfType, customerWrites } from "../../../evals/projects/mod.ts";
import { createRandom } from "../../../evals/projects/random.ts";
import { MINUTE, SECOND } from "../../../lib/clock.ts";
import { steppedClock } from "../../support/clock.ts";
import { openWriteDesk, REPLY, RESOLVE } from "./desk.ts";

/** The last ones reach a lost send that a question or an equal send has crossed. */
const SEEDS = [...Array.from({ length: 20 }, (_, index) => index + 1), 192, 405, 498, 587, 968, 1225];
const ROUNDS = 8;
const SENDS = ["/message/send", "/channel/send-message"];
const FAULTS = ["reset", "rate_limit", "error", "html", "cut_body"];

const fromCustomer = ({ author }) => author === "customer";
const arrived = (message) => message !== undefined && message.status !== "failed";

function chooseCall(random, { dialog, names }) {
  if (random.chance(0.3)) {
    const change = random.pick([{ close: true }, { mark_answered: true }, { mark_unanswered: true }, {
      category: "Refund",
      mark_answered: true,
      close: true,
    }]);
    const target = random.chance(0.7) ? { dialog_id: dialog.id } : { dialog_ids: [dialog.id] };
    return { dialog, tool: RESOLVE, args: { ...target, ...change } };
  }
  const name = random.pick([undefined, ...names]);
  const byUsername = name?.client.startsWith("@");
  const args = {
    ...name ? { ...name, auto_close: random.chance(0.2) } : { recipient_dialog_id: dialog.id },
    text: random.pick(["We will refund it", "It is on its way"]),
    after_message_id: !byUsername && random.chance(0.6) ? dialog.messages.at(-1).id : undefined,
  };
  return { dialog, tool: REPLY, args, byUsername };
}

/** Gives every call, with its `result`, the `threads` that it was shown, the `states` it met and its `effects`. */
async function play(seed) {
  const random = createRandom(seed);
  const [calls, current, late] = [[], {}, []];
  let moment = 0;
  const as = (agent) => async (request, fake) => {
    const call = current[agent];
    // The address tells the fake's hooks whose request it is.
    const own = new Request(`${request.url}#${calls.indexOf(call)}`, request);
    if (!SENDS.some((path) => request.url.endsWith(path))) return await fake.fetch(own);
    call.postedAt = ++moment;
    call.postedTime = clock.now();
    call.postedAfter = [...call.dialog.messages];
    if (!random.chance(0.15)) return await fake.fetch(own);
    late.push(new Request(own.url, { method: "POST", headers: own.headers, body: await own.bytes() }));
    throw new TypeError("fetch failed: connection reset by peer");
  };
  const fakeOptions = { wire: { seed }, pairLimit: false, sendClearsUnanswered: seed % 2 === 0 };
  await using one = await openWriteDesk({ clock: steppedClock(), fakeOptions, fetch: as(0) });
  const { project, fake, clock, anna } = one;
  await using two = await openWriteDesk({ project, fake, clock, transport: "http", era: 2026, fetch: as(1) });
  // Two stores on one file would poll each other in real time.
  two.app.runtime.store = one.app.runtime.store;
  const client = addClient(project, { name: "Kim Lee", username: "kim_lee" });
  const kim = addDialog(project, { client, channel: channelOfType(project, "telegram") });
  customerWrites(project, kim, "Hello");
  const people = [
    { dialog: anna, names: [{ client: "+1 202 555-0143", channel: "WhatsApp" }] },
    { dialog: kim, names: ["Kim Lee", "@kim_lee"].map((client) => ({ client, channel: "Telegram" })) },
  ];

  const ask = (dialog) => customerWrites(project, dialog, `Question ${++moment}.`);
  const callOf = ({ url }) => calls[new URL(url).hash.slice(1)];
  fake.after(undefined, (request) => {
    const call = callOf(request);
    const { messages, open, unanswered } = call.dialog;
    call.states.add(open ? "open" : "closed").add(unanswered ? "marked_unanswered" : "marked_answered");
    if (request.endpoint === "/messages" && !request.fault && request.params.dialogId === call.dialog.id) {
      call.threads.push([...messages]);
    }
    if (!request.changed) return;
    // Teletype accepts this mark, and ignores it, if the other agent has just closed the dialog.
    if (request.endpoint === "/dialog/unanswered" && !open) call.states.add("marked_unanswered");
    call.effects.push(request.endpoint);
    if (request.endpoint === "/dialog/close") call.shownBeforeClose = call.threads.at(-1);
    if (SENDS.includes(request.endpoint)) call.sent.push(project.messages.at(-1));
  });
  fake.before(undefined, async (request) => {
    for (let turns = random.pick([0, 0, 1, 3]); turns > 0; turns--) await new Promise(setImmediate);
    if (random.chance(0.06)) ask(callOf(request).dialog);
    if (random.chance(0.1)) clock.advance(SECOND);
    fake.behaviour.sentStatus = random.pick(["delivered", "delivered", "delivered", "sending", "failed"]);
  });
  fake.injectRandomly({ seed, rate: 0.15, kinds: FAULTS, on: ({ write }) => write });
  fake.injectRandomly({ seed: seed + 1000, rate: 0.05, kinds: FAULTS });

  async function make(agent, intent, mode) {
    const call = current[agent] = { ...intent, ...mode, threads: [], effects: [], sent: [], states: new Set() };
    call.beganAt = ++moment;
    calls.push(call);
    call.result = await [one, two][agent].call(call.tool, { ...call.args, ...mode });
    call.endedAt = ++moment;
  }
  async function work(agent, person) {
    const intent = chooseCall(random, person);
    if (random.chance(0.3)) await make(agent, intent, { dry_run: true });
    await make(agent, intent, { confirm: true });
    // A careless model repeats its call whatever it is told.
    if (random.chance(0.3)) await make(agent, intent, { confirm: true });
    if (random.chance(0.3)) await make(agent, chooseCall(random, person), { confirm: true });
  }
  for (let round = 0; round < ROUNDS; round++) {
    const person = random.pick(people);
    if (random.chance(0.6)) ask(person.dialog);
    clock.advance(random.pick([0, 20 * SECOND, 3 * MINUTE]));
    await Promise.all([work(0, person), work(1, random.chance(0.8) ? person : random.pick(people))]);
    for (const request of late.splice(0)) await fake.fetch(request).catch(() => {});
  }
  return calls;
}

/** A state that is claimed was true at some moment of the call, and a close is never kept quiet. */
function checkStates({ args, result: { data, text }, effects, states }) {
  const asked = { closed: args.close, marked_answered: args.mark_answered, marked_unanswered: args.mark_unanswered };
  const claims = data?.bulk ? data.bulk.done && asked : data?.applied ?? data;
  for (const state of Object.keys(asked)) {
    // A repeat gives the earlier call's result.
    const isRepeat = data?.duplicate || data?.bulk && effects.length === 0;
    if (claims?.[state] && !isRepeat) assert.ok(states.has(state), state);
  }
  if (effects.includes("/dialog/close")) assert.ok(claims?.closed || /Unknown: close/.test(text));
}

function checkSends({ tool, args, dialog, dry_run, result: { data, text, isError }, effects, sent, postedAfter }) {
  if (dry_run || text.startsWith("Nothing was changed")) return assert.deepEqual(effects, []);
  if (tool === RESOLVE) return assert.deepEqual(sent, []);
  assert.ok(sent.length <= 1);
  for (const message of sent) assert.deepEqual([message.dialogId, message.text], [dialog.id, args.text]);
  if (isError) {
    if (sent.length > 0) assert.match(text, arrived(sent[0]) ? /unknown/ : /unknown|could not deliver/);
    return assert.ok(!effects.includes("/dialog/close"));
  }
  const [message, ...more] = data.message_ids.map((id) => dialog.messages.find((each) => each.id === id));
  assert.deepEqual([message?.text, more], [args.text, []]);
  if (data.duplicate) return assert.deepEqual(effects, []);
  // If its own request was lost, the same text that has appeared since will do.
  assert.ok(!postedAfter.includes(message));
  if (!arrived(message)) assert.match(text, /could not be read again/);
}

/** What the customer wrote during a call, and the call was shown, is quoted or left waiting, and never closed over. */
function checkNothingBuried({ threads: [first, ...later], shownBeforeClose, effects, result, byUsername }) {
  if (byUsername) return;
  const news = (thread = []) => thread.filter((message) => fromCustomer(message) && !first.includes(message));
  if (!result.data?.bulk) assert.deepEqual(news(shownBeforeClose), []);
  const isMarked = effects.findLast((effect) => effect.endsWith("answered")) === "/dialog/answered";
  if (isMarked && news(later.at(-1)).length > 0 && !result.isError && !result.data.bulk) {
    assert.match(result.text, /customer has just written|could not be read again/);
  }
}

function checkOnce(call, earlier) {
  const [[message], [other]] = [call.sent, earlier.sent];
  if (call.dialog !== earlier.dialog || !arrived(message) || !arrived(other)) return;
  if (earlier.postedAt >= call.postedAt || call.postedTime - earlier.postedTime >= 110 * SECOND) return;
  // A message that crossed a send of unknown outcome cannot be told from one that followed it.
  const known = earlier.result.isError && !earlier.byUsername ? earlier.threads[0] : earlier.postedAfter;
  const customerWrote = call.postedAfter.some((each) => fromCustomer(each) && !known.includes(each));
  assert.ok(other.text !== message.text || customerWrote, "the same text went twice");
  const answers = earlier.postedAfter.some(({ id }) => id === call.args.after_message_id) &&
    earlier.threads.some((thread) => thread.some(({ id }) => id === call.args.after_message_id));
  const followsUsername = earlier.byUsername && earlier.endedAt < call.beganAt &&
    earlier.postedAfter.some(({ id }) => id === call.args.after_message_id);
  assert.ok(!(earlier.byUsername ? followsUsername : answers), "one message got two answers");
}

Deno.test("whatever two agents, their customers and Teletype do, each result tells what happened", async () => {
  const seen = new Set();
  for (const seed of SEEDS) {
    const calls = await play(seed);
    for (const call of calls) {
      const { tool, args, effects, result } = call;
      try {
        checkSends(call);
        checkStates(call);
        checkNothingBuried(call);
        for (const earlier of calls) checkOnce(call, earlier);
      } catch (cause) {
        const what = `${tool} ${JSON.stringify(args)} did [${effects}] and said: ${result.text}`;
        throw new Error(`Seed ${seed}: ${what}`, { cause });
      }
      seen.add(result.text.match(/^Duplicate|could not deliver|is unknown|just written|a colleague|Done: close/)?.[0]);
    }
  }
  assert.equal(seen.size, 7, `The seeds reach only: ${[...seen]}`);
});
