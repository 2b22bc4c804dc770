import { fileURLToPath } from "node:url";

/**
 * All that the program needs: no subprocess and no FFI. The binaries are compiled with these. Hosts and paths come
 * from the settings, so they cannot be narrowed here.
 */
export const DENO_FLAGS: readonly string[] = [
  "--allow-net",
  "--allow-env",
  "--allow-read",
  "--allow-write",
  "--allow-sys=homedir",
  "--no-prompt",
  "--unstable-no-legacy-abort",
];

/** The command line that starts this very copy, by absolute paths, as a desktop client has no shell's PATH. */
export function ownCommand(denoFlags: readonly string[] = DENO_FLAGS): string[] {
  if (Deno.build.standalone) return [Deno.execPath()];
  const { mainModule } = Deno;
  // For a package, Deno would take the configuration of whichever project the client has open, and write to its lock.
  const main = mainModule.startsWith("file:") ? [fileURLToPath(mainModule)] : ["--no-config", mainModule];
  return [Deno.execPath(), "run", ...denoFlags, ...main];
}
