// A server built the usual Node way, to measure against. It does no work: every call returns a canned result.
// Usage: node server.mjs stdio|http, beside a contract.json that holds { tools, result }.
import { readFileSync } from "node:fs";
import process from "node:process";
import { createMcpHandler, fromJsonSchema, McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { Ajv2020 } from "ajv/dist/2020.js";

const { tools, result } = JSON.parse(readFileSync(new URL("contract.json", import.meta.url), "utf8"));
const ajv = new Ajv2020({ strict: false });
const validators = new Map(tools.map((tool) => [tool.name, ajv.compile(tool.outputSchema)]));

function createServer() {
  const server = new McpServer({ name: "baseline", version: "1.0.0" });
  for (const { name, inputSchema, outputSchema, ...described } of tools) {
    const schemas = { inputSchema: fromJsonSchema(inputSchema), outputSchema: fromJsonSchema(outputSchema) };
    server.registerTool(name, { ...described, ...schemas }, () => {
      if (!validators.get(name)(result.structuredContent)) throw new Error("The canned result is not this tool's");
      return result;
    });
  }
  return server;
}

if (process.argv[2] === "stdio") {
  serveStdio(createServer);
} else {
  const { default: express } = await import("express");
  const { toNodeHandler } = await import("@modelcontextprotocol/node");
  const handle = toNodeHandler(createMcpHandler(createServer));
  const app = express().use(express.json()).post(
    "/mcp",
    (request, response) => handle(request, response, request.body),
  );
  const listener = app.listen(0, "127.0.0.1", () => console.error(`http://127.0.0.1:${listener.address().port}/mcp`));
}
