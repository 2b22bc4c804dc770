import type { FakeProject } from "./types.ts";

export interface Random {
  /** Both ends included. */
  between(low: number, high: number): number;
  chance(probability: number): boolean;
  pick<T>(items: readonly T[]): T;
}

/** MurmurHash3's finaliser: a one-to-one scramble of 32 bits. */
function scramble(value: number): number {
  const first = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  const second = Math.imul(first ^ (first >>> 13), 0xc2b2ae35);
  return second ^ (second >>> 16);
}

export function saltOf(text: string): number {
  return [...text].reduce((salt, letter) => scramble(salt + letter.charCodeAt(0)), 1);
}

export function createRandom(seed: number): Random {
  let state = saltOf(String(seed));
  const next = (): number => (scramble(state = (state + 0x9e3779b9) | 0) >>> 0) / 2 ** 32;
  return {
    between: (low, high) => low + Math.floor(next() * (high - low + 1)),
    chance: (probability) => next() < probability,
    pick: (items) => items[Math.floor(next() * items.length)],
  };
}

const ID_LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
const ID_LENGTH = 64;

/** The project's next id: 64 random-looking characters, which may begin with `-`. */
export function newId({ idSource }: Pick<FakeProject, "idSource">): string {
  const serial = idSource.issued++ * ID_LENGTH;
  const codes: number[] = new Array(ID_LENGTH);
  for (let index = 0, bits = 0; index < ID_LENGTH; index++, bits >>>= 6) {
    if (index % 5 === 0) bits = scramble(scramble(serial + index) ^ idSource.salt);
    codes[index] = ID_LETTERS.charCodeAt(bits & 63);
  }
  return String.fromCharCode.apply(null, codes);
}
