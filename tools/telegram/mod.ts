import type { Tool } from "../../lib/mcp/define_tool.ts";
import { getLastFeedbackResponse } from "./get_last_feedback_response.ts";
import { telegramChat } from "./telegram_chat.ts";

export const tools: readonly Tool[] = [telegramChat, getLastFeedbackResponse];
