import { existsSync, globSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const NODE_TOOLS = `${ROOT}scripts/check/node`;

/** Paths from the root, with forward slashes. */
export function filesMatching(patterns: readonly string[]): string[] {
  return patterns.flatMap((pattern) =>
    globSync(pattern, { cwd: ROOT }).map((path) => path.replaceAll("\\", "/")).sort()
  );
}

export function fail(message: string): never {
  console.error(message);
  Deno.exit(1);
}

/** Whether the command succeeded. It prints to our own output. */
export async function run([command, ...args]: string[], options: Deno.CommandOptions = {}): Promise<boolean> {
  return (await new Deno.Command(command, { args, cwd: ROOT, ...options }).spawn().status).success;
}

/** The command that starts a tool of node/package.json, which is installed on first use and when its lock changes. */
export async function nodeTool(script: string): Promise<string[]> {
  const [lock, installed] = [`${NODE_TOOLS}/package-lock.json`, `${NODE_TOOLS}/node_modules/installed-lock.json`];
  if (!existsSync(installed) || !readFileSync(installed).equals(readFileSync(lock))) {
    const install = ["npm", "ci", "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"];
    if (!await run(install, { cwd: NODE_TOOLS })) fail("Stryker and Knip could not be installed.");
    Deno.copyFileSync(lock, installed);
  }
  return ["node", `${NODE_TOOLS}/node_modules/${script}`];
}
