import assert from "node:assert/strict";
import { addClient, addDialog, LANDMARKS, named, operatorNamed } from "../../evals/projects/mod.ts";
import { findClient } from "../../lib/inbox/clients.ts";
import { findChannel, findOperator, findTag, findTemplate } from "../../lib/inbox/lookup.ts";
import { normalisePhone, samePhone } from "../../lib/inbox/phone.ts";
import { testBothWires } from "../support/reads.ts";

/** The API of a new call. */
function apiOf({ app, project }, live = false) {
  const { teletype, observer } = app.runtime;
  return teletype.forCall(project.token, { observer, live, timeLeft: () => Infinity });
}

Deno.test("a Russian phone is the same in every spelling, and a foreign 8 is no Russian prefix", () => {
  for (const phone of ["8 (999) 000-11-22", "+7 999 000 11 22", "79990001122"]) {
    assert.equal(normalisePhone(phone), "79990001122");
  }
  assert.ok(samePhone("+84 912 345 678", "84912345678"));
  assert.ok(!samePhone("+84912345678", "+74912345678"));
  assert.ok(!samePhone("-", "-"));
});

testBothWires("a client is found as people type it, in both strengths", async (desk) => {
  const [yo, anna] = [LANDMARKS.yo, LANDMARKS.anna].map((name) => named(desk.project.clients, name));
  for (const live of [false, true]) {
    for (const typed of ["королев  СЕМЕН", "+7 912 000 11 22", "8 (912) 000-11-22", "79120001122", ` ${yo.id}`]) {
      assert.equal((await findClient(apiOf(desk, live), typed)).id, yo.id, typed);
    }
    for (const typed of ["Anna.Smith@Example.com ", "Smith, Anna", "+1 (202) 555-0143"]) {
      assert.equal((await findClient(apiOf(desk, live), typed)).id, anna.id, typed);
    }
  }
});

testBothWires("a part of a name or phone serves a read, and gives a write only candidates", async (desk) => {
  const joanna = named(desk.project.clients, LANDMARKS.joanna);
  for (const part of ["Joanna", "oanna", "555-0178"]) {
    assert.equal((await findClient(apiOf(desk), part)).id, joanna.id);
    await assert.rejects(
      findClient(apiOf(desk, true), part),
      ({ reason, hint }) => reason === "unknown" && hint.en.includes(joanna.id) && hint.ru.includes(joanna.id),
    );
  }
  assert.equal((await findClient(apiOf(desk), "anna smith")).name, LANDMARKS.anna);
  await assert.rejects(findClient(apiOf(desk), "x".repeat(64)), { reason: "unknown" });
});

testBothWires("an id or a phone never loads the directory, and a name loads it once", async (desk) => {
  const { id } = named(desk.project.clients, LANDMARKS.anna);
  const listings = () => desk.fake.requestsTo("/clients").filter(({ params }) => !params.clientPhone).length;
  await findClient(apiOf(desk), id);
  await findClient(apiOf(desk), "+12025550143");
  assert.equal(listings(), 0);
  await findClient(apiOf(desk), LANDMARKS.anna);
  await findClient(apiOf(desk), LANDMARKS.joanna);
  assert.equal(listings(), 1);
});

testBothWires("a cached list proves a name neither unique nor unknown", async (desk) => {
  const { project } = desk;
  await Promise.all([findClient(apiOf(desk), LANDMARKS.anna), findTag(apiOf(desk), "vip")]);
  addDialog(project, { client: addClient(project, { name: "Smith Anna" }) });
  await assert.rejects(findClient(apiOf(desk), LANDMARKS.anna, "exact"), { reason: "ambiguous" });
  addDialog(project, { client: addClient(project, { name: "New Comer" }) });
  assert.equal((await findClient(apiOf(desk), "new comer")).name, "New Comer");
  project.tags.push({ id: "second", name: "vip" }, { id: "third", name: "Fresh" });
  await assert.rejects(findTag(apiOf(desk, true), "VIP"), { reason: "ambiguous" });
  project.tags.push({ id: "fourth", name: "Fresher" });
  assert.equal((await findTag(apiOf(desk), "fresher")).id, "fourth");
});

testBothWires("a directory that was read only in part names nobody", async (desk) => {
  desk.fake.inject({ on: ({ params }) => params.page === "3", kind: "error", times: Infinity });
  for (const live of [false, true]) {
    const { id } = named(desk.project.clients, "Ethan Davies");
    await assert.rejects(
      findClient(apiOf(desk, live), "Ethan Davies"),
      ({ message, hint }) => /only in part.* 20 of 60/.test(message) && hint.en.includes(id),
    );
  }
}, { fakeOptions: { maxPageSize: 10 } });

testBothWires("operators, channels and templates are found by each of their names", async (desk) => {
  const api = apiOf(desk, true);
  const { id } = operatorNamed(desk.project, "Пётр Зимин");
  for (const typed of ["зимин петр", "PETR@maple.example", "Пётр З.", id]) {
    assert.equal((await findOperator(api, typed)).id, id, typed);
  }
  await assert.rejects(findOperator(api, "Пётр"), { reason: "unknown" });
  await assert.rejects(findOperator(api, "Мария", "lenient"), { reason: "ambiguous" });
  assert.equal((await findChannel(api, "whatsapp")).name, "WhatsApp");
  assert.equal((await findChannel(api, "viber")).active, false);
  await assert.rejects(findChannel(api, "Avito"), ({ hint }) => hint.en.includes('"Site chat" (web_widget)'));
  assert.equal((await findTemplate(api, "order SHIPPED")).name, "Order shipped");
  await assert.rejects(findTemplate(api, "Order"), ({ hint }) => hint.en.includes("Order shipped"));
});
