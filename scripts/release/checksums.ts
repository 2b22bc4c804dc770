import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { sha256 } from "../../lib/text/digest.ts";

const LIST = "SHA256SUMS";

export function checksumOf(path: string): string {
  return sha256(readFileSync(path));
}

/** Lists every file of the folder, as `sha256sum --check` reads it. */
export function writeChecksums(folder: string): void {
  const names = readdirSync(folder).filter((name) => name !== LIST).sort();
  writeFileSync(join(folder, LIST), names.map((name) => `${checksumOf(join(folder, name))}  ${name}\n`).join(""));
}
