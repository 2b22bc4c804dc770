import { FIXTURES } from "../../evals/playbooks/fixtures.ts";
import { emptyProject } from "../../evals/projects/mod.ts";
import { TEST_NOW } from "../support/clock.ts";
import { openDesk } from "../support/harness.ts";

/** A desk on a playbook's failing project, or with no playbook on an empty one. */
export async function openFixture(playbook, options = {}, open = openDesk) {
  const project = emptyProject({ now: TEST_NOW });
  const fixture = FIXTURES[playbook]?.(project);
  const desk = await open({ project, ...options });
  return {
    ...desk,
    fixture,
    run: async (skillId = playbook, input = fixture?.input, more = {}) =>
      (await desk.ok("run_playbook", { skillId, input, ...more })).data,
    verify: async (baseline, input) =>
      (await desk.ok("verify_task", { baseline: baseline.execution.runId, input })).data,
  };
}

export async function storedText({ app }) {
  const lists = await Promise.all(["playbook_", "saved_playbook"].map((prefix) => app.runtime.store.list(prefix)));
  return lists.flatMap((list) => [...list.values()]).join("\n");
}

/** Holds back the answers to requests for dialogs until `release` is called. */
export function holdDialogs(fake) {
  const { promise, resolve } = Promise.withResolvers();
  const reached = Promise.withResolvers();
  fake.before("/dialogs", () => (reached.resolve(), promise));
  return { release: resolve, reached: reached.promise };
}
