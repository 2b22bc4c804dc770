import { encode } from "gpt-tokenizer/encoding/o200k_base";
import { LANDMARKS, seedProject } from "../../../evals/projects/mod.ts";
import { RESULT_TOKENS } from "../../../lib/mcp/result.ts";
import { publish } from "../../../lib/mcp/schema.ts";
import { TOOLS } from "../../../tools/mod.ts";
import { type Answer, openDesk } from "../desk.ts";
import type { Figure, Section } from "../section.ts";
import { VENDOR_TOOLS } from "../vendor.ts";

/** Left out of the JSON that the text is compared with, since the vendor's results do not have them. */
const ADDED_FIELDS = ["untrusted_text", "next_cursor", "last_message_author", "author_name", "messages_total"];

function textShare(name: string, { text, data }: Answer, atMost: number): Figure {
  const json = encode(JSON.stringify(data, (key, value) => ADDED_FIELDS.includes(key) ? undefined : value)).length;
  const tokens = encode(text).length;
  const note = `${tokens} tokens of text; ${json} as JSON with the vendor's fields`;
  return { name, value: tokens / json, unit: "of the JSON", atMost, note };
}

async function measure(): Promise<Figure[]> {
  await using desk = openDesk(seedProject("reference", { now: Date.now() }));
  const sizes = TOOLS.filter(({ name }) => VENDOR_TOOLS.includes(name)).map((tool) => publish(tool, "en", true))
    .map(({ name, description, inputSchema }) => JSON.stringify({ name, description, inputSchema }).length);
  const thread = { client: LANDMARKS.longThread };
  const largest: Answer[] = [];
  for (
    const [tool, args] of Object.entries({
      find_conversations: { limit: 100, response_format: "detailed" },
      list_clients: { limit: 100 },
      read_conversation_thread: { ...thread, messages_limit: 200, response_format: "detailed" },
    })
  ) largest.push(await desk.call(tool, args));
  return [
    {
      name: `Names, descriptions and input schemas of the ${sizes.length} shared tools`,
      value: sizes.reduce((sum, size) => sum + size),
      unit: "characters",
      atMost: 18_000,
      note: "The vendor's: about 25,900",
    },
    textShare("Text of 20 conversations", await desk.call("find_conversations"), 0.55),
    textShare("Text of a 50-message thread", await desk.call("read_conversation_thread", thread), 0.25),
    {
      name: "Largest field of a full page of dialogs, clients or messages",
      value: Math.max(
        ...largest.flatMap(({ text, data }) => [text, JSON.stringify(data)].map((f) => encode(f).length)),
      ),
      unit: "tokens",
      atMost: RESULT_TOKENS,
    },
  ];
}

export default { title: "Tokens (o200k)", measure } satisfies Section;
