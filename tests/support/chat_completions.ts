// A local `/v1/chat/completions` that refuses whatever OpenAI's reference for that endpoint does not allow.
import * as z from "zod";

const name = z.string().regex(/^[a-zA-Z0-9_-]{1,64}$/);
const textPart = z.strictObject({ type: z.literal("text"), text: z.string() });
const imagePart = z.strictObject({
  type: z.literal("image_url"),
  image_url: z.strictObject({ url: z.string().regex(/^data:image\/(png|jpeg|gif|webp);base64,[\w+/]+=*$/) }),
});
const text = z.union([z.string(), z.array(textPart).min(1)]);
const toolCall = z.strictObject({
  id: z.string().min(1).max(40),
  type: z.literal("function"),
  function: z.strictObject({ name, arguments: z.string() }),
});
const message = z.discriminatedUnion("role", [
  z.strictObject({ role: z.literal("system"), content: text }),
  z.strictObject({
    role: z.literal("user"),
    content: z.union([z.string(), z.array(z.union([textPart, imagePart])).min(1)]),
  }),
  z.strictObject({
    role: z.literal("assistant"),
    content: text.nullish(),
    tool_calls: z.array(toolCall).min(1).optional(),
  })
    .refine(({ content, tool_calls }) => content != null || tool_calls, "content or tool_calls is required"),
  z.strictObject({ role: z.literal("tool"), tool_call_id: z.string(), content: text }),
]);

function everyCallIsAnswered(messages) {
  let open = [];
  for (const { role, tool_call_id, tool_calls = [] } of messages) {
    if (role === "tool" ? !open.includes(tool_call_id) : open.length > 0) return false;
    open = role === "tool" ? open.filter((id) => id !== tool_call_id) : tool_calls.map(({ id }) => id);
  }
  return open.length === 0;
}

const requestSchema = z.strictObject({
  model: z.string().min(1),
  temperature: z.number().min(0).max(2).optional(),
  messages: z.array(message).min(1).refine(everyCallIsAnswered, "each tool call needs one tool message right after it"),
  tools: z.array(z.strictObject({
    type: z.literal("function"),
    function: z.strictObject({
      name,
      description: z.string().max(1024).optional(),
      parameters: z.looseObject({ type: z.literal("object"), properties: z.record(z.string(), z.looseObject({})) }),
    }),
  })).min(1).max(128),
});

export const API_KEY = "sk-test-not-a-real-key";

export function refusal(status, message, headers = {}) {
  return Response.json({ error: { message, type: "invalid_request_error", param: null, code: null } }, {
    status,
    headers,
  });
}

/** An assistant's message that calls `[name, arguments]` pairs. Arguments given as a string are sent as they are. */
export function calling(...calls) {
  const tool_calls = calls.map(([name, args = {}]) => ({
    id: `call_${crypto.randomUUID().slice(0, 8)}`,
    type: "function",
    function: { name, arguments: typeof args === "string" ? args : JSON.stringify(args) },
  }));
  return { content: null, tool_calls };
}

/** `model(request, count)` gives an answer's text, an assistant's message or a whole `Response`. */
export function serveChatCompletions(model, { usage = { prompt_tokens: 1000, completion_tokens: 50 } } = {}) {
  const [requests, violations] = [[], []];
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
    const { method, url, headers } = request;
    if (method !== "POST" || new URL(url).pathname !== "/v1/chat/completions") return refusal(404, "Unknown URL");
    const key = headers.get("Authorization");
    if (key !== `Bearer ${API_KEY}`) return refusal(401, `Incorrect API key provided: ${key}`);
    if (headers.get("Content-Type") !== "application/json") return refusal(415, "The body must be JSON");
    const { data, error } = requestSchema.safeParse(await request.json());
    if (error) {
      violations.push(z.prettifyError(error));
      return refusal(400, violations.at(-1));
    }
    const reply = await model(data, requests.push(data));
    if (reply instanceof Response) return reply;
    const message = { role: "assistant", refusal: null, ...typeof reply === "string" ? { content: reply } : reply };
    return Response.json({
      id: `chatcmpl-${requests.length}`,
      object: "chat.completion",
      model: data.model,
      choices: [{ index: 0, message, finish_reason: message.tool_calls ? "tool_calls" : "stop" }],
      ...usage && { usage },
    });
  });
  const env = {
    EVAL_MODEL_BASE_URL: `http://127.0.0.1:${server.addr.port}/v1`,
    EVAL_MODEL_NAME: "scripted",
    EVAL_MODEL_API_KEY: API_KEY,
  };
  return { env, requests, violations, [Symbol.asyncDispose]: () => server.shutdown() };
}
