import type { Approver } from "../mcp/context.ts";

/** The configured way to reach a person, loaded when first needed. */
export const approver: Approver = async (request, context) => {
  const approve = context.config.approval === "telegram"
    ? (await import("../mcp/approval/telegram.ts")).approveInTelegram
    : (await import("../mcp/approval/client.ts")).approveInClient;
  await approve(request, context);
};
