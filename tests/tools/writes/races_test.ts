import assert from "node:assert/strict";
import { createRandom } from "../../../evals/projects/random.ts";
import { openWriteDesk, REPLY } from "./desk.ts";

const SEEDS = 12;

/** Two servers on one store send at once, in a seeded order of events and under faults. Gives what the customer got. */
async function race(seed, argsFor) {
  const folder = await Deno.makeTempDir();
  try {
    const env = { TELETYPE_MCP_DATA_DIR: folder };
    await using one = await openWriteDesk({ env, fakeOptions: { wire: { seed } } });
    const { project, fake, clock, anna } = one;
    await using two = await openWriteDesk({ env, project, fake, clock });
    const random = createRandom(seed);
    const pause = () => new Promise((resolve) => setTimeout(resolve, random.pick([0, 0, 2, 10])));
    fake.before(undefined, pause);
    fake.after(undefined, pause);
    fake.injectRandomly({ seed, rate: 0.4, kinds: ["reset", "error", "rate_limit"], on: "/message/send" });
    const names = ["Anna Smith", "+1 202 555-0143", "anna.smith@example.com"];
    const targets = [{ recipient_dialog_id: anna.id }, ...names.map((client) => ({ client, channel: "WhatsApp" }))];
    const lastId = anna.messages.at(-1).id;
    const results = await Promise.all(
      [...targets, ...targets].map((target, place) =>
        random.pick([one, two]).call(REPLY, { ...target, ...argsFor(place, lastId), confirm: true })
      ),
    );
    const sent = one.sent().map(({ id }) => id);
    for (const { data } of results) if (data) assert.deepEqual(data.message_ids, sent, `seed ${seed}`);
    return sent;
  } finally {
    await Deno.remove(folder, { recursive: true });
  }
}

for (
  const [what, argsFor] of Object.entries({
    "one file": () => ({ attachment_url: "https://a.test/a.png" }),
    "different answers to one message": (place, after_message_id) => ({ text: `Answer ${place}`, after_message_id }),
  })
) {
  Deno.test(`of racing sends of ${what}, however the customer is named, at most one arrives`, async () => {
    const counts = [];
    for (let seed = 1; seed <= SEEDS; seed++) counts.push((await race(seed, argsFor)).length);
    assert.equal(Math.max(...counts), 1, `${counts}`);
  });
}
