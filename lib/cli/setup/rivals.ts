// A client prefers a project's entry to the user's, so an old one would go on serving, with its own limits.
import { readFileSync } from "node:fs";
import type { Prose } from "../../i18n/prose.ts";
import { splitOffEntry } from "../../mcp_clients/edit.ts";
import { ENTRY_NAME, type McpClient } from "../../mcp_clients/entry.ts";

/** Claude Code keeps each folder's private entries in the user's file. */
type Projects = Record<string, { mcpServers?: Record<string, unknown> } | null>;

function read(client: McpClient, path: string): ReturnType<typeof splitOffEntry> | undefined {
  try {
    return splitOffEntry(client, new TextDecoder().decode(readFileSync(path)));
  } catch {
    // The client gets no entry from such a file either.
    return undefined;
  }
}

export function rivalEntries(client: McpClient, userFile: string, projectFile: string | undefined): Prose[] {
  const projects = (read(client, userFile)?.rest.projects ?? {}) as Projects;
  const rivals = Object.keys(projects).filter((folder) => projects[folder]?.mcpServers?.[ENTRY_NAME]).map((folder) => ({
    en: `In ${folder} an older entry is used instead. Run \`claude mcp remove ${ENTRY_NAME} -s local\` there.`,
    ru: `В ${folder} вместо этой записи действует прежняя. Выполните там \`claude mcp remove ${ENTRY_NAME} -s local\`.`,
  }));
  if (projectFile && projectFile !== userFile && read(client, projectFile)?.entry) {
    rivals.push({
      en: `In this folder the entry in ${projectFile} is used instead. --project changes that one.`,
      ru: `В этой папке действует запись из ${projectFile}. Её меняет флаг --project.`,
    });
  }
  return rivals;
}
