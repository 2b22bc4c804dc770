import { DAY, HOUR, MINUTE, SECOND } from "../../lib/clock.ts";
import { channelOfType, named, operatorNamed } from "./lookup.ts";
import { addClient, addDialog, addNote, assign, closeDialog, customerWrites, operatorWrites } from "./scenario.ts";
import { screenshot } from "./screenshot.ts";
import { PHRASEBOOKS } from "./scripts.ts";
import type { FakeClient, FakeDialog, FakeProject } from "./types.ts";

/** Clients that every seeded project has, whatever its seed. No other client bears one of these names. */
export const LANDMARKS = {
  /** Telegram, unassigned. Has waited longest, 4 days, and nudged 10 minutes ago. */
  longestWait: "Вера Лунина",
  /** WhatsApp, waiting. Has a tag, a note, custom fields, a rated earlier appeal and a closed e-mail dialog. */
  anna: "Anna Smith",
  /** Site chat, answered. Her name contains Anna's. */
  joanna: "Joanna Smith",
  /** Two clients with different phones, both waiting. */
  namesakes: "Иван Петров",
  /** WhatsApp Business, waiting. Spelt with ё; the phone is stored as `8 (912) 000-11-22`. */
  yo: "Семён Королёв",
  /** One closed dialog 300 days ago, the only one about order 784512. */
  oldOrder: "Тамара Ушакова",
  /** WhatsApp. The last reply failed. */
  failedDelivery: "Лев Дорохов",
  /** Site chat. An auto-reply cleared the unanswered flag, and no person has answered. */
  hiddenByBot: "Nina Walsh",
  /** Flagged as unanswered, but only said thanks. */
  thanksOnly: "Зоя Маркова",
  /** Said thanks and asked a question. */
  thanksAndQuestion: "Руслан Гареев",
  /** Waiting. Sent a picture that reads `ERROR 4031`, then a text file. */
  attachments: "Oscar Lindqvist",
  /** Waiting. Wrote an HTML e-mail. */
  htmlMail: "Helen Whitaker",
  /** A group chat with Anna and Joanna in it. */
  groupChat: "Оптовые закупки",
  /** An open thread of 60 messages in `demo`, and of 280 in the others. */
  longThread: "Аркадий Нестеров",
  /** WhatsApp Business, answered, open and silent for 20 days. */
  stale: "Инга Озолина",
} as const;

const HTML_MAIL = `<html><head><style>p { margin: 0 }</style></head><body><p>Hello,</p>
<p>Invoice <b>INV-2207</b> shows the wrong company name. It should read &laquo;Whitaker &amp; Sons&raquo;.</p>
<ul><li>Order 731904</li><li>12 floor lamps</li></ul>
<p>Regards,<br>Helen<br><a href="https://whitaker.example/contact">Contact us</a></p></body></html>`;

/** How long ago, who, and what. */
type Turn = [ago: number, author: "customer" | "operator", text: string];

function play(project: FakeProject, dialog: FakeDialog, turns: Turn[]): FakeDialog {
  for (const [ago, author, text] of turns) {
    (author === "customer" ? customerWrites : operatorWrites)(project, dialog, text, { at: project.now - ago });
  }
  return dialog;
}

function talk(
  project: FakeProject,
  client: FakeClient,
  type: string,
  operator: string | null,
  ...turns: Turn[]
): FakeDialog {
  const channel = channelOfType(project, type);
  const dialog = addDialog(project, { client, channel, operator: operator ? operatorNamed(project, operator) : null });
  return play(project, dialog, turns);
}

function addNamesakes(project: FakeProject): FakeClient[] {
  const { now } = project;
  const daniel = operatorNamed(project, "Daniel Reed");
  const anna = addClient(project, {
    name: LANDMARKS.anna,
    phone: "+12025550143",
    email: "anna.smith@example.com",
    tagIds: [named(project.tags, "VIP").id],
    customFields: { city: "Boston", bonus_points: "1200" },
  });
  addNote(project, anna, "Buys for a design studio. Prefers WhatsApp.", { at: now - 40 * DAY, operator: daniel });
  const mail = talk(project, anna, "email", "Daniel Reed", [200 * DAY, "customer", "Do you ship to Boston?"], [
    200 * DAY - HOUR,
    "operator",
    "We do, in about ten days.",
  ]);
  closeDialog(project, mail, { at: now - 199 * DAY });
  const chat = talk(project, anna, "whatsapp_teletype", "Daniel Reed", [
    41 * DAY,
    "customer",
    "Has order 720118 been shipped?",
  ], [41 * DAY - 4 * MINUTE, "operator", "Yes, it left this morning."]);
  assign(project, chat, { category: named(project.categories, "Delivery") });
  closeDialog(project, chat, { at: now - 40 * DAY, rate: 5 });
  play(project, chat, [[
    50 * MINUTE,
    "customer",
    "The lamp from order 745310 has a cracked shade. Can I get a refund?",
  ]]);
  assign(project, chat, { operator: daniel });

  const joanna = addClient(project, {
    name: LANDMARKS.joanna,
    phone: "+12025550178",
    email: "joanna.smith@example.com",
  });
  talk(project, joanna, "web_widget", "Daniel Reed", [3 * HOUR, "customer", "Do you sell gift cards?"], [
    170 * MINUTE,
    "operator",
    "We do, from 1000 RUB.",
  ]);

  talk(
    project,
    addClient(project, { name: LANDMARKS.namesakes, phone: "+79110001001" }),
    "whatsapp_teletype",
    "Глеб Родин",
    [95 * MINUTE, "customer", "Когда привезут заказ 750021?"],
  );
  talk(project, addClient(project, { name: LANDMARKS.namesakes, phone: "79110002002" }), "telegram", null, [
    35 * MINUTE,
    "customer",
    "Хочу отменить заказ 750388",
  ]);
  talk(
    project,
    addClient(project, { name: LANDMARKS.yo, phone: "8 (912) 000-11-22" }),
    "whatsapp_edna",
    "Мария Лебедева",
    [2 * HOUR, "customer", "Пришёл чёрный чайник вместо зелёного. Как сделать обмен?"],
  );
  return [anna, joanna];
}

