const WINDOW_MS = 50;

export interface BatchedWriter {
  write(line: string): void;
  /** Writes what is still held. */
  close(): Promise<void>;
}

/**
 * Writes a lone line at once, and joins the lines that closely follow it into one write. A write to stderr for every
 * call would take a tenth of a busy server's time.
 */
export function batched(write: (lines: string) => void): BatchedWriter {
  let held: string[] = [];
  let timer: ReturnType<typeof setTimeout> | undefined;

  function flush(): void {
    clearTimeout(timer);
    timer = undefined;
    if (held.length > 0) write(held.join("\n"));
    held = [];
  }

  return {
    write(line): void {
      if (timer !== undefined) return void held.push(line);
      write(line);
      timer = setTimeout(flush, WINDOW_MS);
    },
    close: () => Promise.resolve(flush()),
  };
}
