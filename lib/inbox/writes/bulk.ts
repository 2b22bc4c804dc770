import * as z from "zod";
import { HOUR, MINUTE } from "../../clock.ts";
import { compose, type Prose } from "../../i18n/prose.ts";
import { Records } from "../../store/mod.ts";
import type { TeletypeApi } from "../../teletype/mod.ts";
import { fingerprint } from "../../text/digest.ts";
import { quote, shorten } from "../../text/quote.ts";
import { clientName } from "../clients.ts";
import type { InboxContext } from "../context.ts";
import { statusOf, statusWord } from "../dialog_row.ts";
import type { WritePlan } from "../write_plan.ts";
import { type bulkResultSchema, type sampleSchema, tally } from "./bulk_result.ts";
import { fateSchema, foreseeSkips, type Progress, runJob } from "./bulk_run.ts";
import { closeStep, markStep, tagStep } from "./common_steps.ts";
import { type ChangeArgs, type Changes, dialogSteps, identityOf, readChanges } from "./dialog_changes.ts";
import { refusal, refuseIgnored } from "./refusal.ts";
import type { resolveResultSchema } from "./resolve.ts";
import { lines, previewOf } from "./results.ts";
import { type BulkFilter, chooseByFilter, chooseByIds, idleSinceOf } from "./selection.ts";
import { locked } from "./send_record.ts";
import { listSteps } from "./steps.ts";
import { pickedSchema } from "./watch.ts";

const SAMPLES = 5;
const SELECTION_LASTS = { ttlMs: 24 * HOUR };
/** Ids have no selection to quote, so a call with the same ids and changes goes on from the last for this long. */
const IDS_LAST = { ttlMs: HOUR + 15 * MINUTE };

interface BulkArgs extends ChangeArgs {
  dialog_ids?: string[];
  filter?: BulkFilter;
  selection?: string;
  dry_run?: boolean;
}

type Result = z.infer<typeof resolveResultSchema> & { bulk?: z.infer<typeof bulkResultSchema> };

type Sample = z.infer<typeof sampleSchema> & { status: ReturnType<typeof statusOf> };

const selectionSchema = z.object({
  v: z.literal(1),
  /** Names the progress, which a new choice of the same dialogs must not inherit. */
  run: z.string(),
  changesHash: z.string(),
  sourceHash: z.string(),
  dialogs: z.array(pickedSchema),
  excepted: z.number(),
  onlyAnswered: z.boolean(),
  idleSince: z.number().optional(),
  operatorId: z.string().nullish(),
  exceptTags: z.array(z.string()).optional(),
  /** The filter in words, for a call that quotes only the selection. */
  criteria: z.string(),
  incomplete: z.object({ en: z.string(), ru: z.string() }).optional(),
});

type Selection = z.infer<typeof selectionSchema>;

const progressSchema = z.object({
  v: z.literal(1),
  fates: z.array(z.tuple([z.number(), fateSchema])),
  failed: z.array(z.number()),
});

const SELECT_FIRST: Prose = {
  en: "Call with filter, the changes and dry_run: true, show the user the result, then repeat with its selection.",
  ru: "Вызовите с filter, изменениями и dry_run: true, покажите результат пользователю и повторите с его selection.",
};

const GO_ON: Prose = {
  en: "Not finished. Repeat the same call: it goes on from here, and checks each dialog before changing it.",
  ru: "Не завершено. Повторите тот же вызов: он продолжит с этого места и проверит каждый диалог заново.",
};
const READ_SKIPPED: Prose = {
  en: "Read the dialogs in which customers have written. A new dry run can select them again.",
  ru: "Прочитайте диалоги, где написали клиенты. Отобрать их снова можно новым пробным запуском.",
};

