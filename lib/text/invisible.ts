// Only the three flags that Unicode recommends may keep their tag characters: any other run of tags can spell a text.
const TAG_FLAG = String.raw`\u{1F3F4}\u{E0067}\u{E0062}` +
  String.raw`(?:\u{E0065}\u{E006E}\u{E0067}|\u{E0073}\u{E0063}\u{E0074}|\u{E0077}\u{E006C}\u{E0073})\u{E007F}`;
const PICTOGRAPH = String.raw`\p{Extended_Pictographic}(?:\uFE0F|\p{Emoji_Modifier})?`;
const EMOJI = String.raw`${TAG_FLAG}|${PICTOGRAPH}(?:\u200D${PICTOGRAPH})*|[#*0-9]\uFE0F\u20E3`;
// Lone surrogates go too: two that an invisible character keeps apart would join into another one.
const INVISIBLE = String
  .raw`[\p{Default_Ignorable_Code_Point}\p{Cs}\uFFF9-\uFFFB\0-\x08\x0B\x0C\x0E-\x1F\x7F-\x84\x86-\x9F]`;

const ANY_INVISIBLE = new RegExp(INVISIBLE, "u");
const EMOJI_OR_INVISIBLE = new RegExp(`(${EMOJI})|${INVISIBLE}`, "gu");

/** Removes the characters that a model reads and a person does not see. Emoji sequences stay whole. */
export function stripInvisible(text: string): string {
  return ANY_INVISIBLE.test(text) ? text.replace(EMOJI_OR_INVISIBLE, "$1") : text;
}
