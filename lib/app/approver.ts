import { ExplainedError } from "../i18n/explained_error.ts";
import type { Approver } from "../mcp/context.ts";

export const approver: Approver = () =>
  Promise.reject(
    new ExplainedError({
      en: "Nothing was changed: no person can be reached to approve it.",
      ru: "Ничего не изменено: некому это согласовать.",
    }),
  );
