/** A test holds it equal to deno.json's, which `deno pack` leaves out of the tarball. */
export const VERSION = "0.1.0";

/** The name in handshakes, logs and health checks. It is the vendor's, which clients and monitors may match on. */
export const SERVICE_NAME = "teletype-mcp-server";
