import { DAY, HOUR, MINUTE, SECOND } from "../../lib/clock.ts";
import { named } from "./lookup.ts";
import type { Random } from "./random.ts";
import { assign, closeDialog, customerWrites, type NewAttachment, operatorWrites } from "./scenario.ts";
import type { Phrasebook } from "./scripts.ts";
import type { FakeDialog, FakeProject } from "./types.ts";

/** How an appeal stands after its last message. */
export type Ending = "closed" | "answered" | "waiting" | "thanked" | "failed";

interface Line {
  author: "customer" | "operator" | "bot";
  text: string;
  /** Since the line before. */
  pause: number;
  at: number;
  failed?: boolean;
  attachments?: NewAttachment[];
}

export interface Appeal {
  category: string;
  ending: Ending;
  lines: Line[];
}

export interface Setting {
  random: Random;
  phrases: Phrasebook;
  phone: string;
  picture: NewAttachment;
}

function pauseBeforeReply(random: Random): number {
  if (random.chance(0.75)) return random.between(30 * SECOND, 14 * MINUTE);
  return random.between(15 * MINUTE, random.chance(0.8) ? 2 * HOUR : 14 * HOUR);
}

/** The words of one appeal, not yet placed in time. */
export function draftAppeal({ random, phrases, phone, picture }: Setting, ending: Ending): Appeal {
  const { category, turns } = random.pick(phrases.scripts);
  const facts: Record<string, string | number> = {
    order: random.between(100_000, 699_999),
    item: random.pick(phrases.items),
    sum: random.between(9, 240) * 50 - 10,
    track: `RA${random.between(100_000_000, 999_999_999)}RU`,
    phone,
  };
  const lines: Line[] = [];
  const say = (author: Line["author"], text: string, pause: number): Line => {
    lines.push({ author, text, pause, at: 0 });
    return lines[lines.length - 1];
  };
  const spoken = ending === "waiting" ? random.between(1, turns.length / 2) * 2 - 1 : turns.length;
  turns.slice(0, spoken).forEach((turn, index) => {
    const text = random.pick(turn.split("|")).split(/[{}]/).map((part, odd) => odd % 2 ? facts[part] : part).join("");
    if (index % 2 === 1) {
      const isLost = ending === "failed" && index === spoken - 1;
      if (!isLost && random.chance(0.015)) say("operator", text, pauseBeforeReply(random)).failed = true;
      say("operator", text, pauseBeforeReply(random)).failed = isLost;
      return;
    }
    const line = say("customer", text, random.between(20 * SECOND, 12 * MINUTE));
    if (index === 0 && category === "Payment" && random.chance(0.2)) line.attachments = [picture];
    if (index === 0 && random.chance(0.2)) say("bot", phrases.autoReply, random.between(1, 4) * SECOND);
    if (random.chance(index === spoken - 1 ? 0.35 : 0.06)) {
      say("customer", random.pick(phrases.nudges), random.between(5 * MINUTE, 3 * HOUR));
    }
  });
  if (ending === "thanked" || (ending === "closed" && random.chance(0.4))) {
    say("customer", random.pick(phrases.thanks), random.between(20 * SECOND, 10 * MINUTE));
  }
  return { category, ending, lines };
}

/** The team works from 9:00 to 21:00 Moscow time, which is 6:00 to 18:00 UTC. */
function latestWorkingTime(random: Random, time: number): number {
  const sinceOpening = (time - 6 * HOUR) % DAY;
  return sinceOpening < 12 * HOUR ? time : time - sinceOpening + random.between(0, 12 * HOUR - 1);
}

/** Dates the lines backwards from `end`. Customers write at any hour; operators reply by day. */
export function placeAppeal(random: Random, { lines }: Appeal, end: number): void {
  let time = end;
  for (const line of lines.toReversed()) {
    line.at = line.author === "operator" ? latestWorkingTime(random, time) : time;
    time = line.at - line.pause;
  }
}

/** Writes a placed appeal into the dialog. */
export function playAppeal(project: FakeProject, dialog: FakeDialog, random: Random, appeal: Appeal): void {
  const { lines, ending } = appeal;
  const operator = random.pick(project.operators.filter(({ status }) => status <= 40));
  for (const { author, text, at, failed, attachments } of lines) {
    if (author === "customer") customerWrites(project, dialog, text, { at, attachments });
    else if (author === "bot") {
      operatorWrites(project, dialog, text, { at, author, clearsUnanswered: random.chance(0.4) });
    } else {
      const status = failed ? "failed" : "delivered";
      // A reply from a phone's own messenger reaches Teletype with no author.
      operatorWrites(project, dialog, text, { at, status, operator: random.chance(0.04) ? null : operator });
    }
  }
  const isTaken = lines.some(({ author }) => author === "operator") || random.chance(0.4);
  const isSorted = isTaken && random.chance(ending === "closed" ? 0.85 : 0.4);
  assign(project, dialog, {
    operator: isTaken ? operator : null,
    category: isSorted ? named(project.categories, appeal.category) : null,
  });
  if (ending !== "closed") return;
  dialog.unread = 0;
  closeDialog(project, dialog, {
    at: Math.min(project.now, lines[lines.length - 1].at + random.between(MINUTE, 20 * MINUTE)),
    rate: random.chance(0.35) ? random.pick([5, 5, 5, 5, 5, 4, 4, 3, 2, 1]) : null,
  });
}
