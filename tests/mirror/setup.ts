import assert from "node:assert/strict";
import { generateProject } from "../../evals/projects/generate.ts";
import { createMirrors } from "../../lib/mirror/mod.ts";
import { TEST_NOW } from "../support/clock.ts";
import { connect } from "../teletype/connect.ts";

export const ORDERS = ["global", "grouped"];

export function setUp({ seed = 1, size = { clients: 120, messages: 1500 }, onDisk, mirrorOptions, ...options } = {}) {
  const project = options.project ?? generateProject({ seed, now: TEST_NOW, ...size });
  const connection = connect({ ...options, project });
  const dataDir = onDisk ? Deno.makeTempDirSync() : undefined;
  const mirrors = createMirrors({ clock: connection.clock, dataDir, ...mirrorOptions });
  /** Updates the mirror in a call of its own, and reads back what it then holds of the period. */
  const update = (updateOptions = {}, api = connection.call()) =>
    mirrors.use(api, async (mirror) => ({
      coverage: await mirror.update({ budgetMs: 3_600_000, ...updateOptions }),
      held: [...mirror.messages({ since: updateOptions.since })],
    }));
  return {
    ...connection,
    dataDir,
    mirrors,
    update,
    async [Symbol.asyncDispose]() {
      await mirrors.close();
      if (dataDir) Deno.removeSync(dataDir, { recursive: true });
    },
  };
}

export function assertHolds(held, project, since = -Infinity) {
  const line = ({ id, status, text }) => `${id} ${status} ${text.includes("<") || text.includes("\n") ? "" : text}`;
  assert.deepEqual(
    held.filter(({ createdAt }) => createdAt >= since).map(line).sort(),
    project.messages.filter(({ at }) => at >= since).map(line).sort(),
  );
}
