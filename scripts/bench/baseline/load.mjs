// Prints the calls a second that a server answers. Usage: node load.mjs OPTIONS, as autocannon takes them, in JSON.
import process from "node:process";
import autocannon from "autocannon";

const { requests, duration, errors, non2xx, mismatches } = await autocannon({
  ...JSON.parse(process.argv[2]),
  // Each burst has a new process of the load generator, which is slow until it has been compiled.
  warmup: { duration: 1 },
  // A tool's error comes with status 200 too.
  verifyBody: (body) => body.includes('"structuredContent"'),
});
if (errors + non2xx + mismatches > 0) throw new Error(JSON.stringify({ errors, non2xx, mismatches }));
console.log(requests.total / duration);
