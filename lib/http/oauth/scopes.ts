import * as z from "zod";

export const SCOPE = z.enum(["read", "write", "offline_access"]);
export type Scope = z.infer<typeof SCOPE>;

export function scopesOffered(readOnly: boolean): Scope[] {
  return SCOPE.options.filter((scope) => !(readOnly && scope === "write"));
}

/** The known scopes among `names`, in their usual order. Every connection has `read`. */
export function scopesAmong(names: readonly string[]): Scope[] {
  return SCOPE.options.filter((scope) => scope === "read" || names.includes(scope));
}
