// Apart from the memory itself, which a tool's definition must not load.
export const MEMORY_TYPES = ["workflow", "verification", "feature", "project"] as const;
