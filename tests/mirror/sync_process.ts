// A sync in a process of its own. With "hang", it stops in mid-history and waits to be killed.
import { setUp } from "./setup.ts";

const [dataDir, mode] = Deno.args;
const { mirrors, api, fake } = setUp({ mirrorOptions: { dataDir } });
if (mode === "hang") fake.inject({ on: ({ params }) => Number(params.page) > 8, kind: "timeout", times: Infinity });
try {
  const { complete } = await mirrors.sync(api, { onProgress: (done) => done >= 800 && console.log("halfway") });
  console.log(complete ? "complete" : "incomplete");
} catch (error) {
  console.log(`${error.name}: ${error.message} ${error.hint?.en}`);
}
