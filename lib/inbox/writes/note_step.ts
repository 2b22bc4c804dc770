import type { Note, TeletypeApi } from "../../teletype/mod.ts";
import { fingerprint } from "../../text/digest.ts";
import type { InboxContext } from "../context.ts";
import { plainText, REPEAT_WINDOW_MS, sameText } from "./duplicates.ts";
import { quoteWhole } from "./reveal.ts";
import { locked } from "./send_record.ts";
import type { Step } from "./steps.ts";

/** The one step that would add something twice if its call were repeated. `replacedId` is a note about to be deleted. */
export function noteStep(context: InboxContext, clientId: string, text: string, replacedId?: string): Step {
  const { clock, store } = context;
  const name = `note:${fingerprint([clientId, plainText(text)])}`;
  const isIt = ({ id, text: its, createdAt = 0 }: Note): boolean =>
    sameText(its, text) && createdAt > clock.now() - REPEAT_WINDOW_MS && (!replacedId || id !== replacedId);

  async function find(api: TeletypeApi): Promise<{ note_id?: string } | false> {
    const note = (await api.listNotes(clientId)).find(isIt);
    return note ? { note_id: note.id } : false;
  }

  return {
    does: { en: `add the note ${quoteWhole(text)}`, ru: `добавить заметку ${quoteWhole(text)}` },
    run: (api) =>
      locked(context, name, async () => {
        // The mark spares a first try the round trip of looking.
        const key = `tried:${(await api.project()).id}:${name}`;
        const wasTried = await store.get(key) !== undefined;
        await store.set(key, "1", { ttlMs: REPEAT_WINDOW_MS });
        return wasTried && await find(api) || { note_id: await api.createNote(clientId, text) };
      }),
    holds: find,
  };
}
