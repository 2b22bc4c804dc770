import { ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { openDesk } from "../../support/harness.ts";

export const YES = { action: "accept", content: { approve: true } };

/** A desk with approval in the client, whose user answers each form with `user.answer()`. */
export async function openFormDesk({ era = 2025, ...options } = {}) {
  const user = { forms: [], answer: () => YES };
  const desk = await openDesk({
    era,
    capabilities: { elicitation: {} },
    prepare: (client) =>
      client.setRequestHandler(era === 2025 ? ElicitRequestSchema : "elicitation/create", ({ params }) => {
        user.forms.push(params.message);
        return user.answer();
      }),
    ...options,
    env: { TELETYPE_MCP_APPROVAL: "client", ...options.env },
  });
  return { ...desk, user };
}
