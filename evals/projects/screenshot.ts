import { Buffer } from "node:buffer";
import { crc32, deflateSync, inflateSync } from "node:zlib";
import type { NewAttachment } from "./scenario.ts";

/** Glyphs of 3 by 5 dots: one octal digit for each row. */
const GLYPHS: Record<string, string> = {
  0: "75557",
  1: "26227",
  2: "71747",
  3: "71717",
  4: "55711",
  5: "74717",
  6: "74757",
  7: "71222",
  8: "75757",
  9: "75717",
  E: "74647",
  R: "65655",
  O: "25552",
  "-": "00700",
  " ": "00000",
};
const DOT = 8;
const MARGIN = 3;

function chunk(type: string, data: Uint8Array): Buffer {
  const framed = Buffer.concat([Buffer.alloc(4), Buffer.from(type), data, Buffer.alloc(4)]);
  framed.writeUInt32BE(data.length);
  framed.writeUInt32BE(crc32(framed.subarray(4, -4)), framed.length - 4);
  return framed;
}

/** A real PNG that reads `ERROR <code>`, so that only a look at the picture tells the code. */
export function screenshot(code = 4031, name = "screenshot.png"): NewAttachment {
  const glyphs = [...`ERROR ${code}`].map((letter) => GLYPHS[letter]);
  const [columns, rows] = [glyphs.length * 4 - 1 + 2 * MARGIN, 5 + 2 * MARGIN];
  const inked = (x: number, y: number): boolean => x % 4 < 3 && (Number(glyphs[x >> 2]?.[y]) >> (2 - x % 4) & 1) === 1;
  // At one bit a pixel, a dot is one byte wide. Each line begins with filter type 0.
  const lines = Array.from({ length: rows }, (_, y) => {
    const dots = Array.from({ length: columns }, (_, x) => inked(x - MARGIN, y - MARGIN) ? 0 : 255);
    return Buffer.alloc((columns + 1) * DOT, Uint8Array.of(0, ...dots));
  });
  const header = Buffer.alloc(13);
  header.writeUInt32BE(columns * DOT);
  header.writeUInt32BE(rows * DOT, 4);
  header.writeUInt8(1, 8);
  const png = Buffer.concat([
    Buffer.from("89504e470d0a1a0a", "hex"),
    chunk("IHDR", header),
    chunk("IDAT", deflateSync(Buffer.concat(lines))),
    chunk("IEND", new Uint8Array()),
  ]);
  return { name, contentType: "image/png", content: new Uint8Array(png) };
}

/** Reads such a picture from its pixels: the eyes of a scripted agent. */
export function readScreenshot(png: Buffer): string {
  const columns = png.readUInt32BE(png.indexOf("IHDR") + 4) / DOT;
  const start = png.indexOf("IDAT") + 4;
  const pixels = inflateSync(png.subarray(start, start + png.readUInt32BE(start - 8)));
  const ink = (x: number, y: number): number => pixels[(y + MARGIN) * DOT * (columns + 1) + 1 + MARGIN + x] ? 0 : 1;
  return Array.from({ length: (columns + 1 - 2 * MARGIN) / 4 }, (_, place) => {
    const rows = [0, 1, 2, 3, 4].map((y) => [0, 1, 2].reduce((bits, x) => bits * 2 + ink(place * 4 + x, y), 0));
    return Object.keys(GLYPHS).find((letter) => GLYPHS[letter] === rows.join(""));
  }).join("");
}
