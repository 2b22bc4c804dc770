import * as z from "zod";
import type { Prose } from "../../i18n/prose.ts";
import { Records, type Store, StoreUnavailableError } from "../../store/mod.ts";
import type { Keyring } from "./keyring.ts";

const BINDING = z.object({ origin: z.string(), keyCheck: z.string() });

/** The stored connections belong to a server with another key or address. */
export class ForeignDataError extends StoreUnavailableError {
  override name = "ForeignDataError";
  constructor(cause: Prose) {
    super(cause, {
      hint: {
        en: "Restore the former value. To start afresh and disconnect every client, remove the file at OAUTH_DB_PATH " +
          "or, with Redis, the keys teletype-mcp:v1:oauth:*.",
        ru: "Верните прежнее значение. Чтобы начать заново и отключить всех клиентов, удалите файл OAUTH_DB_PATH, " +
          "а при работе с Redis — ключи teletype-mcp:v1:oauth:*.",
      },
    });
  }
}

/** Claims an empty store for this key and origin, or throws `ForeignDataError` if another pair has claimed it. */
export async function bindStore(store: Store, keyring: Keyring, origin: string): Promise<void> {
  const keyCheck = await keyring.sign("binding", "");
  const bound = await new Records(store, "oauth:", BINDING).update("binding", (found) => found ?? { origin, keyCheck });
  if (bound.keyCheck !== keyCheck) {
    throw new ForeignDataError({
      en: "OAUTH_ENCRYPTION_KEY is not the key that the stored OAuth connections were made with.",
      ru: "OAUTH_ENCRYPTION_KEY не совпадает с ключом, с которым созданы сохранённые подключения OAuth.",
    });
  }
  if (bound.origin !== origin) {
    throw new ForeignDataError({
      en: `PUBLIC_BASE_URL is ${origin}, but the stored OAuth connections were made for ${bound.origin}.`,
      ru: `В PUBLIC_BASE_URL указан ${origin}, а сохранённые подключения OAuth созданы для ${bound.origin}.`,
    });
  }
}
