import type { Prose } from "../i18n/prose.ts";

/** A tool's structured result under a URI. It is offered only with that tool. */
export interface Resource {
  /** A template when it ends in `{name}`. */
  uri: string;
  name: string;
  description: Prose;
  tool: string;
  args(id: string): Record<string, unknown>;
}

export const RESOURCES: readonly Resource[] = [
  {
    uri: "teletype://workspace/metadata",
    name: "workspace-metadata",
    description: {
      en: "Channels, tags, categories, templates, operators and groups",
      ru: "Каналы, теги, категории, шаблоны, операторы и группы",
    },
    tool: "list_workspace_metadata",
    args: () => ({}),
  },
  {
    uri: "teletype://project/status",
    name: "project-status",
    description: { en: "Balance, team, channels and warnings", ru: "Баланс, команда, каналы и предупреждения" },
    tool: "get_project_status",
    args: () => ({}),
  },
  {
    uri: "teletype://dialogs/unanswered",
    name: "unanswered-dialogs",
    description: { en: "The latest 20 unanswered dialogs", ru: "Последние 20 неотвеченных диалогов" },
    tool: "find_conversations",
    args: () => ({ status: "unanswered", limit: 20 }),
  },
  {
    uri: "teletype://dialogs/{dialogId}",
    name: "dialog",
    description: { en: "A dialog's latest messages", ru: "Последние сообщения диалога" },
    tool: "read_conversation_thread",
    args: (id) => ({ dialog_id: id }),
  },
  {
    uri: "teletype://clients/{clientId}",
    name: "client",
    description: { en: "A client's profile, notes and dialogs", ru: "Профиль, заметки и диалоги клиента" },
    tool: "lookup_client_profile",
    args: (id) => ({ client: id }),
  },
];

export function isTemplate({ uri }: Resource): boolean {
  return uri.endsWith("}");
}

/** The arguments that `uri` stands for, if it is this resource's. */
export function argumentsIn(uri: string, resource: Resource): Record<string, unknown> | undefined {
  if (!isTemplate(resource)) return uri === resource.uri ? resource.args("") : undefined;
  const prefix = resource.uri.slice(0, resource.uri.indexOf("{"));
  const id = uri.startsWith(prefix) ? uri.slice(prefix.length) : "";
  if (!/^[^/]+$/.test(id)) return undefined;
  try {
    return resource.args(decodeURIComponent(id));
  } catch {
    return undefined;
  }
}
