import type { Tool } from "../../lib/mcp/define_tool.ts";
import { getProjectStatus } from "./get_project_status.ts";
import { listWorkspaceMetadata } from "./list_workspace_metadata.ts";

export const tools: Tool[] = [listWorkspaceMetadata, getProjectStatus];
