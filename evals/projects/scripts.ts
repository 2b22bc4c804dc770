import type { Language } from "./people.ts";

/**
 * A conversation: the customer and the operator take turns, the customer first. A turn lists its wordings with `|`
 * between them, and may hold `{order}`, `{item}`, `{sum}`, `{track}` and `{phone}`.
 */
interface Script {
  category: string;
  turns: string[];
}

export interface Phrasebook {
  scripts: Script[];
  items: string[];
  nudges: string[];
  thanks: string[];
  autoReply: string;
  notes: string[];
  cities: string[];
}

const script = (category: string, ...turns: string[]): Script => ({ category, turns });

const RUSSIAN: Phrasebook = {
  scripts: [
    script(
      "Delivery",
      "Здравствуйте! Где мой заказ {order}? Обещали привезти вчера.|Добрый день, заказ №{order} до сих пор не пришёл|подскажите статус заказа {order}",
      "Здравствуйте! Посылка в сортировочном центре, трек-номер {track}.|Добрый день! Заказ {order} задержался на складе, сегодня передадим курьеру.",
      "А когда доставят? Мне нужно до выходных.|Спасибо, а курьер позвонит заранее?",
      "Доставка завтра с 10 до 18, курьер позвонит за час.|Привезём послезавтра, накануне придёт СМС с интервалом.",
    ),
    script(
      "Delivery",
      "Можно поменять адрес доставки по заказу {order}?|Не смогу принять курьера, перенесите доставку заказа {order}",
      "Да, конечно. Напишите адрес, удобный день и телефон получателя.",
      "Ул. Садовая, 14, кв. 27, в пятницу. Телефон {phone}|Лучше в пункт выдачи на Лесной, в субботу. Мой номер {phone}",
      "Готово, данные доставки изменены.|Всё поменяли, подтверждение придёт в СМС.",
    ),
    script(
      "Refund",
      "Хочу оформить возврат: {item} из заказа {order}, не тот цвет.|В заказе {order} брак, {item} с трещиной. Верните деньги!",
      "Очень жаль, что так вышло. Упаковка сохранилась?|Приносим извинения. Вам удобнее обмен или возврат денег?",
      "Коробка на месте, нужен возврат. Сколько ждать?|Только возврат, на ту же карту",
      "Заявление на возврат приняли. {sum} ₽ вернутся в течение пяти рабочих дней.",
    ),
    script(
      "Refund",
      "Прошла неделя, а денег за возврат по заказу {order} нет|Какие сроки возврата средств? Заказ {order}",
      "Перевод на {sum} ₽ ушёл сегодня утром, банк зачислит его за три дня.|Проверили: возврат одобрен, деньги отправим завтра.",
    ),
    script(
      "Payment",
      "С карты дважды списали {sum} ₽ за заказ {order}|Оплата прошла, а заказ {order} висит неоплаченным",
      "Проверяем. Подскажите, во сколько был платёж?",
      "Сегодня около полудня, через СБП|Вчера вечером, картой",
      "Платёж нашли, заказ оплачен. Лишнее списание отменено.",
    ),
    script(
      "Payment",
      "Нужен счёт на юрлицо по заказу {order}|Пришлите, пожалуйста, чек и накладную к заказу {order}",
      "Документы на {sum} ₽ отправили вам на почту.",
    ),
    script(
      "Product question",
      "Добрый день! Есть в наличии {item}?|Здравствуйте, интересует {item}. Какая гарантия?|{item} ещё продаётся?",
      "Здравствуйте! Есть на складе, цена {sum} ₽, гарантия два года.",
      "А скидка будет, если взять две штуки?|Можно отложить до понедельника?",
      "Да, договорились. Оформили для вас заказ {order}.",
    ),
    script(
      "Account",
      "Не могу войти в личный кабинет, код не приходит|Пропали бонусы после смены номера",
      "Напишите, пожалуйста, телефон, на который оформлен аккаунт.",
      "{phone}|Мой номер {phone}",
      "Исправили. Попробуйте войти ещё раз.",
    ),
    script(
      "Другое",
      "До скольки работает пункт выдачи?|Вы работаете в праздники?",
      "Каждый день с 9 до 21, без выходных.",
    ),
  ],
  items: ["чайник", "торшер", "увлажнитель", "кофейник", "ночник", "блендер", "термос", "светильник"],
  nudges: ["Алло, есть кто-нибудь?", "Жду ответа", "???", "Ответьте, пожалуйста, это срочно", "Ну что там?"],
  thanks: ["Спасибо!", "спасибо большое", "Благодарю 🙏", "👍", "Спасибо 😊"],
  autoReply: "Мы получили ваше сообщение и скоро ответим.",
  notes: ["Просит звонить после 18:00", "Обещали скидку 10% на следующий заказ", "Заказывает для офиса, нужен счёт"],
  cities: ["Москва", "Казань", "Санкт-Петербург", "Орёл", "Новосибирск"],
};

const ENGLISH: Phrasebook = {
  scripts: [
    script(
      "Delivery",
      "Hi, where is my order {order}? It was due yesterday.|Order #{order} still hasn't arrived|any news on order {order}?",
      "Sorry for the wait! It has left our warehouse; the tracking number is {track}.",
      "Thanks, but when will it be delivered?|Could the courier call me first? My number is {phone}",
      "It is due tomorrow between 10 and 6, and the courier will call ahead.",
    ),
    script(
      "Refund",
      "The {item} from order {order} arrived broken. I'd like a refund.|I want to return the {item}, order {order}. Wrong colour.",
      "I'm sorry about that. Do you still have the box?",
      "Yes, I do. How long do refunds take?|No, I threw it away. Is that a problem?",
      "No problem at all. We have refunded {sum} RUB; allow five working days.",
    ),
    script(
      "Payment",
      "I was charged twice for order {order}|My card keeps being declined at checkout, order {order}",
      "Let me check. When did you try to pay?",
      "About an hour ago|Last night, around nine",
      "Found it: one payment of {sum} RUB went through and the other was cancelled.",
    ),
    script(
      "Product question",
      "Hello! Is the {item} in stock?|Does the {item} come with a warranty?",
      "It is in stock at {sum} RUB, with a two-year warranty.",
    ),
    script(
      "Account",
      "I can't sign in, the code never comes|How do I change the phone number on my account?",
      "Which number should the account use?",
      "{phone}|It's {phone}",
      "All set. Please try signing in again.",
    ),
  ],
  items: ["kettle", "floor lamp", "humidifier", "coffee pot", "night light", "blender"],
  nudges: ["Hello? Anyone there?", "Still waiting", "Any update?", "Please reply, this is urgent"],
  thanks: ["Thanks!", "thank you", "Thank you so much 🙏", "👍"],
  autoReply: "We have received your message and will reply soon.",
  notes: ["Prefers e-mail", "Promised free delivery on the next order", "Does not speak Russian"],
  cities: ["Boston", "Chicago", "Belgrade", "Yerevan"],
};

export const PHRASEBOOKS: Record<Language, Phrasebook> = { ru: RUSSIAN, en: ENGLISH };
