import type { GoalMetric, MetricStanding } from '../../../shared/metric';
import { formatValue } from '../../../shared/metric-words';
import type { Measured } from './record';
import { targetValueOf } from './sample';
import { owesRemaking, type GoalRecord } from '../record/record';
import { dueOf, stageOf, statusOf } from '../record/transitions';

/** Where a metric goal stands: the questions that the rules and the clients ask of it. */

export function withMeasured(goal: GoalRecord, changes: Partial<Measured>): GoalRecord {
  return goal.measured ? { ...goal, measured: { ...goal.measured, ...changes } } : goal;
}

export const lastTreeOf = ({ files }: GoalRecord): string | null =>
  files.history?.checkpoints.at(-1)?.tree ?? null;

export const termsOf = ({ brief }: GoalRecord): string =>
  JSON.stringify([brief.checks.map(({ command }) => command), brief.protect, brief.accepted]);

export function hasOpenTry({ measured, progress }: GoalRecord): boolean {
  return measured !== null && progress.rounds > measured.decidedThrough;
}

/** The last try is dealt with, and the next prompt has not left. What changes in the files now is the person's. */
export function isBetweenTries(goal: GoalRecord): boolean {
  const { measured, cursor, files } = goal;
  const isIdle = dueOf(goal) !== null && cursor.send === null && files.holder !== 'check';
  return measured !== null && stageOf(goal).kind !== 'discarding' && !hasOpenTry(goal) && isIdle;
}

/** Who has changed the files since they were in the best state, in order. */
function changesSinceBest({ files, measured }: GoalRecord): string[] {
  const checkpoints = files.history?.checkpoints ?? [];
  const best = checkpoints.findLastIndex(({ tree }) => tree === measured?.best.tree);
  return checkpoints.slice(best + 1).map(({ by }) => by);
}

export const authorsSinceBest = (goal: GoalRecord): Set<string> => new Set(changesSinceBest(goal));

/** The person has had the last word on the files of the open try, so a measurement would not be of the try. */
export function isTryEditedByHand(goal: GoalRecord): boolean {
  const authors = changesSinceBest(goal);
  return hasOpenTry(goal) && authors.lastIndexOf('person') > authors.lastIndexOf('agent');
}

/** The goal has ended in the middle of a try. A pause is no end: the try stays, to be looked at and gone on with. */
export function owesDiscard(goal: GoalRecord): boolean {
  const { status } = goal.state;
  const hasEnded = status === 'stopped' ? statusOf(goal) !== 'paused' : status === 'complete';
  return hasEnded && hasOpenTry(goal) && stageOf(goal).kind !== 'idle' && !owesRemaking(goal);
}

const isRestoring = (goal: GoalRecord): boolean => stageOf(goal).kind === 'discarding' || owesDiscard(goal);

export function standingOf({ brief: { metric }, measured }: GoalRecord): MetricStanding | null {
  if (!metric || !measured) return null;
  const { baseline, best } = measured;
  return { baseline, best: best.value, targetValue: targetValueOf(metric, baseline) };
}

export function metricViewOf(goal: GoalRecord): GoalMetric | null {
  const { brief, measured } = goal;
  if (!brief.metric) return null;
  return {
    ...brief.metric,
    ...(standingOf(goal) ?? { baseline: null, best: null, targetValue: null }),
    unit: measured?.source?.unit ?? null,
    baselineLine: measured?.source?.line ?? null,
    noise: measured?.best.noise ?? null,
    values: measured?.values.map(({ tried: _tried, ...value }) => value) ?? [],
    restoring: isRestoring(goal),
  };
}

export function metricWarnings(goal: GoalRecord): string[] {
  const { brief, measured, state } = goal;
  if (!brief.metric) return [];
  const isAtRest = state.status !== 'active' && !isRestoring(goal);
  const differs = measured && isAtRest && lastTreeOf(goal) !== measured.best.tree;
  return [
    brief.checks.length === 0 && 'The goal has no check, so a gain that breaks something can be kept.',
    brief.auditor === 'off' && 'With the auditor off, only the guard sees that a gain is honest.',
    measured?.best.byPerson &&
      'The best value includes changes that were made outside a round, which no judge has seen.',
    differs &&
      `The files hold changes that were not measured. The best value, ${formatValue(measured.best.value)}, is of an earlier state.`,
  ].filter((warning) => typeof warning === 'string');
}
