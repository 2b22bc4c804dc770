import assert from "node:assert/strict";
import { readUpload } from "../../../lib/inbox/writes/upload.ts";
import { sha256 } from "../../../lib/text/digest.ts";

function sandboxTest(name, run) {
  Deno.test(name, async () => {
    const base = await Deno.makeTempDir();
    const files = ["root/a.PNG", "root/..b", "root/deep/c.txt", "root-2/d.txt", "e.txt"];
    for (const folder of ["root/deep", "root-2"]) await Deno.mkdir(`${base}/${folder}`, { recursive: true });
    for (const file of files) await Deno.writeTextFile(`${base}/${file}`, "12345");
    const read = (path, { transport = "stdio", roots = ["missing", "root"], maxUploadBytes = 5 } = {}) =>
      readUpload(
        { transport, config: { uploadRoots: roots.map((root) => `${base}/${root}`), maxUploadBytes } },
        `${base}/${path}`,
      );
    try {
      await run(read, base);
    } finally {
      await Deno.remove(base, { recursive: true });
    }
  });
}

sandboxTest("a file inside a root is read with its name, type and digest", async (read, base) => {
  const { file, digest } = await read("root/a.PNG");
  assert.deepEqual([file.name, file.type, await file.text(), digest], ["a.PNG", "image/png", "12345", sha256("12345")]);
  assert.equal((await read("root/..b")).file.type, "application/octet-stream");
  await Deno.symlink(`${base}/root`, `${base}/alias`);
  await read("root/deep/c.txt", { roots: ["alias"] });
  await read("alias/deep/../a.PNG");
});

sandboxTest(
  "whatever is outside the roots, missing or no plain file gets one and the same refusal",
  async (read, base) => {
    await Deno.symlink(`${base}/e.txt`, `${base}/root/link.txt`);
    await Deno.symlink(`${base}/root-2`, `${base}/root/door`);
    const paths = [
      "e.txt",
      "root-2/d.txt",
      "root/../e.txt",
      "root/link.txt",
      "root/door/d.txt",
      "root/no",
      "no",
      "root/deep",
    ];
    for (const path of [...paths, "root/a\0"]) {
      await assert.rejects(read(path), /is not a readable file inside the allowed folders/, path);
    }
  },
);

sandboxTest("a file that grows or turns into a link between the check and the read is refused", async (read, base) => {
  const { readFile } = Deno;
  const grow = (path) => Deno.writeTextFile(path, "6", { append: true });
  const relink = (path) => Deno.remove(path).then(() => Deno.symlink(`${base}/e.txt`, path));
  for (const [file, change] of [["root/a.PNG", grow], ["root/..b", relink]]) {
    Deno.readFile = (path) => change(path).then(() => readFile(path));
    try {
      await assert.rejects(read(file), /is not a readable file/);
    } finally {
      Deno.readFile = readFile;
    }
  }
});

sandboxTest("an empty or oversized file is refused with its size", async (read, base) => {
  await Deno.writeTextFile(`${base}/root/empty`, "");
  await assert.rejects(read("root/empty"), /has 0 bytes/);
  await assert.rejects(read("root/a.PNG", { maxUploadBytes: 4 }), /has 5 bytes, and must have 1 to 4/);
});

sandboxTest("nothing is read over HTTP, or while uploads are off", async (read) => {
  await assert.rejects(read("root/a.PNG", { transport: "http" }), /only over stdio/);
  await assert.rejects(read("root/a.PNG", { roots: [] }), /ENABLE_LOCAL_UPLOADS/);
});
