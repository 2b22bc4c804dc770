import type { Tool } from "../../lib/mcp/define_tool.ts";
import { getSupportReport } from "./get_support_report.ts";

export const tools: Tool[] = [getSupportReport];
