import type { Tool } from "../../lib/mcp/define_tool.ts";
import { runPlaybook, runWorkflow, solveTask, verifyTask } from "./jobs.ts";
import { getRun, planTask, recallContext } from "./lookups.ts";
import { SAVED_PLAYBOOK_TOOLS } from "./saved.ts";

export const tools: Tool[] = [
  planTask,
  solveTask,
  runPlaybook,
  runWorkflow,
  verifyTask,
  getRun,
  recallContext,
  ...SAVED_PLAYBOOK_TOOLS,
];
