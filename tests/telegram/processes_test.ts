import { survivesItsPoller } from "./processes.ts";

Deno.test("3 processes with 10 open questions each get all 30 answers, with the poller killed halfway", async () => {
  const dataDir = await Deno.makeTempDir();
  await survivesItsPoller({ dataDir });
  await Deno.remove(dataDir, { recursive: true });
});
