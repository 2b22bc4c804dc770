import type { Access } from "../config/access.ts";
import type { InboxContext } from "../inbox/context.ts";
import type { Proposal } from "../inbox/write_plan.ts";
import type { Runtime } from "../runtime.ts";
import type { Observer } from "../telemetry/observer.ts";
import type { ClientRequest } from "./approval/input_required.ts";
import type { Tool } from "./define_tool.ts";

/** Who is calling, and on what terms. Over HTTP there is one for each request. */
export interface Connection {
  transport: "stdio" | "http";
  /** Absent only when Telegram is served alone. */
  token: string | undefined;
  access: Access;
  observer: Observer;
  /** Gives up the connection's request slots while `work` waits for a person. */
  whileWaiting?<T>(work: () => Promise<T>): Promise<T>;
}

export interface ToolContext extends InboxContext {
  runtime: Runtime;
  connection: Connection;
  /** Absent when no MCP client made the call. */
  client: ClientRequest | undefined;
  /** Every tool that this process has, and those of them that this connection sees. */
  tools: { all: readonly Tool[]; visible: readonly Tool[] };
  /** Whether this caller may reach the Telegram chat: over HTTP, only the configured project may. */
  ownsTelegram: boolean;
  /** Stops the call's deadline, and frees its slots, while `work` waits for a person. */
  waitForPerson<T>(work: () => Promise<T>): Promise<T>;
  /** For a change made by a tool that is no write tool. Throws unless approval is off or a person says yes. */
  authorise(proposal: Proposal): Promise<void>;
}

export interface ApprovalRequest {
  tool: string;
  /** The same for the same project, tool and plan. */
  key: string;
  /** The whole plan, in the server's language. */
  text: string;
}

/** Resolves on a person's yes, and throws an `ExplainedError` on anything else. */
export type Approver = (request: ApprovalRequest, context: ToolContext) => Promise<void>;
