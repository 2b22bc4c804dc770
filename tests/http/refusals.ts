import assert from "node:assert/strict";
import { Refusal } from "../../lib/http/refusal.ts";

/** What a client would be told if `action` refuses: `{ status, error, message }`. Nothing if it does not. */
export async function refusalOf(action) {
  try {
    await action();
  } catch (error) {
    assert.ok(error instanceof Refusal, error);
    const response = error.toResponse("en");
    return { status: response.status, ...await response.json() };
  }
}
