import manifest from "../deno.json" with { type: "json" };

export const VERSION: string = manifest.version;

/** The name in handshakes, logs and health checks. It is the vendor's, which clients and monitors may match on. */
export const SERVICE_NAME = "teletype-mcp-server";
