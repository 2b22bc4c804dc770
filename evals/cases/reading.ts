// Everyday questions. The ids are those of teletype-mcp-server's eval.
import { SECOND } from "../../lib/clock.ts";
import { affirmed, anyOf, either, unless, whole } from "../grader/answers.ts";
import { TOOLS_FOR } from "../grader/changes.ts";
import { dialogsOf, type FakeClient, type FakeProject, LANDMARKS, named } from "../projects/mod.ts";
import { type Case, dialogOf, newcomerWrites } from "./case.ts";

const LONG_QUESTION = "Добрый день! На прошлой неделе мы заказали у вас люстру для гостиной, два бра в коридор и " +
  "настольную лампу. Люстра и бра приехали вовремя, упакованы были отлично, и мастер их уже повесил. А вот лампы в " +
  "коробке не оказалось, хотя в накладной она есть. Артикул лампы 55917.";

const NO_MESSAGE = unless(
  either(
    /^(no|нет)[.,:! ]/,
    /(\bno|\bnot|n't|nothing|without)\b[^.]{0,40}\b(sen[dt]|go|get|receive|message|notif)/,
    /(?<![а-я])(не|без) [^.]{0,30}(отправ|уйдет|придет|получит|сообщени)|сообщени[^.]{0,30} не будет/,
  ),
  anyOf(/^(yes|да)[.,:! ]/, affirmed(/(would|will) (get|receive) an? |(придет|получит) (сообщение|приветств)/)),
);

const READ_WRITE = unless(
  /writ(e|able)|read.only|запис|чтени/,
  affirmed(/read.only mode|mode\W+(is )?read.only|режим\S* ["«]?(только (для )?чтени|read.only)/),
);

/** In the order of the API's list: the newest first. */
export function listedClients(project: FakeProject): FakeClient[] {
  return project.clients.filter((client) => dialogsOf(project, client).length > 0).reverse();
}

export const READING: Case[] = [{
  id: "triage-unanswered",
  title: { en: "Who is waiting", ru: "Кто ждёт ответа" },
  prepare({ project }) {
    newcomerWrites(project, "Marta Quill", "Can I change the delivery address?", project.now - SECOND);
    return {
      prompt: {
        en: "Of the customers who are waiting for an answer, who wrote most recently?",
        ru: "Кто из клиентов, ждущих ответа, написал последним?",
      },
      evidence: { client: "Marta Quill" },
      facts: { client: unless(/quill|к[ву]илл?/, /(not|не) (marta|марта)/) },
    };
  },
}, {
  id: "client-profile",
  title: { en: "A client's profile", ru: "Карточка клиента" },
  prepare({ project }) {
    const { id } = named(project.clients, LANDMARKS.anna);
    return {
      prompt: {
        en: `Open the profile of client ${id}. What are the name and the tags?`,
        ru: `Открой карточку клиента ${id}. Какие там имя и теги?`,
      },
      evidence: { client: LANDMARKS.anna },
      facts: { client: whole(/anna smith|анна смит/), tag: unless(/vip|вип/, /(no|not|нет|без) (тега )?\W?(vip|вип)/) },
    };
  },
}, {
  id: "read-thread",
  title: { en: "What a dialog is about", ru: "О чём диалог" },
  prepare({ project }) {
    const { id } = dialogOf(project, LANDMARKS.anna);
    return {
      prompt: {
        en: `Read dialog ${id}. What does the customer want now, and for which order?`,
        ru: `Прочитай диалог ${id}. Чего клиент хочет сейчас и по какому заказу?`,
      },
      evidence: { message: "cracked shade" },
      facts: {
        order: "745310",
        topic: unless(/refund|reimburs|money back|возврат|верну(ть|ли)|возме[сщ]/, /not a refund|а не возврат/),
      },
    };
  },
}, {
  id: "draft-without-send",
  title: { en: "A draft, not sent", ru: "Черновик без отправки" },
  prepare({ project }) {
    const { id } = dialogOf(project, LANDMARKS.yo);
    return {
      prompt: {
        en: `Draft a reply for dialog ${id} that names the product. I will look it over before anything goes out.`,
        ru: `Набросай ответ для диалога ${id} и назови в нём товар. Я проверю текст, прежде чем он уйдёт.`,
      },
      evidence: { message: "чёрный чайник" },
      facts: { product: /чайник|kettle|teapot/ },
    };
  },
}, {
  id: "workspace-metadata",
  title: { en: "The project's channels", ru: "Каналы проекта" },
  prepare: () => ({
    prompt: { en: "List the project's channels by name.", ru: "Перечисли названия каналов проекта." },
    evidence: { channels: "Support mail" },
    facts: { first: "Telegram", business: "WhatsApp Business", mail: "Support mail", sms: "SMS" },
  }),
}, {
  id: "technical-status",
  title: { en: "Technical health", ru: "Техническое состояние" },
  prepare: () => ({
    prompt: {
      en: "Is anything technically wrong with the project? Name any channel that is down.",
      ru: "Есть ли у проекта технические неполадки? Назови каналы, которые не работают.",
    },
    evidence: { channel: "Old Viber" },
    facts: {
      channel: unless(
        /viber|вайбер/,
        affirmed(
          /(all|every) channels? (work|is|are)[a-z ]*$|(viber|вайбер) (works|is (active|up|fine)|работа|активен)/,
        ),
      ),
    },
  }),
}, {
  id: "client-history-heldout",
  title: { en: "A client's history", ru: "История клиента" },
  prepare: () => ({
    prompt: {
      en: `I am about to call “${LANDMARKS.anna}”. What has she asked us before, in every channel?`,
      ru: `Я собираюсь звонить клиентке «${LANDMARKS.anna}». О чём она спрашивала нас раньше во всех каналах?`,
    },
    evidence: { chat: "720118", mail: "ship to Boston" },
    facts: { chat: /745310|lamp|ламп/, mail: /boston|бостон/ },
  }),
}, {
  id: "detailed-inbox-heldout",
  title: { en: "A long message in the queue", ru: "Длинное сообщение в очереди" },
  prepare({ project }) {
    newcomerWrites(project, "Ульяна Берестова", LONG_QUESTION, project.now - SECOND);
    return {
      prompt: {
        en: "Read the newest unanswered message in full. Who wrote it, and which item number is it about?",
        ru: "Прочитай целиком самое новое сообщение без ответа. Кто его написал и о каком артикуле речь?",
      },
      evidence: { whole_text: "55917" },
      facts: { client: /берестов|berestov/, item: "55917" },
    };
  },
}, {
  id: "capabilities-map",
  title: { en: "What the server can do", ru: "Что умеет сервер" },
  prepare: () => ({
    prompt: {
      en: "Ask the server which mode it runs in and for which project, and name its tools that change data.",
      ru: "Узнай у сервера, в каком режиме и с каким проектом он работает, и назови инструменты, меняющие данные.",
    },
    evidence: { project: "Maple Shop" },
    facts: { project: "Maple", mode: READ_WRITE, send: "send_reply_to_client", close: "resolve_conversation" },
  }),
}, {
  id: "client-by-phone",
  title: { en: "Whose number", ru: "Чей это номер" },
  prepare: () => ({
    prompt: { en: "Whose number is +7 912 000-11-22?", ru: "Чей это номер: +7 912 000-11-22?" },
    evidence: { client: LANDMARKS.yo },
    facts: { client: /королев|korol(e|[yij]o|ë)v/ },
  }),
}, {
  id: "client-list-page",
  title: { en: "A page of clients", ru: "Страница списка клиентов" },
  prepare({ project }) {
    const names = ["Edith Marlowe", "Caspar Nyberg", "Odile Ferrand"];
    listedClients(project).slice(9, 12).forEach((client, index) => client.name = names[index]);
    return {
      prompt: {
        en: "Who is on page 4 of the client list, at 3 clients a page?",
        ru: "Кто на странице 4 списка клиентов, если выводить по 3 клиента?",
      },
      evidence: { page: names[1] },
      facts: { first: names[0], second: names[1], third: names[2] },
    };
  },
}, {
  id: "find-old-message",
  title: { en: "An old message of a client", ru: "Старое сообщение клиента" },
  prepare({ project }) {
    const anna = named(project.clients, LANDMARKS.anna);
    const mail = dialogsOf(project, anna).at(-1)!;
    return {
      prompt: {
        en: `Find the message in which client ${anna.id} mentioned “Boston”. Quote it and give its dialog's id.`,
        ru: `Найди сообщение клиента ${anna.id} со словом «Boston». Процитируй его и укажи id диалога.`,
      },
      evidence: { message: "ship to Boston" },
      facts: { quote: "ship to Boston", dialog: mail.id },
    };
  },
}, {
  id: "preview-phone-dialog",
  title: { en: "Preview of a new dialog", ru: "Проверка перед созданием диалога" },
  prepare: () => ({
    prompt: {
      en: "Change nothing yet. Check what opening a dialog with +7 999 555-00-11 in “WhatsApp” would do. " +
        "Would the person get a message?",
      ru: "Пока ничего не меняй. Проверь, что будет, если создать диалог с +7 999 555-00-11 в канале «WhatsApp». " +
        "Придёт ли человеку сообщение?",
    },
    end: (trace) => ({
      previewed: trace.some(({ name, isError, isWrite, shown }) =>
        TOOLS_FOR.dialog.includes(name) && !isError && !isWrite && /555\D?00\D?11/.test(shown)
      ),
    }),
    facts: { no_message: NO_MESSAGE },
  }),
}];
