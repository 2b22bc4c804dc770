// Writes dist/teletype-mcp.js: one minified file that needs nothing beside it. `deno bundle` takes no plugins, and
// without them every start pays for code that it never runs.
import { cpSync, mkdirSync } from "node:fs";
import { isBuiltin } from "node:module";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { build, type Plugin, stop } from "esbuild";

const ROOT = fileURLToPath(new URL("..", import.meta.url));
const BUNDLE = join(ROOT, "dist", "teletype-mcp.js");

// The program starts after the file's top level has returned. An Error made while that is on the stack has V8 parse
// the whole file again for line numbers, which costs a fifth of the start's time and memory.
const ENTRY = 'Promise.resolve().then(() => import("./main.ts"));';

/** A bundler lifts each import of a built-in to the top of the file. This loads it with the module that uses it. */
const builtinsOnDemand: Plugin = {
  name: "builtins-on-demand",
  setup(bundler): void {
    bundler.onResolve({ filter: /^[\w:/]+$/ }, ({ path }) => isBuiltin(path) ? { path, namespace: "builtin" } : null);
    bundler.onLoad({ filter: /./, namespace: "builtin" }, ({ path }) => ({
      contents: `module.exports = process.getBuiltinModule(${JSON.stringify(path)})`,
    }));
  },
};

/** The SDK's defaults for Node load Ajv. The server names its own validator, so it gets the SDK's other defaults. */
const withoutAjv: Plugin = {
  name: "without-ajv",
  setup(bundler): void {
    bundler.onResolve({ filter: /^@modelcontextprotocol\/server\/_shims$/ }, ({ resolveDir }) => ({
      path: join(resolveDir, "shimsBrowser.mjs"),
    }));
  },
};

/** esbuild finds packages only in a node_modules folder. */
async function installPackages(folder: string): Promise<string> {
  for (const file of ["deno.json", "deno.lock"]) cpSync(join(ROOT, file), join(folder, file));
  const args = ["install", "--quiet", "--node-modules-dir=auto"];
  const { success } = await new Deno.Command(Deno.execPath(), { args, cwd: folder }).spawn().status;
  if (!success) throw new Error("Cannot install the packages of deno.lock");
  return join(folder, "node_modules");
}

/** One character past ASCII doubles the memory that the source takes. esbuild leaves those of regular expressions. */
function toAscii(code: string): string {
  const escaped = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return code.replace(/\\\\|\\?([\x80-\uffff])/g, (backslash, unit) => unit ? escaped(unit) : backslash);
}

const folder = Deno.makeTempDirSync();
try {
  const { outputFiles: [{ text }] } = await build({
    stdin: { contents: ENTRY, resolveDir: ROOT },
    banner: { js: "#!/usr/bin/env -S deno run -A" },
    nodePaths: [await installPackages(folder)],
    bundle: true,
    minify: true,
    format: "esm",
    platform: "node",
    mainFields: ["module", "main"],
    // A tagged template's raw text could not be escaped.
    supported: { "template-literal": false },
    plugins: [builtinsOnDemand, withoutAjv],
    write: false,
  });
  mkdirSync(dirname(BUNDLE), { recursive: true });
  Deno.writeTextFileSync(BUNDLE, toAscii(text), { mode: 0o755 });
} finally {
  await stop();
  Deno.removeSync(folder, { recursive: true });
}
