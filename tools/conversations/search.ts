import type { Tool } from "../../lib/mcp/define_tool.ts";
import { findMessages } from "./find_messages.ts";

export const tools: Tool[] = [findMessages];
