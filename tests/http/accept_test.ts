import assert from "node:assert/strict";
import { answerForm } from "../../lib/http/accept.ts";

const FORMS = [
  // Accept, the form of an ordinary call, the form when progress is asked for
  ["application/json, text/event-stream", "json", "stream"],
  ["Text/Event-Stream,Application/JSON;q=0.5", "json", "stream"],
  ["text/event-stream, */*", "json", "stream"],
  ["text/event-stream, application/*", "json", "stream"],
  [null, "json", "json"],
  ["*/*", "json", "json"],
  ["application/json", "json", "json"],
  ["text/html", "json", "json"],
  ["application/json, text/event-stream;q=0", "json", "json"],
  ["text/event-stream", "stream", "stream"],
  ["text/event-stream, application/json;q=0, */*", "stream", "stream"],
];

Deno.test("an answer is JSON unless progress was asked for or the client takes only a stream", () => {
  for (const [accept, plain, withProgress] of FORMS) {
    assert.equal(answerForm(accept, [{ params: {} }]), plain, accept);
    assert.equal(answerForm(accept, [{}, { params: { _meta: { progressToken: 0 } } }]), withProgress, accept);
  }
});
