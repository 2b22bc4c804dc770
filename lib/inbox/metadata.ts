// The project's reference lists as result rows.
import * as z from "zod";
import type { TeletypeApi } from "../teletype/mod.ts";
import { fold } from "../text/fold.ts";
import { preview } from "./dialog_row.ts";
import { checkChannelType, findGroup } from "./lookup.ts";
import type { Parts } from "./parts.ts";

const named = { id: z.string(), name: z.string() };
const text = z.string().optional();
const count = z.number().optional();

export const listsSchema = z.object({
  channels: z.array(z.object({ ...named, type: text, active: z.boolean() })),
  tags: z.array(z.object({ ...named, color: text })),
  categories: z.array(z.object(named)),
  templates: z.array(z.object({
    id: text,
    name: z.string(),
    directory: z.string().nullable(),
    for_channel: text,
    type: text,
    preview: z.string(),
    text,
  })),
  template_directories: z.array(z.object({ ...named, description: text, project_id: text })),
  operators: z.array(z.object({ ...named, email: text, status_code: count, status: z.string() })),
  groups: z.array(z.object({ ...named, description: text, operators_count: count, channels_count: count })),
});

export const groupSchema = z.object({
  ...named,
  description: text,
  color: text,
  operator_ids: z.array(z.string()),
  supervisor_ids: z.array(z.string()),
  members: z.array(z.object({ name: z.string(), is_supervisor: z.boolean() })),
  channels: z.array(z.object({ channelId: z.string(), name: text, canViewOtherDialogs: z.boolean().optional() })),
});

export type Lists = z.infer<typeof listsSchema>;
export type ListName = keyof Lists;

export interface ListOptions {
  channelType?: string;
  onlyActive?: boolean;
  wholeTemplates?: boolean;
}

export const READ_LIST: { [Name in ListName]: (api: TeletypeApi, options: ListOptions) => Promise<Lists[Name]> } = {
  async channels(api, { channelType, onlyActive }): Promise<Lists["channels"]> {
    if (channelType) await checkChannelType(api, fold(channelType));
    return (await api.channels()).filter(({ type, active }) =>
      (!channelType || type === fold(channelType)) && (active || !onlyActive)
    );
  },
  tags: (api) => api.tags(),
  categories: (api) => api.categories(),
  templates: async (api, { wholeTemplates }) =>
    (await api.templates()).map(({ id, name, directory = null, forChannel, type, text }) => ({
      id,
      name,
      directory,
      for_channel: forChannel,
      type,
      preview: preview(text, 80),
      text: wholeTemplates ? text : undefined,
    })),
  template_directories: async (api) =>
    (await api.templateDirectories()).map((directory) => ({ ...directory, project_id: directory.projectId })),
  operators: async (api) =>
    (await api.operators()).map((operator) => ({ ...operator, status_code: operator.statusCode })),
  groups: async (api) =>
    (await api.groups()).map((group) => (
      { ...group, operators_count: group.operatorIds?.length, channels_count: group.channels?.length }
    )),
};

/** A group with its members and channels by name, or by id where the names cannot be had. */
export async function readGroup(api: TeletypeApi, input: string, parts: Parts): Promise<z.infer<typeof groupSchema>> {
  const [group, operators, channels] = await Promise.all([
    findGroup(api, input).then(({ id }) => api.getGroup(id)),
    parts.read("operators", api.operators()),
    parts.read("channels", api.channels()),
  ]);
  const { operatorIds = [], supervisorIds = [] } = group;
  return {
    ...group,
    operator_ids: operatorIds,
    supervisor_ids: supervisorIds,
    members: [...new Set([...operatorIds, ...supervisorIds])].map((id) => ({
      name: operators?.find((operator) => operator.id === id)?.name ?? id,
      is_supervisor: supervisorIds.includes(id),
    })),
    channels: (group.channels ?? []).map((link) => (
      { ...link, name: channels?.find(({ id }) => id === link.channelId)?.name }
    )),
  };
}
