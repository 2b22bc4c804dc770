import type { InputRequiredResult, Server, ServerContext } from "@modelcontextprotocol/server";

/** The MCP request behind a call, through which its client can be asked. */
export interface ClientRequest {
  server: Server;
  request: ServerContext["mcpReq"];
}

/** Ends a call of the 2026 protocol with a question. The client puts it to its user and calls again with the answer. */
export class InputRequired extends Error {
  override name = "InputRequired";
  readonly result: InputRequiredResult;

  constructor(result: InputRequiredResult) {
    super("The client must ask its user first.");
    this.result = result;
  }
}
