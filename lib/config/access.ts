export const TOOLSETS = ["conversations", "messaging", "admin", "playbooks", "telegram", "meta"] as const;
export type Toolset = typeof TOOLSETS[number];

/** What a connection may see and do. The process's own is the widest; a connection can only narrow it. */
export interface Access {
  readOnly: boolean;
  /** `meta` is on whether or not it is listed. */
  toolsets: readonly Toolset[];
  /** No output schemas and no structured results. */
  textOnly: boolean;
}
