// Where a client's configuration lies, and how it is saved.
import { existsSync, mkdirSync, realpathSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import type { Environment } from "../../config/mod.ts";
import type { Folders, McpClient } from "../../mcp_clients/entry.ts";

type Setup = NonNullable<McpClient["setup"]>;

export function foldersOf(env: Environment, os: Folders["os"] = Deno.build.os): Folders {
  const home = (os === "windows" ? env.USERPROFILE : env.HOME) || homedir();
  const xdgConfig = env.XDG_CONFIG_HOME || join(home, ".config");
  const native: Partial<Record<Folders["os"], string>> = {
    windows: env.APPDATA || join(home, "AppData", "Roaming"),
    darwin: join(home, "Library", "Application Support"),
  };
  const [codexHome, claudeHome] = [env.CODEX_HOME || join(home, ".codex"), env.CLAUDE_CONFIG_DIR || home];
  const localAppData = env.LOCALAPPDATA || join(home, "AppData", "Local");
  return { os, home, xdgConfig, appConfig: native[os] ?? xdgConfig, localAppData, codexHome, claudeHome };
}

/** A client may have no file for a project. */
export function filesOf(setup: Setup, env: Environment): { user: string; project: string | undefined } {
  const folders = foldersOf(env);
  const read = (parts: string[]): string => {
    const path = resolve(...parts);
    const preferred = resolve(...setup.preferredFile?.(path, folders) ?? [path]);
    return existsSync(preferred) ? preferred : path;
  };
  return { user: read(setup.userFile(folders)), project: setup.projectFile && read(setup.projectFile) };
}

/** Whole or not at all, through a link if the file is one, and owner-only if it holds a secret. */
export function save(path: string, text: string, holdsSecret: boolean): void {
  const present = existsSync(path);
  const target = present ? realpathSync(path) : path;
  const draft = `${target}.${crypto.randomUUID()}`;
  mkdirSync(dirname(target), { recursive: true });
  try {
    writeFileSync(draft, text, { mode: holdsSecret ? 0o600 : present ? statSync(target).mode : 0o644 });
    renameSync(draft, target);
  } finally {
    rmSync(draft, { force: true });
  }
}
