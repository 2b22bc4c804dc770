import type { Tool } from "../../lib/mcp/define_tool.ts";
import { triageInbox } from "./triage_inbox.ts";
import { viewAttachment } from "./view_attachment.ts";

export const tools: Tool[] = [triageInbox, viewAttachment()];
