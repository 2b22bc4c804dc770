import assert from "node:assert/strict";
import { createFakeTeletype } from "../../../evals/fake/mod.ts";
import { dialogsOf, named, seedProject } from "../../../evals/projects/mod.ts";
import { TEST_NOW, testClock } from "../../support/clock.ts";

export const BASE = "https://api.teletype.test/public/api/v1";

/** A fake on the demo project and a bare client for it. `get` and `post` give `data`, and fail on an error. */
export function openApi({ project = seedProject("demo", { now: TEST_NOW }), clock = testClock(), ...options } = {}) {
  const fake = createFakeTeletype({ project, clock, ...options });
  const request = (path, init = {}) =>
    fake.fetch(new Request(BASE + path, { ...init, headers: { "X-Auth-Token": project.token, ...init.headers } }));
  async function envelope(method, path, params) {
    const form = params && new URLSearchParams(params);
    const sent = method === "GET" ? request(form ? `${path}?${form}` : path) : request(path, { method, body: form });
    return await (await sent).json();
  }
  const dataOf = (method) => async (path, params) => {
    const { success, data, errors } = await envelope(method, path, params);
    assert.ok(success, `${path}: ${JSON.stringify(errors)}`);
    return data;
  };
  const get = dataOf("GET");
  return {
    fake,
    project,
    clock,
    request,
    get,
    post: dataOf("POST"),
    errorOf: async (method, path, params) => (await envelope(method, path, params)).errors[0]?.code,
    client: (name) => named(project.clients, name),
    dialog: (name) => dialogsOf(project, named(project.clients, name))[0],
    async all(path, params = {}) {
      const rows = [];
      for (let page = 1, pages = 1; page <= pages; page++) {
        const { items, totalPages } = await get(path, { pageSize: 100, ...params, page });
        rows.push(...items);
        pages = totalPages;
      }
      return rows;
    },
  };
}

export const ids = (rows) => rows.map((row) => row.id);
