import { createHash } from "node:crypto";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const LIST = "SHA256SUMS";

export function checksumOf(path: string): string {
  return createHash("sha256").update(readFileSync(path)).digest("hex");
}

/** Lists every file of the folder, as `sha256sum --check` reads it. */
export function writeChecksums(folder: string): void {
  const names = readdirSync(folder).filter((name) => name !== LIST).sort();
  writeFileSync(join(folder, LIST), names.map((name) => `${checksumOf(join(folder, name))}  ${name}\n`).join(""));
}
