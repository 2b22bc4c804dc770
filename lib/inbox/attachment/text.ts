const MARKS: Record<string, string> = { fffe: "utf-16le", feff: "utf-16be" };
const TEXT_NAME = /\.(txt|csv|tsv|log)$/i;
/** Beside line ends and tabs, logs have the escapes of their colours. */
const TEXT_CONTROLS = "\t\n\r\f\u001b";

function decode(bytes: Uint8Array, name: string): string | undefined {
  try {
    return new TextDecoder(MARKS[bytes.subarray(0, 2).toHex()] ?? "utf-8", { fatal: true }).decode(bytes);
  } catch {
    // What Notepad and Excel save on a Russian Windows. Any bytes pass for it, so the name must say that it is text.
    return TEXT_NAME.test(name) ? new TextDecoder("windows-1251").decode(bytes) : undefined;
  }
}

/** A file's text, or nothing if it is not a text file. */
export function textIn(bytes: Uint8Array, name: string = ""): string | undefined {
  const text = decode(bytes, name);
  if (text === undefined || text.startsWith("%PDF-")) return undefined;
  const isText = text.matchAll(/\p{Cc}/gu).every(([control]) => TEXT_CONTROLS.includes(control));
  return isText ? text.replaceAll("\r\n", "\n") : undefined;
}