function addQueue(project: FakeProject): void {
  const { now } = project;
  const vera = addClient(project, { name: LANDMARKS.longestWait, phone: "+79990001122", username: "vera_lunina" });
  talk(project, vera, "telegram", null, [
    4 * DAY,
    "customer",
    "Здравствуйте! Заказ 771203 оплачен, но его до сих пор не отправили.",
  ], [10 * MINUTE, "customer", "Четвёртый день жду ответа!"]);

  const hidden = talk(project, addClient(project, { name: LANDMARKS.hiddenByBot }), "web_widget", null, [
    5 * HOUR,
    "customer",
    "My promo code SPRING15 is rejected at checkout",
  ]);
  operatorWrites(project, hidden, PHRASEBOOKS.en.autoReply, { at: now - 5 * HOUR + 2 * SECOND, author: "bot" });

  for (
    const [name, last] of [[LANDMARKS.thanksOnly, "Спасибо! 🙏"], [
      LANDMARKS.thanksAndQuestion,
      "Спасибо, а где заказ?",
    ]]
  ) {
    talk(
      project,
      addClient(project, { name }),
      "telegram",
      "Мария Котова",
      [7 * HOUR, "customer", "Пришлите чек, пожалуйста"],
      [410 * MINUTE, "operator", "Отправили чек вам на почту."],
      [400 * MINUTE, "customer", last],
    );
  }

  const failed = talk(
    project,
    addClient(project, { name: LANDMARKS.failedDelivery, phone: "+79110003003" }),
    "whatsapp_teletype",
    "Глеб Родин",
    [4 * HOUR, "customer", "Какой код получения у заказа 762450?"],
  );
  operatorWrites(project, failed, "Код получения: 5831.", { at: now - 230 * MINUTE, status: "failed" });
}

function addRichMessages(project: FakeProject, members: FakeClient[]): void {
  const { now } = project;
  const files = talk(project, addClient(project, { name: LANDMARKS.attachments }), "web_widget", null);
  customerWrites(project, files, "I get this when I try to pay", {
    at: now - 25 * MINUTE,
    attachments: [screenshot()],
  });
  const log = {
    name: "checkout.txt",
    contentType: "text/plain",
    content: "Order 790066\nPayment declined: 3-D Secure timed out\n",
  };
  customerWrites(project, files, "", { at: now - 24 * MINUTE, attachments: [log] });

  talk(project, addClient(project, { name: LANDMARKS.htmlMail, email: "helen@whitaker.example" }), "email", null, [
    9 * HOUR,
    "customer",
    HTML_MAIL,
  ]);

  const client = addClient(project, { name: LANDMARKS.groupChat, tagIds: [named(project.tags, "Wholesale").id] });
  const group = addDialog(project, { client, members, operator: operatorNamed(project, "Глеб Родин") });
  customerWrites(project, group, "Is there a new wholesale price list?", { at: now - 27 * HOUR, from: members[0] });
  const replyTo = customerWrites(project, group, "And the minimum order?", { at: now - 26 * HOUR, from: members[1] });
  operatorWrites(project, group, "Ten items. The new list comes out on Monday.", { at: now - 25 * HOUR, replyTo });
}

function addOldThreads(project: FakeProject, longThread: number): void {
  const { now } = project;
  const old = talk(
    project,
    addClient(project, { name: LANDMARKS.oldOrder, phone: "+7 911 000-40-04" }),
    "telegram",
    "Пётр Зимин",
    [300 * DAY, "customer", "В заказе 784512 не хватает крышки от кофейника"],
    [300 * DAY - 3 * HOUR, "operator", "Дошлём крышку бесплатно на следующей неделе."],
  );
  closeDialog(project, old, { at: now - 299 * DAY, rate: 2 });

  talk(
    project,
    addClient(project, { name: LANDMARKS.stale, phone: "+79110005005" }),
    "whatsapp_edna",
    "Мария Лебедева",
    [20 * DAY + HOUR, "customer", "Сообщите, когда появится белый торшер"],
    [20 * DAY, "operator", "Обязательно напишем."],
  );

  const turns = Array.from({ length: longThread }, (_, index): Turn => {
    const batch = (index >> 1) + 1;
    const ago = Math.ceil((longThread - index) / 2) * 7 * HOUR;
    return index % 2 === 0
      ? [ago, "customer", `Партия ${batch}: нужно ${10 + batch * 7 % 40} светильников, подтвердите отгрузку.`]
      : [ago - (3 + batch % 20) * MINUTE, "operator", `Партию ${batch} подтверждаем, накладная ${8000 + batch}.`];
  });
  talk(
    project,
    addClient(project, { name: LANDMARKS.longThread, phone: "+79110006006" }),
    "telegram",
    "Глеб Родин",
    ...turns,
  );
}

export function addLandmarks(project: FakeProject, longThread: number): void {
  addRichMessages(project, addNamesakes(project));
  addQueue(project);
  addOldThreads(project, longThread);
}
