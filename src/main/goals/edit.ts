import { getsDefaultBudget, hasBudget, liftsDefaultBudget } from '../../shared/default-budget';
import type { Limits } from '../../shared/goal';
import { DEFAULT_SETTINGS, type Settings } from '../../shared/settings';
import { isEditable, toStored, type KeptName } from '../../shared/terms';
import { chooseWorker } from './turn/attempts';
import type { Brief } from './record/brief';
import { limitsOn, namedLimits } from './record/budget';
import { titleOf, withPlanWarnings } from './record/create';
import { mergeLimits, NO_STREAKS, type Terms } from './record/defaults';
import { renewCriteria } from './judging/criteria';
import { requireEditableMetric } from './metric/edit';
import { requirePrices } from './model-choice';
import { andThen, changed, update, withWarnings, type Change, type GoalRecord } from './record/record';
import { toBeJudgedAgain } from './judging/steps';
import { dueOf, enter, phaseOf, revised, withDue } from './record/transitions';

/** What an edit gives that is no kept term. Each has to be named below, so that none is dropped. */
type Resolved = Record<Exclude<keyof Terms, KeptName | 'modelWarnings'>, unknown>;

const namesBudget = ({ limits }: Terms): boolean =>
  limits?.cost !== undefined || limits?.tokens !== undefined;

/** `fellBack` where the edit takes the last budget away, and the default holds in its place as at a start. */
function limitsAfter(brief: Brief, given: Terms, settings: Settings): { limits: Limits; fellBack: boolean } {
  const worker = given.worker ?? brief.worker;
  const held = given.worker && namesBudget(given) ? limitsOn(worker, brief) : brief.limits;
  const isLifted = liftsDefaultBudget(given.limits, worker.priced);
  const limits = mergeLimits(isLifted ? namedLimits(brief) : held, given.limits);
  const fellBack =
    hasBudget(brief.limits) && getsDefaultBudget(limits, given.limits, worker.priced, settings);
  return { limits: limitsOn(worker, { limits, defaultBudget: fellBack }), fellBack };
}

function wantedOf(given: Terms, limits: Limits): Partial<Brief> {
  const { objective, worker, fallbacks } = given;
  return {
    ...({ objective, limits, worker, fallbacks } satisfies Resolved),
    ...toStored((name) => (isEditable(name) ? given[name] : undefined)),
  };
}

/** Changes the terms that are given and differ. */
export function edit(
  goal: GoalRecord,
  given: Terms,
  now: number,
  settings: Settings = DEFAULT_SETTINGS,
): Change {
  const next = revised(goal);
  const { limits, fellBack } = limitsAfter(goal.brief, given, settings);
  const terms = wantedOf(given, limits);
  const fields = (Object.keys(terms) as (keyof Brief)[]).filter(
    (field) =>
      terms[field] !== undefined && JSON.stringify(terms[field]) !== JSON.stringify(goal.brief[field]),
  );
  if (fields.length === 0) return changed(goal);
  const brief: Brief = { ...goal.brief, ...Object.fromEntries(fields.map((field) => [field, terms[field]])) };
  if (fields.includes('metric') || (brief.metric && fields.includes('metricLine')))
    requireEditableMetric(goal, brief);
  if (namesBudget(given) || fellBack) brief.defaultBudget = fellBack;
  if (given.limits?.cost || given.worker) requirePrices([brief.worker], namedLimits(brief));
  requirePrices(given.fallbacks ?? [], namedLimits(brief));

  brief.proposedChecks = brief.proposedChecks.filter(
    (proposed) => !brief.checks.some(({ command }) => command === proposed),
  );
  const noted = withWarnings({ ...next, brief }, 'models', given.modelWarnings ?? goal.warnings.models ?? []);
  const edited = fields.reduce((each, field) => AFTER_EDIT[field]?.(each) ?? each, noted);
  const event = {
    type: 'edited',
    fields: fields.map((field) => (field === 'worker' ? 'model' : field)),
    ...(fields.includes('objective') && { objective: brief.objective }),
    ...(fellBack && { defaultBudget: true }),
  } as const;
  return andThen(changed(edited, event), (done) =>
    fields.includes('worker')
      ? chooseWorker(done, brief.worker, 'You chose this model.', now)
      : changed(done),
  );
}

const AFTER_EDIT: Partial<Record<keyof Brief, (goal: GoalRecord) => GoalRecord>> = {
  objective: withNewObjective,
  knownFailures: toBeJudgedAgain,
  auditor(goal) {
    const outages = goal.obstacles.outages.filter(({ role }) => role !== 'judge');
    const reset = update(goal, { obstacles: { outages } });
    return toBeJudgedAgain(
      phaseOf(reset)?.kind === 'reviewing'
        ? enter(reset, { kind: 'reviewing', step: 'judges', wait: null })
        : reset,
    );
  },
  // The wait was for the old model's provider.
  worker: (goal) => withoutWait(update(goal, { obstacles: { trouble: null } }), true),
  fallbacks: (goal) => withoutWait(goal, true),
};

/** What was claimed or refuted of the old objective does not apply to the new one. A provider's wait still holds. */
function withNewObjective(goal: GoalRecord): GoalRecord {
  const { objective, criteria, feedback } = goal.brief;
  const { rounds, news, streaks } = goal.progress;
  const hasHeardOld = rounds > 0 || goal.cursor.send !== null;
  const renewed = update(withoutWait(goal, false), {
    brief: {
      title: goal.brief.givenTitle ?? titleOf(objective),
      criteria: goal.brief.metric
        ? []
        : renewCriteria(renewCriteria(criteria, objective, []), objective, feedback),
    },
    cursor: { claim: null },
    progress: {
      note: '',
      news: hasHeardOld ? [...news.filter(({ kind }) => kind !== 'edit'), { kind: 'edit' }] : news,
      streaks: { ...NO_STREAKS, errors: streaks.errors },
    },
    proving: { refuted: null },
  });
  return { ...withPlanWarnings(renewed), objectiveFileStale: true };
}

function withoutWait(goal: GoalRecord, forProvider: boolean): GoalRecord {
  const due = dueOf(goal);
  return due?.wait?.forProvider === forProvider ? withDue(goal, { ...due, wait: null }) : goal;
}
