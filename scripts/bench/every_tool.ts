// One ordinary call of each tool that works on Teletype, in an order in which each finds what it needs.
import { channelOfType, dialogsOf, type FakeProject, LANDMARKS, named } from "../../evals/projects/mod.ts";

type Fields = Record<string, unknown>;

/** `turn` differs in each call, so that no write is a repeat. `from` reads a field of an earlier tool's result. */
export type Arguments = (turn: number, from: (tool: string, field: string) => unknown) => Fields;

export function everyTool(project: FakeProject): Record<string, Arguments> {
  const dialogOf = (name: string): FakeProject["dialogs"][number] =>
    dialogsOf(project, named(project.clients, name))[0];
  const [anna, whatsapp, withFiles] = [LANDMARKS.anna, LANDMARKS.yo, LANDMARKS.attachments].map(dialogOf);
  const picture = withFiles.messages.find(({ attachments }) => attachments.length > 0)!;
  const answered = project.dialogs.filter(({ open, unanswered }) => open && !unanswered);
  const [client, confirm, goal] = [LANDMARKS.anna, true, "Clear the inbox"];
  const saved: Arguments = (_, from) => ({ playbookId: from("create_saved_playbook", "playbookId") });
  return {
    get_capabilities: () => ({}),
    list_workspace_metadata: () => ({}),
    get_project_status: () => ({}),
    find_conversations: () => ({ status: "unanswered" }),
    list_clients: () => ({}),
    lookup_client_profile: () => ({ client }),
    read_conversation_thread: () => ({ dialog_id: dialogOf(LANDMARKS.longThread).id }),
    read_client_history: () => ({ client }),
    view_attachment: () => ({ dialog_id: withFiles.id, message_id: picture.id }),
    find_messages: () => ({ query: "возврат" }),
    triage_inbox: () => ({}),
    get_support_report: () => ({}),
    send_reply_to_client: (turn) => ({ recipient_dialog_id: anna.id, text: `Your ticket is ${turn}.`, confirm }),
    manage_sent_message: (turn) => (
      { message_id: anna.messages.at(-1)!.id, dialog_id: anna.id, action: "update", text: `Ticket ${turn}.`, confirm }
    ),
    send_whatsapp_template: (turn) => ({
      channel_id: whatsapp.channelId,
      dialog_id: whatsapp.id,
      template_id: "order_ready",
      template_params: { text_variables: ["Семён", String(turn)] },
      confirm,
    }),
    create_dialog_by_phone: (turn) => (
      { phone: `+7999555000${turn}`, channel: channelOfType(project, "whatsapp_edna").id, confirm }
    ),
    annotate_client_record: (turn) => ({ client, note: `Call ${turn}`, confirm }),
    resolve_conversation: (turn) => ({ dialog_id: answered[turn].id, category: "Refund", close: true, confirm }),
    manage_operator_group: (turn) => (
      { action: turn % 2 ? "remove_member" : "add_member", group: "First line", operator: "Daniel Reed", confirm }
    ),
    configure_project_webhook: (turn) => ({ active_events: [turn % 2 ? "new message" : "new note"], confirm }),
    plan_task: () => ({ goal }),
    solve_task: () => ({ goal }),
    run_playbook: () => ({ skillId: "failed-deliveries" }),
    run_workflow: () => ({ workflowId: "stale-dialogs" }),
    verify_task: (_, from) => ({ baseline: from("solve_task", "runId") }),
    get_run: (_, from) => ({ runId: from("solve_task", "runId") }),
    recall_context: () => ({ goal }),
    create_saved_playbook: (turn) => ({ name: `Health ${turn}`, definition: { execution: { id: "project-health" } } }),
    list_saved_playbooks: () => ({}),
    get_saved_playbook: saved,
    update_saved_playbook: (turn, from) => ({ ...saved(turn, from), description: `Turn ${turn}` }),
    run_saved_playbook: saved,
    get_saved_playbook_run: (_, from) => ({ playbookRunId: from("run_saved_playbook", "playbookRunId") }),
  };
}
