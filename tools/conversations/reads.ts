import type { Tool } from "../../lib/mcp/define_tool.ts";
import { findConversationsTool } from "./find_conversations.ts";
import { listClients } from "./list_clients.ts";
import { lookupClientProfile } from "./lookup_client_profile.ts";
import { readClientHistory } from "./read_client_history.ts";
import { readConversationThread } from "./read_conversation_thread.ts";

export const tools: Tool[] = [
  findConversationsTool,
  listClients,
  lookupClientProfile,
  readConversationThread,
  readClientHistory,
];
