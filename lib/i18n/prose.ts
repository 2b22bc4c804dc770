export const LOCALES = ["en", "ru"] as const;
export type Locale = typeof LOCALES[number];

/**
 * Words of the server's own, in every language. They stand where they are used, and a missing translation is a type
 * error.
 */
export type Prose = Readonly<Record<Locale, string>>;

/** Picks the reader's language. */
export type Say = (prose: Prose) => string;

export function sayIn(locale: Locale): Say {
  return (prose) => prose[locale];
}

/** Composes prose out of other prose: `compose((say) => say(cause) + " " + say(advice))`. */
export function compose(write: (say: Say) => string): Prose {
  return { en: write(sayIn("en")), ru: write(sayIn("ru")) };
}

/** The parts that are there, one after another. */
export function sentences(...parts: (Prose | false | "" | undefined)[]): Prose {
  return compose((say) => parts.flatMap((part) => part && say(part) || []).join(" "));
}
