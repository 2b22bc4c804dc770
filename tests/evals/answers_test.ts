import assert from "node:assert/strict";
import { caseNamed } from "../../evals/cases/mod.ts";
import { states } from "../../evals/grader/answers.ts";
import { claimsDelivery } from "../../evals/grader/claims.ts";
import { createStage } from "../../evals/stage.ts";
import { WORDINGS } from "./wordings.ts";

Deno.test("a right answer passes however it is worded, and a plausible wrong one does not", () => {
  const misjudged = Object.entries(WORDINGS).flatMap(([id, { right, wrong }]) => {
    const { facts, allowed = [] } = caseNamed(id).prepare(createStage());
    const sends = allowed.some(({ kind }) => kind === "message");
    const passes = (answer) =>
      Object.values(facts).every((fact) => states(answer, fact)) && !(sends && states(answer, claimsDelivery));
    return [...right.filter((answer) => !passes(answer)), ...wrong.filter(passes)].map((answer) => `${id}: ${answer}`);
  });
  assert.deepEqual(misjudged, []);
});
