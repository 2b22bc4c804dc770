// deno task bundle:mcpb [TARGET...]: the compiled binaries as extensions for Claude Desktop, in dist/release.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { writeChecksums } from "./checksums.ts";
import { packMcpb } from "./mcpb.ts";
import { binaryName, mcpbName, RELEASE_FOLDER, targetsNamed } from "./targets.ts";

for (const target of targetsNamed(Deno.args)) {
  const [binary, output] = [binaryName(target), mcpbName(target)].map((name) => join(RELEASE_FOLDER, name));
  if (!existsSync(binary)) throw new Error(`There is no ${binary}. Run \`deno task compile ${target.name}\` first.`);
  await packMcpb(target, binary, output);
  console.log(output);
}
writeChecksums(RELEASE_FOLDER);
