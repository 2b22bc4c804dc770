import type { Tool } from "../../lib/mcp/define_tool.ts";
import { resolveConversation } from "./resolve_conversation.ts";

export const tools: Tool[] = [resolveConversation];
