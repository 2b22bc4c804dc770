import { join } from "node:path";
import { VERSION } from "../../lib/version.ts";
import { PRODUCT, TOKEN_FIELD } from "../product.ts";
import { checksumOf } from "./checksums.ts";
import { mcpbName, TARGETS } from "./targets.ts";

/** The MCP Registry's entry for the extensions in `folder`, once released from the GitHub repository `owner/name`. */
export function registryEntry(repository: string, folder: string): object {
  if (!/^[\w-]+\/[\w.-]+$/.test(repository)) {
    throw new RangeError(`Name the GitHub repository as OWNER/NAME, not "${repository}".`);
  }
  const url = `https://github.com/${repository}`;
  const { variable: name, description } = TOKEN_FIELD;
  return {
    $schema: "https://static.modelcontextprotocol.io/schemas/2025-12-11/server.schema.json",
    name: `io.github.${repository}`,
    title: PRODUCT.title,
    description: PRODUCT.description,
    version: VERSION,
    repository: { url, source: "github" },
    packages: TARGETS.map(mcpbName).map((file) => ({
      registryType: "mcpb",
      identifier: `${url}/releases/download/v${VERSION}/${file}`,
      fileSha256: checksumOf(join(folder, file)),
      transport: { type: "stdio" },
      environmentVariables: [{ name, description, isRequired: true, isSecret: true }],
    })),
  };
}
