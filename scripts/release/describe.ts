// deno task release:describe OWNER/NAME: writes the MCP Registry's server.json into dist/release.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { jsonText } from "../product.ts";
import { writeChecksums } from "./checksums.ts";
import { registryEntry } from "./registry.ts";
import { RELEASE_FOLDER } from "./targets.ts";

writeFileSync(join(RELEASE_FOLDER, "server.json"), jsonText(registryEntry(Deno.args[0] ?? "", RELEASE_FOLDER)));
writeChecksums(RELEASE_FOLDER);
