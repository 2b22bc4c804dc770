import type { Observer, Span } from "./observer.ts";

/** One observer that tells both. */
export function combine(first: Observer, second: Observer): Observer {
  return {
    log(level, event, fields): void {
      first.log(level, event, fields);
      second.log(level, event, fields);
    },
    count(counter, label): void {
      first.count(counter, label);
      second.count(counter, label);
    },
    start(operation, name, options): Span {
      const one = first.start(operation, name, options);
      const other = second.start(operation, name, options);
      const { log, count, start } = combine(one, other);
      const end = (outcome: string): void => {
        one.end(outcome);
        other.end(outcome);
      };
      return { log, count, start, end };
    },
  };
}
