import type { Tool as PublishedTool } from "@modelcontextprotocol/server";
import type { Config } from "../config/mod.ts";
import type { Prose } from "../i18n/prose.ts";
import { hashToken } from "../teletype/mod.ts";
import { suggest } from "../text/nearest.ts";
import { quote, shorten } from "../text/quote.ts";
import type { Connection } from "./context.ts";
import type { Tool } from "./define_tool.ts";
import { publish } from "./schema.ts";

export function noSuchTool(name: string, offered: readonly Tool[]): Prose {
  const shown = quote(shorten(name, 80));
  const nearest = suggest(name, offered.map((tool) => tool.name));
  return { en: `There is no tool ${shown}. ${nearest.en}`, ru: `Нет инструмента ${shown}. ${nearest.ru}` };
}

/** The process's tools, and the one rule for which of them a connection gets. */
export class Registry {
  readonly all: readonly Tool[];
  readonly #config: Config;
  readonly #byName: Map<string, Tool>;
  readonly #published = new Map<string, PublishedTool>();

  constructor(tools: readonly Tool[], config: Config) {
    this.all = tools.filter((tool) => tool.enabled?.(config) ?? true);
    this.#config = config;
    this.#byName = new Map(this.all.map((tool) => [tool.name, tool]));
  }

  ownsTelegram({ transport, token }: Connection): boolean {
    const { telegram, token: owner } = this.#config;
    if (!telegram) return false;
    // Hashes are compared so that the time taken tells nothing about the token.
    return transport === "stdio" || owner !== undefined && token !== undefined && hashToken(token) === hashToken(owner);
  }

  #allows(tool: Tool, connection: Connection): boolean {
    const { access, token } = connection;
    if (tool.toolset === "meta") return true;
    if (!access.toolsets.includes(tool.toolset)) return false;
    if (tool.toolset === "telegram") return this.ownsTelegram(connection);
    return token !== undefined && !(access.readOnly && tool.effect === "writes");
  }

  find(name: string, connection: Connection): Tool | undefined {
    const tool = this.#byName.get(name);
    return tool && this.#allows(tool, connection) ? tool : undefined;
  }

  /** Why `find` found nothing. */
  whyMissing(name: string, connection: Connection): Prose {
    if (!this.#byName.has(name)) return noSuchTool(name, this.visible(connection));
    return { en: `The tool ${quote(name)} is switched off here.`, ru: `Инструмент ${quote(name)} здесь отключён.` };
  }

  visible(connection: Connection): Tool[] {
    return this.all.filter((tool) => this.#allows(tool, connection));
  }

  /** The answer to `tools/list`. Each definition is built once. */
  published(connection: Connection): PublishedTool[] {
    const { textOnly } = connection.access;
    return this.visible(connection).map((tool) =>
      this.#published.getOrInsertComputed(
        `${tool.name} ${textOnly}`,
        () => publish(tool, this.#config.locale, textOnly),
      )
    );
  }
}
