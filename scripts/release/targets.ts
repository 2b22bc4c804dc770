import { fileURLToPath } from "node:url";
import { DENO_FLAGS } from "../../lib/cli/launch.ts";
import { PRODUCT } from "../product.ts";

export interface Target {
  name: string;
  /** As `deno compile` names it. */
  triple: string;
  /** As Claude Desktop names it. */
  platform: "linux" | "darwin" | "win32";
}

export const TARGETS: readonly Target[] = [
  { name: "linux-x64", triple: "x86_64-unknown-linux-gnu", platform: "linux" },
  { name: "linux-arm64", triple: "aarch64-unknown-linux-gnu", platform: "linux" },
  { name: "macos-x64", triple: "x86_64-apple-darwin", platform: "darwin" },
  { name: "macos-arm64", triple: "aarch64-apple-darwin", platform: "darwin" },
  { name: "windows-x64", triple: "x86_64-pc-windows-msvc", platform: "win32" },
];

/**
 * Left to guess, V8 takes a request's objects for long-lived ones, and a busy server spends a fifth of its time
 * collecting them. Deno refuses a V8 flag that it does not know, so this one goes only where its version is fixed.
 */
export const BINARY_FLAGS: readonly string[] = [...DENO_FLAGS, "--v8-flags=--no-allocation-site-pretenuring"];

export const BUNDLE: string = fileURLToPath(new URL("../../dist/teletype-mcp.js", import.meta.url));
export const RELEASE_FOLDER: string = fileURLToPath(new URL("../../dist/release", import.meta.url));

export function binaryName({ name, platform }: Target): string {
  return `${PRODUCT.command}-${name}${platform === "win32" ? ".exe" : ""}`;
}

export function mcpbName({ name }: Target): string {
  return `${PRODUCT.command}-${name}.mcpb`;
}

/** All of them when none is named. */
export function targetsNamed(names: string[]): readonly Target[] {
  if (names.length === 0) return TARGETS;
  return names.map((name) => {
    const target = TARGETS.find((known) => known.name === name);
    if (target) return target;
    throw new RangeError(`There is no target "${name}". Choose from ${TARGETS.map(({ name }) => name).join(", ")}.`);
  });
}
