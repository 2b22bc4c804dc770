// deno task compile [TARGET...]: the bundle as binaries, in dist/release.
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync } from "node:fs";
import { basename, join } from "node:path";
import { writeChecksums } from "./checksums.ts";
import { BINARY_FLAGS, binaryName, BUNDLE, RELEASE_FOLDER, targetsNamed } from "./targets.ts";

const targets = targetsNamed(Deno.args);
mkdirSync(RELEASE_FOLDER, { recursive: true });
for (const target of targets) {
  const output = ["--target", target.triple, "--output", join(RELEASE_FOLDER, binaryName(target))];
  // Without --no-config, every package of the lock file would be embedded beside the bundle.
  const args = ["compile", "--no-config", "--no-check", ...BINARY_FLAGS, ...output, BUNDLE];
  execFileSync(Deno.execPath(), args, { stdio: "inherit" });
}
copyFileSync(BUNDLE, join(RELEASE_FOLDER, basename(BUNDLE)));
writeChecksums(RELEASE_FOLDER);
