import { ExplainedError } from "../i18n/explained_error.ts";
import type { WritePlan } from "../inbox/write_plan.ts";
import { fingerprint } from "../text/digest.ts";
import { planChanged } from "./approval/refusals.ts";
import type { ToolContext } from "./context.ts";

/** The process does not stop before a write that has begun has been checked and recorded, even if its client has left. */
function apply<Result>(plan: WritePlan<Result>, { runtime }: ToolContext): Promise<Result> {
  const applying = plan.apply();
  runtime.background(applying.catch(() => {}));
  return applying;
}

/** The one way from a write tool's arguments to a change: plan, then preview, or approve and apply. */
export async function runWrite<Result>(
  args: { confirm?: boolean; dry_run?: boolean },
  context: ToolContext,
  makePlan: (context: ToolContext) => Promise<WritePlan<Result>>,
): Promise<Result> {
  if (!args.dry_run && !args.confirm) {
    throw new ExplainedError({
      en: "Nothing was changed: a write needs confirm: true.",
      ru: "Ничего не изменено: для записи нужен confirm: true.",
    }, {
      hint: {
        en: "Set it if the user asked for exactly this. dry_run: true shows what would happen.",
        ru: "Укажите его, если пользователь просил именно об этом. dry_run: true покажет, что произойдёт.",
      },
    });
  }
  const plan = await makePlan(context);
  const personDecides = context.config.approval !== "off";
  if (plan.needsPerson && !personDecides) throw plan.needsPerson;
  if (args.dry_run) return plan.preview;
  if (!personDecides || plan.changesNothing) return await apply(plan, context);

  await context.authorise(plan);
  // The person may have taken an hour, so nothing that was read before their answer counts.
  const { runtime, connection, signal, observer } = context;
  const timeLeft = (): number => context.api.timeLeft();
  const api = runtime.teletype.forCall(connection.token ?? "", { signal, timeLeft, observer, live: true });
  const current = await makePlan({ ...context, api });
  if (current.changesNothing || fingerprint(current.identity) === fingerprint(plan.identity)) {
    return await apply(current, context);
  }
  throw planChanged();
}
