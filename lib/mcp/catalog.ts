// Prompts, resources and completions. Each is offered only to a connection that has the tools behind it.
import {
  type CompleteRequestParams,
  type CompleteResult,
  type GetPromptResult,
  ProtocolError,
  ProtocolErrorCode,
  type ReadResourceResult,
  ResourceNotFoundError,
  type Server,
} from "@modelcontextprotocol/server";
import { countdown } from "../clock.ts";
import { type Say, sayIn } from "../i18n/prose.ts";
import { fold } from "../text/fold.ts";
import { suggest } from "../text/nearest.ts";
import { quote, shorten } from "../text/quote.ts";
import type { Connection } from "./context.ts";
import { callTool, type Pipeline } from "./pipeline.ts";
import { argumentLines, stepsOf } from "./prompt_text.ts";
import { type Prompt, PROMPTS } from "./prompts.ts";
import { argumentsIn, isTemplate, type Resource, RESOURCES } from "./resources.ts";
import { textOf } from "./result.ts";

const MAX_COMPLETIONS = 20;
const MIME_TYPE = "application/json";

class Catalog {
  readonly #pipeline: Pipeline;
  readonly #connection: Connection;
  readonly say: Say;

  constructor(pipeline: Pipeline, connection: Connection) {
    this.#pipeline = pipeline;
    this.#connection = connection;
    this.say = sayIn(pipeline.runtime.config.locale);
  }

  #has = (tool: string): boolean => this.#pipeline.registry.find(tool, this.#connection) !== undefined;

  prompts(): Prompt[] {
    return PROMPTS.filter((prompt) => prompt.needs.every(this.#has));
  }

  resources(): Resource[] {
    return RESOURCES.filter((resource) => this.#has(resource.tool));
  }

  getPrompt(name: string, given: Record<string, string> = {}): GetPromptResult {
    const { say } = this;
    const prompt = this.prompts().find((offered) => offered.name === name);
    if (!prompt) {
      const shown = quote(shorten(name, 80));
      const nearest = say(suggest(name, this.prompts().map((offered) => offered.name)));
      const problem = say({ en: `There is no prompt ${shown} here.`, ru: `Здесь нет промпта ${shown}.` });
      throw new ProtocolError(ProtocolErrorCode.InvalidParams, `${problem} ${nearest}`);
    }
    const text = [stepsOf(prompt, this.#has, say), ...argumentLines(prompt, given, say)].join("\n");
    return { description: say(prompt.description), messages: [{ role: "user", content: { type: "text", text } }] };
  }

  async readResource(uri: string, signal: AbortSignal): Promise<ReadResourceResult> {
    const connection = { ...this.#connection, access: { ...this.#connection.access, textOnly: false } };
    for (const resource of RESOURCES) {
      const args = argumentsIn(uri, resource);
      const tool = args && this.#pipeline.registry.find(resource.tool, connection);
      if (!tool) continue;
      const result = await callTool(this.#pipeline, tool, args, { connection, signal });
      if (result.isError) throw new ProtocolError(ProtocolErrorCode.InternalError, textOf(result));
      return { contents: [{ uri, mimeType: MIME_TYPE, text: JSON.stringify(result.structuredContent, null, 1) }] };
    }
    throw new ResourceNotFoundError(shorten(uri, 200));
  }

  async complete({ ref, argument }: CompleteRequestParams, signal: AbortSignal): Promise<CompleteResult> {
    const values = ref.type === "ref/resource"
      ? this.resources().map(({ uri }) => uri).filter((uri) => uri.startsWith(argument.value))
      : await this.#suggestions(ref.name, argument.name, fold(argument.value), signal);
    const total = values.length;
    return { completion: { values: values.slice(0, MAX_COMPLETIONS), total, hasMore: total > MAX_COMPLETIONS } };
  }

  async #suggestions(promptName: string, name: string, typed: string, signal: AbortSignal): Promise<string[]> {
    const prompt = this.prompts().find((offered) => offered.name === promptName);
    const suggestions = prompt?.arguments.find((known) => known.name === name)?.suggestions ?? [];
    if (suggestions !== "channels") {
      const matches = (text: string): boolean => /^\d/.test(text) ? text.startsWith(typed) : fold(text).includes(typed);
      return suggestions.map(this.say).filter(matches);
    }
    const { teletype, config } = this.#pipeline.runtime;
    const { token = "", observer } = this.#connection;
    const api = teletype.forCall(token, { signal, observer, timeLeft: countdown(config.requestTimeoutMs) });
    // Someone who is typing is better served by no suggestions than by an error.
    const channels = await api.channels().catch(() => []);
    const named = channels.filter((channel) => fold(channel.name ?? "").includes(typed));
    // Two or three letters stand somewhere in most ids, so ids count only when no name matches.
    return (named.length > 0 ? named : channels.filter(({ id }) => fold(id).includes(typed))).map(({ id }) => id);
  }
}

export function serveCatalog(server: Server, pipeline: Pipeline, connection: Connection): void {
  const catalog = new Catalog(pipeline, connection);
  const { say } = catalog;
  const described = ({ name, description }: Resource): { name: string; description: string; mimeType: string } => ({
    name,
    description: say(description),
    mimeType: MIME_TYPE,
  });
  server.setRequestHandler("prompts/list", () => ({
    prompts: catalog.prompts().map((prompt) => ({
      name: prompt.name,
      title: say(prompt.title),
      description: say(prompt.description),
      arguments: prompt.arguments.map(({ name, description, required = false }) => ({
        name,
        description: say(description),
        required,
      })),
    })),
  }));
  server.setRequestHandler("prompts/get", ({ params }) => catalog.getPrompt(params.name, params.arguments));
  server.setRequestHandler("resources/list", () => ({
    resources: catalog.resources().filter((one) => !isTemplate(one)).map((one) => ({
      uri: one.uri,
      ...described(one),
    })),
  }));
  server.setRequestHandler("resources/templates/list", () => ({
    resourceTemplates: catalog.resources().filter(isTemplate).map((one) => ({
      uriTemplate: one.uri,
      ...described(one),
    })),
  }));
  server.setRequestHandler(
    "resources/read",
    ({ params }, { mcpReq }) => catalog.readResource(params.uri, mcpReq.signal),
  );
  server.setRequestHandler("completion/complete", ({ params }, { mcpReq }) => catalog.complete(params, mcpReq.signal));
}
