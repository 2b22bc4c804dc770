/** The 17 tools of the vendor's server. */
export const VENDOR_TOOLS: string[] =
  `find_conversations list_clients find_messages lookup_client_profile read_conversation_thread
  read_client_history send_reply_to_client create_dialog_by_phone annotate_client_record resolve_conversation
  list_workspace_metadata get_project_status manage_sent_message send_whatsapp_template manage_operator_group
  configure_project_webhook get_capabilities`.split(/\s+/);
