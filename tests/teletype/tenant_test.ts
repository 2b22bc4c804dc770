import assert from "node:assert/strict";
import { hashToken, tenantKey } from "../../lib/teletype/tenant.ts";

Deno.test("no choice of token and key lands on another project's key, and no key holds its token", () => {
  const pairs = [["one", "a"], ["one", "b"], ["two", "a"], ["onea", ""], ["on", "ea"], ["One", "a"]];
  const keys = pairs.map(([token, key]) => tenantKey(hashToken(token), key));
  assert.equal(new Set(keys).size, pairs.length);
  for (const key of keys) assert.match(key, /^[0-9a-f]{64}(a|b|ea)?$/);
});
