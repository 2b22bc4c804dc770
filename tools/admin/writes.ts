import type { Tool } from "../../lib/mcp/define_tool.ts";
import { configureProjectWebhook } from "./configure_project_webhook.ts";
import { manageOperatorGroup } from "./manage_operator_group.ts";

export const tools: Tool[] = [manageOperatorGroup, configureProjectWebhook];
