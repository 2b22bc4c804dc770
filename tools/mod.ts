import type { Tool } from "../lib/mcp/define_tool.ts";
import { configureProjectWebhook } from "./admin/configure_project_webhook.ts";
import { getProjectStatus } from "./admin/get_project_status.ts";
import { getSupportReport } from "./admin/get_support_report.ts";
import { listWorkspaceMetadata } from "./admin/list_workspace_metadata.ts";
import { manageOperatorGroup } from "./admin/manage_operator_group.ts";
import { findConversationsTool } from "./conversations/find_conversations.ts";
import { findMessages } from "./conversations/find_messages.ts";
import { listClients } from "./conversations/list_clients.ts";
import { lookupClientProfile } from "./conversations/lookup_client_profile.ts";
import { readClientHistory } from "./conversations/read_client_history.ts";
import { readConversationThread } from "./conversations/read_conversation_thread.ts";
import { resolveConversation } from "./conversations/resolve_conversation.ts";
import { triageInbox } from "./conversations/triage_inbox.ts";
import { viewAttachment } from "./conversations/view_attachment.ts";
import { annotateClientRecord } from "./messaging/annotate_client_record.ts";
import { createDialogByPhone } from "./messaging/create_dialog_by_phone.ts";
import { manageSentMessage } from "./messaging/manage_sent_message.ts";
import { sendReplyToClient } from "./messaging/send_reply_to_client.ts";
import { sendWhatsappTemplate } from "./messaging/send_whatsapp_template.ts";
import { getCapabilities } from "./meta/get_capabilities.ts";
import { tools as playbooks } from "./playbooks/mod.ts";
import { tools as telegram } from "./telegram/mod.ts";

/** Every tool, in listing order. */
export const TOOLS: readonly Tool[] = [
  findConversationsTool,
  listClients,
  lookupClientProfile,
  readConversationThread,
  readClientHistory,
  findMessages,
  triageInbox,
  viewAttachment(),
  sendReplyToClient,
  createDialogByPhone,
  annotateClientRecord,
  manageSentMessage,
  sendWhatsappTemplate,
  resolveConversation,
  listWorkspaceMetadata,
  getProjectStatus,
  getSupportReport,
  manageOperatorGroup,
  configureProjectWebhook,
  getCapabilities,
  ...playbooks,
  ...telegram,
];
