import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

/** Headless Chromium from PATH, which can reach nothing but loopback. Use with `await using`. */
export function launchBrowser() {
  const executablePath = Deno.env.get("PATH").split(delimiter).map((dir) => join(dir, "chromium")).find(existsSync);
  if (!executablePath) throw new Error("Cannot run the browser tests: chromium is not on PATH");
  return chromium.launch({
    executablePath,
    args: [
      "--disable-gpu",
      "--disable-quic",
      "--disable-background-networking",
      "--disable-component-update",
      "--disable-sync",
      "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
    ],
  });
}
