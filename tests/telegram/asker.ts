// One server process. It makes the calls of its second argument at once, and prints each result as it comes.
import { createApp } from "../../lib/app/mod.ts";
import { readConfig } from "../../lib/config/mod.ts";
import { tools } from "../../tools/telegram/mod.ts";

const [env, calls] = Deno.args.map((argument) => JSON.parse(argument));
const app = createApp({ config: readConfig(env), tools });
await Promise.all(calls.map(async ([name, args]) => {
  const { content } = await app.call(name, args);
  console.log(JSON.stringify([args, content[0].text]));
}));
await app.close();
