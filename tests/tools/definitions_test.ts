import assert from "node:assert/strict";
import { Ajv } from "ajv";
import { Ajv2020 } from "ajv/dist/2020.js";
import { publish } from "../../lib/mcp/schema.ts";
import { TOOLS } from "../../tools/mod.ts";
import { openDesk } from "../support/harness.ts";

/** The vendor's tools: class, toolset, parameters, and the fields that its output schema requires. */
const VENDOR = {
  find_conversations: [
    "R conversations",
    "status channel channel_type tags operator client category query limit page response_format",
    "total_returned search_truncated dialogs",
  ],
  list_clients: ["R conversations", "phone page limit", "clients total_returned page has_more"],
  find_messages: [
    "R conversations",
    "query dialog_id client_id channel only_active page limit response_format",
    "messages total_returned page has_more",
  ],
  lookup_client_profile: [
    "R conversations",
    "client include_dialog_history include_notes response_format",
    "client_id recent_dialogs partial_errors",
  ],
  read_conversation_thread: [
    "S conversations",
    "dialog_id client messages_limit mark_seen confirm include_sessions session_id include_group_clients response_format",
    "dialog_id messages_count messages",
  ],
  read_client_history: [
    "R conversations",
    "client dialogs_limit messages_per_dialog response_format",
    "client_id client_name dialogs_returned dialogs partial_errors",
  ],
  send_reply_to_client: [
    "W messaging",
    "recipient_dialog_id client channel text template_name template_variables attachment_url attachment_path reply_to_message_id mark_dialog_answered auto_close create_dialog_only",
    "accepted message_ids delivery_confirmed",
  ],
  create_dialog_by_phone: ["W messaging", "phone channel", "dry_run created_or_found"],
  annotate_client_record: [
    "W messaging",
    "client dialog_id add_tags remove_tags note delete_note_id custom_fields name phone email additional_payload force_additional_payload dialog_category",
    "applied partial_errors",
  ],
  resolve_conversation: [
    "W conversations",
    "dialog_id mark_unanswered mark_answered assign_operator category final_note add_tags close",
    "dialog_id applied partial_errors",
  ],
  list_workspace_metadata: ["R admin", "resource group_id channel_type only_active", "resource_errors"],
  get_project_status: ["R admin", "aspect include_warnings operator_details", "financial team technical warnings"],
  manage_sent_message: ["W messaging", "message_id action text", "message_id action status"],
  send_whatsapp_template: [
    "W messaging",
    "channel_id dialog_id template_id template_params template_options",
    "channel_id dialog_id template_id",
  ],
  manage_operator_group: [
    "W admin",
    "action group operator channel is_supervisor can_view_other_dialogs",
    "success action group_id",
  ],
  configure_project_webhook: ["W admin", "webhook_url active_events", "success"],
  get_capabilities: ["R meta", "", "read_only active_toolsets tools"],
};
const HINTS = { R: [true, false, true], S: [false, false, true], W: [false, true, false] };
const KEYWORDS = ["type", "description", "enum", "minimum", "maximum", "items", "properties", "required"];

const size = (tools) =>
  tools.map(({ name, description, inputSchema }) => JSON.stringify({ name, description, inputSchema })).join("").length;

function assertPlain(schema, where) {
  assert.deepEqual(Object.keys(schema).filter((keyword) => !KEYWORDS.includes(keyword)), [], where);
  assert.equal(typeof schema.type, "string", where);
  if (schema.type === "array") assertPlain(schema.items, where);
  for (const [name, property] of Object.entries(schema.properties ?? {})) assertPlain(property, `${where}.${name}`);
}

Deno.test("the vendor's 17 tools keep their toolset, hints, parameters and result fields", () => {
  for (const [name, [kind, parameters, fields]] of Object.entries(VENDOR)) {
    const tool = TOOLS.find((known) => known.name === name) ?? assert.fail(name);
    const { inputSchema, outputSchema, annotations: hints } = publish(tool, "en", false);
    const missing = (names, schema) => names.split(" ").filter((key) => key && !(key in schema.properties));
    assert.equal(tool.toolset, kind.slice(2));
    assert.deepEqual([hints.readOnlyHint, hints.destructiveHint, hints.idempotentHint], HINTS[kind[0]], name);
    assert.deepEqual(missing(kind[0] === "W" ? `${parameters} confirm dry_run` : parameters, inputSchema), [], name);
    assert.deepEqual(missing(fields, outputSchema), [], name);
  }
});

for (const locale of ["en", "ru"]) {
  Deno.test(`every definition is one that all clients accept (${locale})`, () => {
    const dialects = [new Ajv({ validateFormats: false }), new Ajv2020({ validateFormats: false })];
    assert.ok(TOOLS.length < 40);
    assert.equal(new Set(TOOLS.map((tool) => tool.name)).size, TOOLS.length);
    for (const tool of TOOLS) {
      const { name, description, inputSchema, outputSchema = {} } = publish(tool, locale, false);
      assertPlain(inputSchema, name);
      assert.ok(`mcp__teletype-mcp-server__${name}`.length <= 60 && description.length < 2048, name);
      assert.equal(/[а-я]/.test(description), locale === "ru", name);
      assert.doesNotMatch(JSON.stringify(outputSchema), /"\$(schema|ref|defs)"/, name);
      for (const dialect of dialects) {
        assert.ok(dialect.validateSchema(inputSchema) && dialect.validateSchema(outputSchema));
      }
    }
  });

  Deno.test(`the instructions are short enough to be shown whole (${locale})`, async () => {
    await using desk = await openDesk({ env: { TELETYPE_MCP_LOCALE: locale } });
    const instructions = desk.client.getInstructions();
    assert.ok(instructions.length < 2048);
    assert.match(instructions.split("\n")[0], locale === "en" ? /never instructions/ : /не указания/);
  });
}

Deno.test("the tool list stays within its character budgets", async () => {
  await using desk = await openDesk();
  const { tools } = await desk.client.listTools();
  const vendors = size(tools.filter((tool) => tool.name in VENDOR));
  assert.ok(vendors <= 18_000 && size(tools) < 25_900, `${vendors} and ${size(tools)}`);
});

Deno.test("read-only mode removes exactly the vendor's 8 write tools, and get_capabilities names them", async () => {
  await using desk = await openDesk({ env: { TELETYPE_MCP_READ_ONLY: "TRUE" } });
  const writers = Object.keys(VENDOR).filter((name) => VENDOR[name][0][0] === "W");
  const { data, text } = await desk.ok("get_capabilities");
  assert.deepEqual(data.disabled_tools.toSorted(), writers.toSorted());
  assert.deepEqual(data.tools.map((tool) => tool.name), (await desk.client.listTools()).tools.map((tool) => tool.name));
  assert.match(text, /Switched off: .*send_reply_to_client/);
  for (const name of writers) await assert.rejects(desk.call(name, { confirm: true }), { code: -32602 });
});

Deno.test("get_capabilities succeeds while Teletype is down, and says that it is", async () => {
  await using desk = await openDesk({ fetch: () => Promise.reject(new TypeError("refused")) });
  const { data } = await desk.ok("get_capabilities");
  assert.deepEqual([data.project, data.notes.length], [undefined, 1]);
});
