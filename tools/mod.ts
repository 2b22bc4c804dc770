import type { Tool } from "../lib/mcp/define_tool.ts";
import { tools as adminReads } from "./admin/reads.ts";
import { tools as reports } from "./admin/reports.ts";
import { tools as adminWrites } from "./admin/writes.ts";
import { tools as queue } from "./conversations/queue.ts";
import { tools as reads } from "./conversations/reads.ts";
import { tools as search } from "./conversations/search.ts";
import { tools as writes } from "./conversations/writes.ts";
import { tools as messaging } from "./messaging/mod.ts";
import { getCapabilities } from "./meta/get_capabilities.ts";
import { tools as playbooks } from "./playbooks/mod.ts";
import { tools as telegram } from "./telegram/mod.ts";

/** Every tool, in listing order. */
export const TOOLS: readonly Tool[] = [
  ...reads,
  ...search,
  ...queue,
  ...messaging,
  ...writes,
  ...adminReads,
  ...reports,
  ...adminWrites,
  getCapabilities,
  ...playbooks,
  ...telegram,
];
