// The extension for Claude Desktop: one binary, and the form that configures it.
import { packExtension } from "@anthropic-ai/mcpb";
import { chmodSync, copyFileSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { VERSION } from "../../lib/version.ts";
import { jsonText, PRODUCT, TOKEN_FIELD } from "../product.ts";
import type { Target } from "./targets.ts";

interface Field {
  variable: string;
  title: string;
  description: string;
  /** A field without one is required: left empty, it would reach the server as its own placeholder. */
  default?: string | boolean;
  sensitive?: boolean;
}

const FORM: Field[] = [
  { ...TOKEN_FIELD, sensitive: true },
  {
    variable: "TELETYPE_MCP_READ_ONLY",
    title: "Read-only",
    description: "Remove the tools that send or change anything",
    default: false,
  },
  {
    variable: "TELETYPE_MCP_LOCALE",
    title: "Language",
    description: "en for English, ru for Russian",
    default: "en",
  },
  {
    variable: "TELETYPE_MCP_KEEP_HISTORY",
    title: "Keep history",
    description: "Copy customers' messages to this computer, so that a search covers all of them",
    default: false,
  },
  {
    variable: "TELETYPE_MCP_WORKING_HOURS",
    title: "Working hours",
    description: "Waits count only these hours, such as: Mon-Fri 9:00-18:00, Sat 10-16. Empty: every hour counts",
    default: "",
  },
  {
    variable: "TELEGRAM_BOT_TOKEN",
    title: "Telegram bot token",
    description: "From @BotFather. With the chat id, it lets Claude ask you questions in Telegram",
    default: "",
    sensitive: true,
  },
  {
    variable: "TELEGRAM_CHAT_ID",
    title: "Telegram chat id",
    description: "The number of your private chat with the bot",
    default: "",
  },
];

function manifestFor({ platform }: Target, entryPoint: string): object {
  const { command, title, ...about } = PRODUCT;
  const env = FORM.map(({ variable }) => [variable, `\${user_config.${variable.toLowerCase()}}`]);
  const form = FORM.map(({ variable, ...field }) => [variable.toLowerCase(), {
    type: typeof field.default === "boolean" ? "boolean" : "string",
    ...field,
    required: field.default === undefined,
  }]);
  return {
    manifest_version: "0.3",
    name: command,
    display_name: title,
    version: VERSION,
    ...about,
    server: {
      type: "binary",
      entry_point: entryPoint,
      mcp_config: { command: `\${__dirname}/${entryPoint}`, args: ["--stdio"], env: Object.fromEntries(env) },
    },
    tools_generated: true,
    prompts_generated: true,
    compatibility: { platforms: [platform] },
    user_config: Object.fromEntries(form),
  };
}

/** @throws {Error} if the manifest breaks the format's rules. */
export async function packMcpb(target: Target, binary: string, outputPath: string): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), "mcpb-"));
  const entryPoint = `${PRODUCT.command}${target.platform === "win32" ? ".exe" : ""}`;
  try {
    copyFileSync(binary, join(folder, entryPoint));
    chmodSync(join(folder, entryPoint), 0o755);
    copyFileSync(new URL("../../LICENSE", import.meta.url), join(folder, "LICENSE"));
    writeFileSync(join(folder, "manifest.json"), jsonText(manifestFor(target, entryPoint)));
    if (!await packExtension({ extensionPath: folder, outputPath, silent: true })) {
      throw new Error(`Cannot pack ${outputPath}: see the messages above.`);
    }
  } finally {
    rmSync(folder, { recursive: true });
  }
}