function checkSelection(
  name: string,
  stored: Selection | undefined,
  changesHash: string,
  sourceHash?: string,
): Selection {
  const typed = quote(shorten(name, 40));
  if (!stored) {
    throw refusal({
      en: `the selection ${typed} is unknown or has expired.`,
      ru: `выборка ${typed} не найдена или устарела.`,
    }, SELECT_FIRST);
  }
  if (stored.changesHash === changesHash && stored.sourceHash === (sourceHash ?? stored.sourceHash)) return stored;
  throw refusal({
    en: `the selection ${typed} was previewed with other changes or other dialogs.`,
    ru: `выборка ${typed} сделана для других изменений или других диалогов.`,
  }, {
    en: "Pass the same changes as in its dry run, or make a new dry run without selection.",
    ru: "Передайте те же изменения, что в пробном запуске, или сделайте новый без selection.",
  });
}

/** The selection that the call quotes or goes on with, or else a new one. */
async function select(context: InboxContext, args: BulkArgs, changes: Changes): Promise<[name: string, Selection]> {
  const { filter, dry_run } = args;
  const ids = args.dialog_ids && [...new Set(args.dialog_ids)].sort();
  const records = new Records(context.store, `selections:${(await context.api.project()).id}:`, selectionSchema);
  const [changesHash, sourceHash] = [fingerprint(identityOf(changes)), fingerprint([ids, filter])];
  if (args.selection !== undefined) {
    const name = args.selection.toLowerCase();
    return [name, checkSelection(name, await records.get(name), changesHash, (ids ?? filter) && sourceHash)];
  }
  if (!ids && !dry_run) {
    throw refusal({
      en: "a change by filter needs the selection from its dry run.",
      ru: "для изменения по filter нужен selection из пробного запуска.",
    }, SELECT_FIRST);
  }
  const run = crypto.randomUUID();
  const name = `s${ids ? fingerprint([changesHash, sourceHash]).slice(0, 15) : run.slice(0, 7)}`;
  const known = dry_run ? undefined : await records.get(name);
  if (known) return [name, known];
  const choice = ids ? await chooseByIds(context, ids) : await chooseByFilter(context, filter ?? {});
  // These words are stored, so they name no customer.
  const { except_dialog_ids, except_clients, ...rest } = filter ?? {};
  const criteria = { ...rest, except_clients: except_clients?.length, except_dialog_ids: except_dialog_ids?.length };
  const terms = {
    onlyAnswered: filter?.answered ?? false,
    idleSince: idleSinceOf(filter, context.clock),
    exceptTags: filter?.except_tags,
    criteria: Object.entries(criteria).filter(([, value]) => value !== undefined)
      .map(([name, value]) => `${name} = ${JSON.stringify(value)}`).join(", "),
  };
  const selection = { v: 1 as const, run, changesHash, sourceHash, ...terms, ...choice };
  await records.put(name, selection, ids ? IDS_LAST : SELECTION_LASTS);
  return [name, selection];
}

function samplesOf(api: TeletypeApi, { dialogs }: Selection): Promise<Sample[]> {
  const step = Math.ceil(dialogs.length / SAMPLES);
  return Promise.all(
    dialogs.filter((_, place) => place % step === 0).map(async ({ id }) => {
      const dialog = await api.getDialog(id);
      const client_name = clientName(dialog.client);
      return { dialog_id: id, client_name, is_unanswered: dialog.isUnanswered, status: statusOf(dialog) };
    }),
  );
}

function describeChanges({ dialogs, excepted, criteria }: Selection, changes: Changes): Prose {
  const tags = changes.tags.map((tag) => tagStep("", tag, true));
  return lines(
    {
      en: `For each of ${dialogs.length} selected dialogs:`,
      ru: `Для каждого отобранного диалога (${dialogs.length}):`,
    },
    listSteps([dialogSteps("", changes, markStep("", true)), tags, changes.close ? [closeStep("")] : []]),
    !changes.close && { en: "They stay open.", ru: "Диалоги остаются открытыми." },
    criteria && { en: `Filter: ${criteria}.`, ru: `Условия: ${criteria}.` },
    excepted > 0 && { en: `Left out by the exceptions: ${excepted}.`, ru: `Исключено по условиям: ${excepted}.` },
  );
}

