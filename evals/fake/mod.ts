/**
 * A stateful fake of the Teletype Public API, as a `fetch` function.
 *
 * @example
 * ```ts
 * const project = seedProject("demo", { now: clock.now() });
 * const fake = createFakeTeletype({ project, clock, wire: "alternate", messageOrder: "grouped", lockStep: true });
 * const headers = { "X-Auth-Token": project.token };
 * await fake.fetch(new Request("https://api.teletype.app/public/api/v1/dialogs?status=open", { headers }));
 *
 * fake.requestsTo("/dialogs")[0].params; // { status: "open" }; an endpoint is its path without the id
 * fake.writes(); // [{ method, endpoint, id, params, status, changed, … }]
 * fake.roundTrips(); // 1, counted since resetRequests()
 *
 * fake.inject({ on: "/message/send", kind: "timeout", afterEffect: true }); // sent once, never answered
 * fake.inject({ on: "/dialogs", kind: "rate_limit", retryAfter: 1, skip: 1, times: 2 });
 * fake.injectRandomly({ seed: 7, rate: 0.2 });
 * const stop = fake.after("/dialogs", () => customerWrites(project, dialog, "Hello?")); // shifts rows between pages
 * fake.behaviour.sentStatus = "sending"; // see Behaviour for the other switches
 * ```
 * @module
 */
import { type FakeOptions, FakeTeletype } from "./server.ts";

export type { FakeOptions, FakeTeletype } from "./server.ts";
export { WIRE_FORMS } from "./wire.ts";

export function createFakeTeletype(options: FakeOptions): FakeTeletype {
  return new FakeTeletype(options);
}
