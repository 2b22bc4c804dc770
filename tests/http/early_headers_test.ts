import assert from "node:assert/strict";
import { EarlyHeaders } from "../../lib/http/early_headers.ts";

const withEarlyHeaders = (answer, onDropped) => new EarlyHeaders(1).send(answer, onDropped);

Deno.test("an answer that is ready in time goes out as it is, and so does its failure", async () => {
  const response = Response.json({}, { status: 400 });
  assert.equal(await withEarlyHeaders(Promise.resolve(response), assert.fail), response);
  await assert.rejects(withEarlyHeaders(Promise.reject(new Error("bug")), assert.fail), /bug/);
});

Deno.test("a slow answer sends its headers first, then spaces, and is still one JSON value", async () => {
  const answer = Promise.withResolvers();
  const response = await withEarlyHeaders(answer.promise, assert.fail);
  assert.deepEqual([response.status, response.headers.get("content-type")], [200, "application/json"]);
  const whole = response.clone().json();
  assert.deepEqual([...(await response.body.getReader().read()).value], [0x20]);
  answer.resolve(Response.json({ text: "готово" }));
  assert.deepEqual(await whole, { text: "готово" });
});

Deno.test("a reader who leaves a slow answer is reported, and the answer is then discarded", async () => {
  const answer = Promise.withResolvers();
  let dropped = 0;
  const response = await withEarlyHeaders(answer.promise, () => dropped++);
  await response.body.cancel();
  answer.resolve(Response.json({}));
  await new Promise((resolve) => setTimeout(resolve, 5));
  assert.equal(dropped, 1);
});

Deno.test("a slow answer that fails breaks its body instead of passing for a result", async () => {
  const answer = Promise.withResolvers();
  const response = await withEarlyHeaders(answer.promise, assert.fail);
  answer.reject(new Error("bug"));
  await assert.rejects(response.text(), /bug/);
});
