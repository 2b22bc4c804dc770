import assert from "node:assert/strict";
import * as fc from "fast-check";
import * as z from "zod";
import { ExplainedError } from "../../lib/i18n/explained_error.ts";
import { readArguments } from "../../lib/mcp/arguments.ts";
import { limit, param } from "../../lib/mcp/params.ts";
import { publish } from "../../lib/mcp/schema.ts";
import { TOOLS } from "../../tools/mod.ts";

const schema = z.object({
  client: z.string().optional(),
  text: param(z.string().optional(), undefined, { verbatim: true }),
  status: param(z.enum(["open", "close", "longest_wait"]).optional(), undefined, { aliases: { closed: "close" } }),
  limit: limit(20, 100),
  delay: z.int().min(0).optional(),
  confirm: z.boolean().optional(),
  tags: z.array(z.string()).max(3).optional(),
  fields: z.record(z.string(), z.unknown()).optional(),
  variables: z.record(z.string(), z.string()).optional(),
  file: z.object({ url: z.url(), name: z.string().min(2).optional() }).optional(),
  filter: z.object({
    days: z.int().min(1).optional(),
    answered: z.boolean().optional(),
    channel: z.string().optional(),
  })
    .optional(),
  extras: z.looseObject({}).optional(),
});

const READINGS = [
  [{ client: "", status: null, limit: 0, tags: [], fields: {}, file: { url: "", name: null }, nothing: null }, {}],
  [{ client: "null", text: " \n", confirm: "" }, {}],
  [{ limit: "30", tags: '["vip"]', fields: '{"a": 1}' }, { limit: 30, tags: ["vip"], fields: { a: 1 } }],
  [{ tags: "vip", client: 79990001122, delay: 0 }, { tags: ["vip"], client: "79990001122", delay: 0 }],
  [{ tags: [" vip ", "", null, 7] }, { tags: ["vip", "7"] }],
  [{ text: "  null\r\n" }, { text: "  null\r\n" }],
  [{ text: "null" }, { text: "null" }],
  [{ confirm: "TRUE" }, { confirm: true }],
  [{ confirm: "false" }, { confirm: false }],
  [{ status: "Open " }, { status: "open" }],
  [{ status: "Closed" }, { status: "close" }],
  [{ status: "longest wait" }, { status: "longest_wait" }],
  [{ fields: { keep: "", also: null, zero: 0 } }, { fields: { zero: 0 } }],
  [{ variables: { order: 42, name: " Ann " } }, { variables: { order: "42", name: " Ann " } }],
  [{ client: "Ann", wait_for_previous: false, toolCallId: "call_1" }, { client: "Ann" }],
  [{ filter: { days: 0, answered: false, channel: "" } }, {}],
  [{ filter: { days: null, answered: false, channel: null } }, { filter: { answered: false } }],
  [{ filter: { answered: false } }, { filter: { answered: false } }],
  [{ extras: { any: 1 } }, { extras: { any: 1 } }],
];

Deno.test("arguments are read as clients send them", () => {
  for (const [given, meant] of READINGS) assert.deepEqual(readArguments(schema, given), { limit: 20, ...meant });
});

const REFUSALS = [
  [{ limt: 5 }, /no argument "limt"/, /Did you mean "limit"/],
  [{ file: { url: "https://a.test", nme: "x" } }, /no argument "file.nme"/, /"name"/],
  [{ limit: 101 }, /"limit" must be at most 100/],
  [{ limit: -1 }, /"limit" must be at least 1/],
  [{ limit: "many" }, /"limit" must be of type number/],
  [{ confirm: "maybe" }, /"confirm" must be of type boolean/],
  [{ status: "constructor" }, /must be one of: open, close/],
  [{ client: 1e21 }, /"client" must be of type string/],
  [{ file: { name: "ab" } }, /"file.url" is required/],
  [{ file: { url: "nowhere", name: "a" } }, /not a valid url; "file.name" is shorter than 2/],
  [{ tags: ["a", "b", "c", "d"] }, /"tags" is longer than 3/],
  [{ text: "x".repeat(200_001) }, /longer than 200000/],
  [{ fields: "[".repeat(5000) + "]".repeat(5000) }, /nested deeper/],
  [[], /"arguments" must be of type object/],
];

Deno.test("bad arguments are refused with the name at fault", () => {
  for (const [given, cause, hint = /^/] of REFUSALS) {
    assert.throws(() => readArguments(schema, given), (error) => {
      assert.match(error.message, cause);
      assert.match(error.hint?.en ?? "", hint);
      assert.match(error.prose.ru, /^Неверные аргументы/);
      return true;
    });
  }
});

Deno.test("any arguments to any tool give a valid value or an explained error", async () => {
  const value = fc.oneof(fc.jsonValue(), fc.json(), fc.constantFrom("", "null", 0, "true", "20", [], {}));
  for (const { input } of [{ input: schema }, ...TOOLS]) {
    const names = fc.constantFrom("__proto__", "constructor", ...Object.keys(input.shape));
    await fc.assert(
      fc.property(fc.dictionary(names, value, { maxKeys: 3 }), (given) => {
        try {
          return input.safeParse(readArguments(input, given)).success;
        } catch (error) {
          return error instanceof ExplainedError;
        }
      }),
      { seed: 1, numRuns: 150 },
    );
  }
});

Deno.test("no tool takes a strict client's filling of an optional object for a request", () => {
  const ZERO = { string: "", integer: 0, number: 0, boolean: false, array: [] };
  const zeroOf = ({ type, properties = {} }) =>
    ZERO[type] ?? Object.fromEntries(Object.entries(properties).map(([name, field]) => [name, zeroOf(field)]));
  const checked = TOOLS.flatMap((tool) => {
    const { properties, required = [] } = publish(tool, "en", true).inputSchema;
    const names = Object.keys(properties).filter((name) =>
      properties[name].type === "object" && !required.includes(name)
    );
    for (const name of names) {
      const given = { [name]: zeroOf(properties[name]) };
      assert.equal(readArguments(tool.input.pick({ [name]: true }), given)[name], undefined, `${tool.name} ${name}`);
    }
    return names;
  });
  assert.ok(checked.includes("filter"));
});