export async function planBulk(context: InboxContext, args: BulkArgs): Promise<WritePlan<Result>> {
  const { api, store, say } = context;
  const { dialog_ids, filter, final_note } = args;
  if (!dialog_ids && !filter && !args.selection) {
    throw refusal({ en: "no dialog is named.", ru: "не указан ни один диалог." }, {
      en: "Pass dialog_id, dialog_ids, or a filter with dry_run: true.",
      ru: "Передайте dialog_id, dialog_ids либо filter с dry_run: true.",
    });
  }
  if (dialog_ids && filter) {
    const { idle_days: _, answered, ...rest } = filter;
    refuseIgnored({ ...rest, answered: answered?.toString() }, { en: "beside dialog_ids", ru: "вместе с dialog_ids" });
  }
  refuseIgnored({ final_note }, { en: "in bulk", ru: "при массовом изменении" });
  const [changes, project] = await Promise.all([readChanges(api, args, false), api.project()]);
  const [name, selection] = await select(context, args, changes);
  const { dialogs, run, excepted, incomplete, onlyAnswered } = selection;
  const saved = new Records(store, `progress:${project.id}:`, progressSchema);
  const load = async (): Promise<Progress> => {
    const { fates = [], failed = [] } = await saved.get(run) ?? {};
    // The same ids and changes, once finished, are a new request.
    const isNew = fates.length === dialogs.length && dialog_ids && !args.selection;
    return { fates: new Map(isNew ? [] : fates), failed };
  };
  const isShown = args.dry_run || context.config.approval !== "off";
  const job = { ...selection, changes };
  const [samples, before, foreseen] = await Promise.all([
    isShown ? samplesOf(api, selection) : [],
    load(),
    args.dry_run && dialog_ids ? foreseeSkips(context, job) : [],
  ]);
  const expected = tally(dialogs, new Map([...foreseen, ...before.fates]), new Map(), say);
  const spared = filter?.except_clients?.map((client) => quote(shorten(client, 100))).join(", ");
  const subject = lines(
    describeChanges(selection, changes),
    spared && { en: `Clients left out: ${spared}.`, ru: `Исключённые клиенты: ${spared}.` },
    incomplete,
  );
  const description = lines(
    subject,
    {
      en: `A dialog is skipped if its customer writes meanwhile${
        onlyAnswered ? ", or has had only an auto-reply" : ""
      }.`,
      ru: `Диалог будет пропущен, если клиент успеет написать${onlyAnswered ? " или получил только автоответ" : ""}.`,
    },
    samples.length > 0 && { en: "Among them:", ru: "Среди них:" },
    ...samples.map(({ client_name, is_unanswered, status }) =>
      compose((say) => `- ${quote(client_name)} | ${statusWord(status, is_unanswered, say)}`)
    ),
  );
  const facts = { selection: name, selected: dialogs.length, excepted, complete: !incomplete };
  const common = { applied: {}, partial_errors: [] };
  return {
    description,
    identity: [run, identityOf(changes)],
    changesNothing: before.fates.size === dialogs.length,
    preview: {
      ...common,
      ...previewOf(lines(description, foreseen.length > 0 && expected.words, `selection ${name}`), say),
      hint: dialogs.length === 0 ? undefined : say({
        en: `If the user agrees, repeat with selection: "${name}" and confirm: true in place of dry_run.`,
        ru: `Если пользователь согласен, повторите вызов с selection: "${name}" и confirm: true вместо dry_run.`,
      }),
      bulk: { ...facts, samples, ...expected.counts },
    },
    apply: () =>
      locked(context, `bulk:${run}`, async () => {
        const progress = await load();
        const save = (): Promise<void> =>
          saved.put(run, { v: 1, fates: [...progress.fates], failed: progress.failed }, SELECTION_LASTS);
        const failures = await runJob(context, job, progress, save);
        const { counts, errors, words } = tally(dialogs, progress.fates, failures, say);
        const isFinished = counts.failed + counts.remaining === 0;
        return {
          ...common,
          dry_run: false,
          summary: say(lines(subject, words)),
          partial_errors: errors,
          hint: !isFinished
            ? say(GO_ON)
            : [...progress.fates.values()].includes("customer_wrote")
            ? say(READ_SKIPPED)
            : undefined,
          bulk: { ...facts, ...counts },
        };
      }),
  };
}
