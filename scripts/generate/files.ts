import { clientFiles } from "./clients.ts";
import { pluginFiles } from "./plugins.ts";
import { toolFiles } from "./tools.ts";

/** The text of each generated file, by its path from the project's root. */
export function generatedFiles(): Record<string, string> {
  return { ...toolFiles(), ...clientFiles(), ...pluginFiles() };
}
