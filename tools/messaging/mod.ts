import type { Tool } from "../../lib/mcp/define_tool.ts";
import { annotateClientRecord } from "./annotate_client_record.ts";
import { createDialogByPhone } from "./create_dialog_by_phone.ts";
import { manageSentMessage } from "./manage_sent_message.ts";
import { sendReplyToClient } from "./send_reply_to_client.ts";
import { sendWhatsappTemplate } from "./send_whatsapp_template.ts";

export const tools: Tool[] = [
  sendReplyToClient,
  createDialogByPhone,
  annotateClientRecord,
  manageSentMessage,
  sendWhatsappTemplate,
];
