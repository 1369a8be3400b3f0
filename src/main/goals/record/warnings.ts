import { clip } from '../../../shared/format';
import { tooFewRounds } from '../../../shared/plan-warning';
import { namedLimits } from './budget';
import { operationOf } from '../files/operation';
import type { DailyBudget } from './ledger';
import { metricWarnings } from '../metric/standing';
import type { GoalRecord } from './record';
import { knownFailureWarnings } from '../judging/known-failures';
import { PIPE } from '../judging/shell-refusal';
import { hasRunNoTest } from '../judging/steps';

/** Whatever makes the goal weaker than its terms look: what the loop has noted, and what the terms show by themselves. */
export function warningsOf(goal: GoalRecord, daily: DailyBudget): string[] {
  return [
    // What holds an operation up has passed once that is over.
    ...Object.entries(goal.warnings).flatMap(([subject, all]) =>
      subject === 'operation' && !operationOf(goal) ? [] : all,
    ),
    ...aboutChecks(goal),
    ...(goal.proving.review?.trials?.warnings ?? []),
    ...aboutReport(goal),
    ...knownFailureWarnings(goal),
    ...metricWarnings(goal),
    ...aboutRounds(goal),
    ...aboutFallbacks(goal, daily),
  ];
}

function aboutChecks({ brief, proving, worktree }: GoalRecord): string[] {
  const where = worktree ? ' in the worktree' : '';
  const remedy = worktree ? ' A set-up command can install what it needs.' : '';
  return brief.checks.flatMap(({ command }) => {
    const first = proving.firstRuns.find((run) => run.command === command);
    const name = `The check "${clip(command, 100)}"`;
    if (hasRunNoTest(proving.review, command)) return `${name} ran no test, so it proves nothing.`;
    const last = proving.review?.checks.find((run) => run.command === command);
    if (first?.tests && last?.outcome === 'passed' && !last.tests && PIPE.test(command))
      return `${name} no longer prints test results, and its pipe would hide a crash.`;
    // Once it has run, the trials say what it proves.
    const hasRun = proving.review?.checks.some(
      (run) => run.command === command && run.outcome !== 'cannot-start',
    );
    return first?.outcome === 'cannot-start' && !hasRun
      ? `${name} could not start${where} in its first run.${remedy}`
      : [];
  });
}

function aboutReport({ brief: { checkReport }, proving: { review } }: GoalRecord): string[] {
  if (checkReport === null || review === null) return [];
  const written = review.checks.flatMap(({ report }) => report ?? []);
  if (written.length === 0) return [`No check wrote the test report ${checkReport} in the last review.`];
  return written.flatMap(({ problem }) =>
    problem === null ? [] : `The test report ${checkReport} could not be read as JUnit. ${problem}`,
  );
}

/** Before the first review, criteria can only have come from a plan. */
function aboutRounds({ brief, proving }: GoalRecord): string[] {
  return proving.review === null ? tooFewRounds(brief.criteria.length, brief.limits.maxRounds) : [];
}

function aboutFallbacks({ brief }: GoalRecord, daily: DailyBudget): string[] {
  return brief.fallbacks
    .filter(({ priced }) => !priced && (namedLimits(brief).cost ?? daily.limit) !== null)
    .map(({ model }) => `The fallback model ${model} has no price, so it is not used under a cost budget.`);
}
