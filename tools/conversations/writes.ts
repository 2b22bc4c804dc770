import type { Tool } from "../../lib/mcp/define_tool.ts";

export const tools: Tool[] = [];
