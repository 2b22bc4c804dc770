import assert from "node:assert/strict";
import { createHash } from "node:crypto";

export const KEY = "0f".repeat(32);
export const REDIRECT = "https://assistant.example/callback";
const VERIFIER = "v".repeat(43);
const CHALLENGE = createHash("sha256").update(VERIFIER).digest("base64url");

const form = (fields) => new URLSearchParams(Object.entries(fields).filter(([, value]) => value !== undefined));

export function oauthSettings(origin) {
  return { PUBLIC_BASE_URL: origin, OAUTH_ENABLED: "true", OAUTH_ENCRYPTION_KEY: KEY };
}

/** The status and the error code of a refusal. */
export async function refusal(answer) {
  const response = await answer;
  return [response.status, (await response.json()).error];
}

export async function json(answer, status = 200) {
  const response = await answer;
  const body = await response.json();
  assert.equal(response.status, status, JSON.stringify(body));
  return body;
}

/** A client and its user's browser, step by step. `send(path, init)` must not follow redirects. */
export function oauthFlow({ send, origin, projectToken }) {
  const post = (path, fields, headers) => send(path, { method: "POST", body: form(fields), headers });
  const identity = ({ client_id, client_secret }) => ({ client_id, client_secret });
  const flow = {
    send,
    post,
    tryRegister: (metadata) =>
      send("/register", {
        method: "POST",
        body: JSON.stringify({
          client_name: "Assistant",
          redirect_uris: [REDIRECT],
          token_endpoint_auth_method: "none",
          ...metadata,
        }),
      }),
    register: (metadata) => json(flow.tryRegister(metadata), 201),
    authorizePath: ({ client_id }, query) =>
      "/authorize?" + form({
        client_id,
        response_type: "code",
        redirect_uri: REDIRECT,
        code_challenge: CHALLENGE,
        code_challenge_method: "S256",
        scope: "read write offline_access",
        resource: `${origin}/mcp`,
        state: "xyz",
        ...query,
      }),
    authorize: (client, query, headers) => send(flow.authorizePath(client, query), { headers }),
    async open(client, query, headers) {
      const response = await flow.authorize(client, query, headers);
      const html = await response.text();
      assert.equal(response.status, 200, html);
      const cookie = response.headers.getSetCookie().map((line) => line.split(";")[0]).join("; ");
      return { html, cookie, headers: response.headers, requestId: /name="request_id" value="([^"]+)"/.exec(html)[1] };
    },
    answer: ({ requestId, cookie }, fields, headers) =>
      post("/oauth/consent", { request_id: requestId, action: "connect", api_token: projectToken, ...fields }, {
        origin,
        cookie,
        ...headers,
      }),
    async callback(page, fields) {
      const response = await flow.answer(page, fields);
      const body = await response.text();
      assert.equal(response.status, 303, body);
      return new URL(response.headers.get("location"));
    },
    code: async (client, query, fields = { allow_write: "yes" }) =>
      (await flow.callback(await flow.open(client, query), fields)).searchParams.get("code"),
    exchange: (client, code, fields, headers) =>
      post("/token", {
        ...identity(client),
        grant_type: "authorization_code",
        code,
        code_verifier: VERIFIER,
        redirect_uri: REDIRECT,
        resource: `${origin}/mcp`,
        ...fields,
      }, headers),
    refresh: (client, refresh_token, fields) =>
      post("/token", { ...identity(client), grant_type: "refresh_token", refresh_token, ...fields }),
    revoke: (client, token) => post("/revoke", { ...identity(client), token }),
    connect: async (client, query, fields) => json(flow.exchange(client, await flow.code(client, query, fields))),
    mcp: (headers, method = "tools/list", params = {}) =>
      send("/mcp", {
        method: "POST",
        headers: { "content-type": "application/json", "accept": "application/json", ...headers },
        body: JSON.stringify({ jsonrpc: "2.0", id: crypto.randomUUID(), method, params }),
      }),
    /** "write", "read", or the code with which the token is refused. */
    async accessOf(accessToken) {
      const params = { name: "get_capabilities", arguments: {} };
      const response = await flow.mcp({ authorization: `Bearer ${accessToken}` }, "tools/call", params);
      const { result, error } = await response.json();
      return error ?? (result.structuredContent.read_only ? "read" : "write");
    },
  };
  return flow;
}
