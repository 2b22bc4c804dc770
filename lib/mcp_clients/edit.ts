// Changes one entry in a client's configuration, and leaves every other byte as the user saved it.
import {
  applyEdits,
  type JSONPath,
  modify,
  parse as parseJsonc,
  type ParseError,
  printParseErrorCode,
} from "jsonc-parser";
import { parse as parseToml, type TomlError } from "smol-toml";
import { fingerprint } from "../text/digest.ts";
import { type Entry, ENTRY_NAME, type McpClient } from "./entry.ts";
import { isEntry } from "./merge.ts";
import { snippetOf, usesInput } from "./snippet.ts";

/** The file is not understood well enough to be changed. The message names the place, and quotes nothing. */
export class UnreadableFile extends Error {}

const BYTE_ORDER_MARK = "\uFEFF";
const TABLE_HEADER = /^\s*\[/;
const OUR_TABLE = /^\s*\[\s*["']?mcp_servers["']?\s*\.\s*["']?teletype["']?\s*[.\]]/;

const same = (a: unknown, b: unknown): boolean => fingerprint(a) === fingerprint(b);

function parse(client: McpClient, text: string): unknown {
  if (client.format === "toml") {
    try {
      return parseToml(text);
    } catch (error) {
      throw new UnreadableFile(`TOML, line ${(error as TomlError).line}`);
    }
  }
  const errors: ParseError[] = [];
  const document = parseJsonc(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (errors.length === 0) return document ?? {};
  const line = text.slice(0, errors[0].offset).split("\n").length;
  throw new UnreadableFile(`JSON, line ${line}: ${printParseErrorCode(errors[0].error)}`);
}

/** The document, with a map at each step down to the servers, and our entry apart from it. */
export function splitOffEntry(client: McpClient, text: string): { rest: Entry; entry: Entry | undefined } {
  const rest = parse(client, text);
  let servers = rest;
  for (const key of client.container ?? []) servers = isEntry(servers) ? servers[key] ??= {} : undefined;
  if (!isEntry(rest) || !isEntry(servers)) throw new UnreadableFile(`${client.container?.join(".")} is not a map`);
  const entry = servers[ENTRY_NAME];
  delete servers[ENTRY_NAME];
  return { rest, entry: isEntry(entry) ? entry : undefined };
}

function editJson(client: McpClient, text: string, old: Entry | undefined, entry: Entry, eol: string): string {
  const indent = text.match(/^[ \t]+(?=")/m)?.[0] ?? "  ";
  const formattingOptions = { eol, insertSpaces: indent[0] === " ", tabSize: indent.length };
  // jsonc-parser would put a new document in front of a file's only comment, on the same line.
  let edited = parseJsonc(text) === undefined ? `${text.trim() && text.trimEnd() + eol}{}${eol}` : text;
  const set = (path: JSONPath, value: unknown): void => {
    edited = applyEdits(edited, modify(edited, path, value, { formattingOptions }));
  };
  // Key by key, so that the comments inside our own entry stay too.
  const update = (path: JSONPath, before: unknown, after: unknown): void => {
    if (same(before, after)) return;
    if (!isEntry(before) || !isEntry(after)) return set(path, after);
    for (const key of Object.keys({ ...after, ...before })) update([...path, key], before[key], after[key]);
  };
  update([...client.container ?? [], ENTRY_NAME], old, entry);
  const { inputs = [] } = splitOffEntry(client, edited).rest;
  if (usesInput(client, entry)) {
    if (!Array.isArray(inputs)) throw new UnreadableFile("inputs is not a list");
    if (!inputs.some((input) => input?.id === client.input?.id)) set(["inputs", -1], client.input);
  }
  return edited;
}

function editToml(client: McpClient, text: string, entry: Entry, eol: string): string {
  let ours = false;
  const kept = text.split(/(?<=\n)/).filter((line) => {
    if (TABLE_HEADER.test(line)) ours = OUR_TABLE.test(line);
    return !ours || line.trimStart().startsWith("#");
  }).join("").trimEnd();
  return `${kept && kept + eol + eol}${snippetOf(client, entry).replaceAll("\n", eol)}${eol}`;
}

/**
 * The file's text with our entry set to what `make` returns for the present one.
 *
 * @throws {UnreadableFile} unless the result parses, holds that entry, and differs in nothing else.
 */
export function withEntry(client: McpClient, saved: string, make: (old: Entry | undefined) => Entry): string {
  const mark = saved.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : "";
  const text = saved.slice(mark.length);
  const eol = text.includes("\r\n") ? "\r\n" : "\n";
  const before = splitOffEntry(client, text);
  const entry = make(before.entry);
  if (same(before.entry, entry)) return saved;
  const edited = client.format === "toml"
    ? editToml(client, text, entry, eol)
    : editJson(client, text, before.entry, entry, eol);
  const after = splitOffEntry(client, edited);
  if (!same(after.entry, entry) || !same({ ...after.rest, inputs: null }, { ...before.rest, inputs: null })) {
    throw new UnreadableFile("the entry cannot be told apart from what surrounds it");
  }
  return mark + edited;
}
