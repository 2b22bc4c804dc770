import type { Random } from "./random.ts";
import type { FakeClient } from "./types.ts";

export type Language = "en" | "ru";

const MEN = "Алексей Андрей Артём Борис Вадим Виктор Денис Дмитрий Егор Игорь Илья Кирилл Максим Михаил Никита " +
  "Олег Павел Роман Сергей Станислав Фёдор Юрий Ярослав";
const WOMEN = "Алёна Алина Валерия Виктория Галина Дарья Екатерина Елена Ирина Ксения Лариса Людмила Марина " +
  "Надежда Наталья Оксана Полина Светлана София Татьяна Юлия";
const SURNAMES = "Абрамов Белов Богданов Васильев Виноградов Волков Воробьёв Голубев Громов Гусев Давыдов Егоров " +
  "Ершов Жуков Зайцев Ильин Калинин Киселёв Ковалёв Комаров Крылов Кузнецов Макаров Медведев Мельников Морозов " +
  "Никитин Новиков Осипов Павлов Поляков Попов Романов Соколов Соловьёв Сорокин Степанов Тарасов Титов Фролов " +
  "Чернов Щербаков Яковлев";
const FIRST_NAMES = "Adam Alice Ben Chloe David Emily Ethan Grace Harry Isla Jack Julia Leo Lucy Mark Megan Noah " +
  "Olivia Owen Priya Ravi Ruth Sam Sophie Tom Zoe";
const LAST_NAMES = "Abbott Baker Bennett Brooks Carter Chen Clarke Davies Evans Fisher Foster Garcia Gray Hughes " +
  "Khan Lewis Morgan Murphy Novak O'Brien Patel Price Shaw Turner Walker Ward Young";

const PHONE_SPELLINGS: Record<Language, string[]> = {
  ru: ["+7##########", "+7##########", "7##########", "8##########", "+7 (###) ###-##-##", "8 ### ### ## ##"],
  en: ["+1##########", "1##########", "+1 (###) ###-####"],
};
const AREA_CODES: Record<Language, number[]> = { ru: [903, 905, 916, 921, 926, 985], en: [202, 312, 415, 617, 718] };

export type Person = Pick<FakeClient, "name" | "phone" | "email" | "username">;

/** Invents customers. Names repeat, as in life; a phone, an e-mail or a username never does. */
export function createPeople(random: Random): (language: Language, serial: number) => Person {
  const [men, women, surnames, firstNames, lastNames] = [MEN, WOMEN, SURNAMES, FIRST_NAMES, LAST_NAMES]
    .map((list) => list.split(" "));
  const russianName = (): string =>
    random.chance(0.5)
      ? `${random.pick(men)} ${random.pick(surnames)}`
      : `${random.pick(women)} ${random.pick(surnames)}а`;
  return (language, serial) => {
    const name = language === "ru" ? russianName() : `${random.pick(firstNames)} ${random.pick(lastNames)}`;
    // 7919 is prime, so the first six million serials give different numbers.
    const digits = [...`${random.pick(AREA_CODES[language])}${2_200_000 + serial * 7919 % 6_000_000}`];
    const login = `${language === "ru" ? random.pick(["dom", "post", "zakaz", "mail"]) : name.split(" ")[0]}${serial}`;
    return {
      name,
      phone: random.pick(PHONE_SPELLINGS[language]).replaceAll("#", () => digits.shift()!),
      email: `${login.toLowerCase()}@example.${random.pick(["com", "org", "net"])}`,
      username: `${login.toLowerCase()}_tg`,
    };
  };
}
