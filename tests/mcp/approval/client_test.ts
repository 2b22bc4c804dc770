import assert from "node:assert/strict";
import { customerWrites, LANDMARKS } from "../../../evals/projects/mod.ts";
import { MINUTE } from "../../../lib/clock.ts";
import { openDesk } from "../../support/harness.ts";
import { until } from "../../support/until.ts";
import { openFormDesk, YES } from "./form.ts";
import { dialogOf, REPLY, reply, sentTexts } from "./reply.ts";

for (const [transport, era] of [["stdio", 2025], ["stdio", 2026], ["http", 2026]]) {
  Deno.test(`over ${transport} in ${era} only a ticked, timely form for an unchanged plan sends the reply`, async () => {
    await using desk = await openFormDesk({ transport, era });
    for (const answer of [{ action: "decline" }, { action: "cancel" }, { ...YES, content: { approve: false } }]) {
      desk.user.answer = () => answer;
      assert.match(await desk.fails(REPLY, reply(desk)), /Nothing was changed: .*declined[^]*APPROVAL=telegram/);
    }
    desk.user.answer = () => ({ action: "accept", content: {} });
    assert.match(await desk.fails(REPLY, reply(desk)), /Nothing was changed/);
    desk.user.answer = () => (desk.clock.advance(31 * MINUTE), YES);
    assert.match(await desk.fails(REPLY, reply(desk)), /no answer in time/);
    desk.user.answer = () => (customerWrites(desk.project, dialogOf(desk.project, LANDMARKS.anna), "Wait!"), YES);
    assert.match(await desk.fails(REPLY, reply(desk)), /a new message came/);
    assert.deepEqual(desk.fake.writes(), []);

    desk.user.answer = () => YES;
    await desk.ok(REPLY, reply(desk));
    assert.deepEqual(sentTexts(desk), ["Your order ships today."]);
    assert.equal(desk.user.forms.length, 7);
    assert.match(desk.user.forms[6], /Anna Smith[^]*Your order ships today\./);
  });
}

Deno.test("where no form can be shown, the write is refused and the other ways are named", async () => {
  const env = { TELETYPE_MCP_APPROVAL: "client" };
  await using legacyHttp = await openFormDesk({ transport: "http" });
  await using legacy = await openDesk({ env });
  await using modern = await openDesk({ env, era: 2026, capabilities: { elicitation: { url: {} } } });
  for (const desk of [legacyHttp, legacy, modern]) {
    assert.match(await desk.fails(REPLY, reply(desk)), /cannot show them the form[^]*APPROVAL=telegram/);
    assert.ok((await desk.app.call(REPLY, reply(desk))).isError);
    assert.deepEqual(desk.fake.writes(), []);
  }
});

Deno.test("a client that never answers gets a refusal, not an endless wait", async () => {
  await using desk = await openFormDesk();
  desk.user.answer = () => new Promise(() => {});
  const refusal = desk.fails(REPLY, reply(desk));
  await until(() => desk.user.forms.length === 1);
  desk.clock.advance(31 * MINUTE);
  assert.match(await refusal, /no answer in time[^]*APPROVAL=telegram/);
  assert.deepEqual(desk.fake.writes(), []);
});

Deno.test("a form outlives a call that its client gave up on, and the repeated call uses its answer", async () => {
  await using desk = await openFormDesk();
  const [client, answer] = [new AbortController(), Promise.withResolvers()];
  desk.user.answer = () => answer.promise;
  const abandoned = desk.call(REPLY, reply(desk), { signal: client.signal });
  await until(() => desk.user.forms.length === 1);
  client.abort();
  await assert.rejects(abandoned);
  await until(() => desk.logs.some(({ outcome }) => outcome === "cancelled"));
  answer.resolve(YES);
  await desk.ok(REPLY, reply(desk));
  assert.deepEqual([desk.user.forms.length, sentTexts(desk).length], [1, 1]);
});

Deno.test("in 2026 a yes counts only with its own request state, for its own plan, once", async () => {
  await using desk = await openFormDesk({ era: 2026, transport: "http" });
  const args = { ...reply(desk), allow_duplicate: true };
  const call = (more) => desk.client.callTool({ name: REPLY, arguments: args, ...more }, { allowInputRequired: true });
  const answer = (requestState, more) => call({ requestState, inputResponses: { approval: YES }, ...more });

  assert.equal((await answer(undefined)).resultType, "input_required");
  assert.ok((await answer(crypto.randomUUID())).isError);
  assert.ok((await answer((await call()).requestState, { arguments: reply(desk, "Another text") })).isError);
  assert.deepEqual(desk.fake.writes(), []);
  const { requestState } = await call();
  assert.ok(!(await answer(requestState)).isError);
  assert.ok((await answer(requestState)).isError);
  assert.equal(sentTexts(desk).length, 1);
});
