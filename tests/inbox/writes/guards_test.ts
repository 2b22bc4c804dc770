import assert from "node:assert/strict";
import * as fc from "fast-check";
import { addressIn, parseAddress, spellAddress } from "../../../lib/inbox/writes/address.ts";
import { fillPlaceholders, leftOf, placeholdersIn } from "../../../lib/inbox/writes/placeholders.ts";
import { customerSince } from "../../../lib/inbox/writes/watch.ts";
import { isListed, maskUrl } from "../../../lib/inbox/writes/webhook_list.ts";

Deno.test("every spelling of an address gives one address", () => {
  for (
    const [spelt, ...inputs] of [
      ["+79990001122", "8 (999) 000-11-22", " +7 999 000 11 22 ", "79990001122"],
      ["+12025550143", "1 202 555 0143"],
      ["+77015554433", "8 701 555 44 33"],
      ["+74812345678", "+7 481 234 56 78"],
      ["+84912345677", "+84 91 234 5677"],
      ["+442079460958", "+44 (0)20 7946 0958"],
      ["+29012345", "+290 12345"],
      ["+491234567890123", "491234567890123"],
      ["+49301234567", "49301234567"],
      ["ivan.p+shop@mail.example.test", " Ivan.P+shop@Mail.Example.test "],
      ["иван@почта.рф", "Иван@почта.рф"],
      ["@vera_l.1", " @Vera_L.1"],
    ]
  ) {
    for (const input of inputs) assert.equal(spellAddress(parseAddress(input)), spelt);
  }
  assert.deepEqual(["@abc", "a@b.cd"].map(parseAddress), [{ username: "abc" }, { email: "a@b.cd" }]);
});

Deno.test("what is not a whole address is none", () => {
  const phones = [
    "9990001122",
    "+7999000112",
    "+799900011223",
    "+2901234",
    "4912345678901234",
    "04912345678",
    "84912345678",
    "tel 79990001122",
  ];
  const others = [
    "",
    "vera",
    "@ab",
    "@abc d",
    "x @abc",
    "a@b",
    "a@b.c",
    "a b@c.de",
    "a@b.cd, e@f.gh",
    "a@b.cd e",
    "a@.cd",
  ];
  for (const input of [...phones, ...others]) assert.equal(parseAddress(input), undefined, input);
});

Deno.test("a channel takes only the kind of address that it can use", () => {
  const both = { phone: "8 999 000 11 22", email: " A@b.cd" };
  for (const type of ["whatsapp_teletype", "whatsapp_edna", "max", "sms_plusofon", "kakao", "telegram", "vk_direct"]) {
    assert.deepEqual(addressIn({ type }, both), { phone: "+79990001122" });
    for (const contact of [{ email: "a@b.cd" }, { phone: "a@b.cd" }]) {
      assert.equal(addressIn({ type }, contact), undefined);
    }
  }
  assert.deepEqual(addressIn({ type: "email" }, both), { email: "a@b.cd" });
  for (const contact of [{ phone: both.phone }, { email: both.phone }]) {
    assert.equal(addressIn({ type: "email" }, contact), undefined);
  }
  for (const type of ["vk", "web_widget", undefined]) assert.equal(addressIn({ type }, both), undefined);
  const takesUsername = (type) => !!addressIn({ type }, { username: "vera" });
  assert.deepEqual(["email", "web_widget", "whatsapp_edna", "sms_plusofon"].filter(takesUsername), []);
  assert.ok(takesUsername("chat_with_sms_login"));
  assert.deepEqual(addressIn({ type: "telegram" }, { username: "vera" }), { username: "vera" });
});

Deno.test("placeholders are found once each, whatever their spacing or alphabet", () => {
  assert.deepEqual(placeholdersIn("{{a}} {{ a }} {{номер заказа}} {b} {{}} {{{c}}}"), ["a", "номер заказа", "c"]);
});

Deno.test("a placeholder takes the value of its exact name before that of a near one", () => {
  assert.equal(fillPlaceholders("{{ a }}{{A}}{{Счёт}}", { a: "1", A: "2", счет: " 3 " }), "12 3 ");
});

Deno.test("a placeholder that is missing, blank, inherited or filled with another is refused by name", () => {
  for (const variables of [{}, { toString: " " }, { toString: "{{toString}}" }]) {
    assert.throws(() => fillPlaceholders("{{toString}} {{b}}", variables), (error) => {
      assert.match(error.prose.en, /unfilled placeholders: "toString", "b"\.$/);
      assert.match(error.prose.ru, /не заполнены поля: "toString", "b"\.$/);
      return [error.hint.en, error.hint.ru].every((hint) => hint.includes("template_variables"));
    });
  }
});

Deno.test("a pasted template's own placeholders are left over, and another text's are not", () => {
  const left = (text) => leftOf("Hello, {{name}}! Order {{order}} is ready.", text);
  assert.deepEqual(left("hello, Anna! Order {{ order }} is ready. {{other}}"), ["order"]);
  assert.deepEqual(left("Hello, put {{order}} in your template."), []);
});

Deno.test("any value goes into a template unchanged", async () => {
  const values = fc.string({ unit: "grapheme" }).filter((value) => value.trim() && !value.includes("{{"));
  await fc.assert(fc.property(values, (v) => fillPlaceholders("<{{v}}>", { v }) === `<${v}>`), { seed: 1 });
});

Deno.test("a webhook address is listed only at or below a listed path of the same origin", () => {
  const list = ["https://a.test/in/", "https://b.test", "https://c.test/x%2Fy"].map((entry) => new URL(entry));
  const listed = (url) => isListed(new URL(url), list);
  const good = ["https://a.test/in", "https://A.test:443/in/x?y=%2f", "https://b.test/a%2fb", "https://c.test/x%2Fy/z"];
  const bad = [
    ...[
      "/",
      "/inbox",
      "/x/in/",
      "/in/../out",
      "/in/%2e%2e/out",
      "/in/..%2Fout",
      "/in/..%5cout",
      "/in/..;/out",
      "/in/%252e",
    ]
      .map((path) => `https://a.test${path}`),
    "http://a.test/in",
    "https://a.test:8443/in",
    "https://a.test.other.test/in",
    "https://a.test@other.test/in",
    "https://user@a.test/in",
    "https://:word@a.test/in",
  ];
  assert.deepEqual([good.filter(listed), bad.filter(listed)], [good, []]);
  assert.equal(isListed(new URL(good[0]), []), false);
});

Deno.test("a masked address shows its origin alone", () => {
  const urls = ["https://u:p@a.test:81/s?k=1#f", "https://a.test/", "https://a.test?k", "https://a.test/s", "s", "a:s"];
  assert.deepEqual(urls.map(maskUrl), [
    "https://a.test:81/***?***",
    "https://a.test",
    "https://a.test?***",
    "https://a.test/***",
    "***",
    "***",
  ]);
});

Deno.test("a customer's message since a selection is told by id, else by time, and in doubt assumed", () => {
  const thread = [{ id: "c", author: "operator", createdAt: 9 }, { id: "b", author: "client", createdAt: 5 }, {
    id: "a",
  }];
  const picks = [{ lastId: "a", lastAt: 5 }, { lastId: "b" }, { lastId: "c" }, { lastAt: 5 }, { lastAt: 4 }, {}];
  assert.deepEqual(picks.map((pick) => !!customerSince(pick, thread)), [true, false, false, false, true, true]);
  assert.equal(!!customerSince({ lastAt: 5 }, [{ id: "b", author: "client" }]), true);
});
