// The project's message list is either one timeline or grouped by dialog. Either way it is a series of runs, each of
// one dialog's messages, and the runs stand latest first. So a message takes the time of its run, to be found again by.
import type { Message, MessageFilter, Page } from "../teletype/mod.ts";
import type { Source } from "./paging.ts";

export function projectMessages(filter: MessageFilter, scope: unknown): Source<Message, Page<Message>> {
  const runTimes = new WeakMap<Message, number | undefined>();
  return {
    scope,
    timeOf: (message) => runTimes.get(message),
    rowsRise: true,
    inRuns: true,
    async read(api, { page = 1 }): Promise<Page<Message>> {
      const list = (page: number): Promise<Page<Message>> => api.listMessages({ ...filter, page });
      // The page's first run may have begun on an earlier one.
      const [current, previous] = await Promise.all([list(page), page > 1 ? list(page - 1) : undefined]);
      const earlier = [...previous?.items ?? []];
      const isFirstRun = ({ dialogId }: Message): boolean => dialogId === current.items[0].dialogId;
      for (let back = page - 2; back >= 1 && current.items.length > 0 && earlier.every(isFirstRun); back--) {
        earlier.unshift(...(await list(back)).items);
      }
      let head: Message | undefined;
      for (const message of [...earlier, ...current.items]) {
        if (!head || head.dialogId !== message.dialogId) head = message;
        runTimes.set(message, head.createdAt);
      }
      return current;
    },
  };
}
