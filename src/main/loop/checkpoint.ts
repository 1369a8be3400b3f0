import type { Check, CheckResult } from '../../shared/proof';
import { workspaceOf } from '../files/workspace';
import {
  afterGitFailure,
  afterSwitch,
  shiftOf,
  withCheckpoints,
  type Shift,
} from '../goals/files/checkpoints';
import { hasFailedOn, isClean, withCheckRuns, withFlakyCheck } from '../goals/judging/steps';
import { lastTreeOf } from '../goals/metric/standing';
import { update, type GoalRecord } from '../goals/record/record';
import type { Observation } from '../goals/turn/observation';
import type { Link } from '../opencode/link';
import { FileFailure } from '../system/file-system/api';
import { Superseded, type Look } from './look';

/** Runs git for the goal. Null where git fails and the goal may go on without it; otherwise the goal stops. */
export async function withGit<Result>(look: Look, work: () => Promise<Result>): Promise<Result | null> {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof FileFailure)) throw error;
    const { revision } = look.goal;
    if (look.commit(afterGitFailure(look.goal, error.message, look.parts.clock.now())).revision !== revision)
      throw new Superseded();
    return null;
  }
}

/** Stores the files as they are, and hands them to `holder`. Resolves to their tree, or to null where none can be taken. */
export async function checkpoint(
  look: Look,
  link: Link,
  seen: Observation,
  holder: GoalRecord['files']['holder'],
  shift: Shift = shiftOf(look.goal, seen),
): Promise<string | null> {
  const { goal, parts, signal } = look;
  const { history } = goal.files;
  const stamp = { round: goal.progress.rounds, at: parts.clock.now() };
  const taken =
    history &&
    (await withGit(look, () =>
      parts.prover.checkpoints.take(workspaceOf(goal, link), history, { ...shift, ...stamp }, signal),
    ));
  const noted = update(withCheckpoints(look.goal, taken?.checkpoints ?? []), {
    files: { turnId: seen.session.turn.id, holder },
  });
  const { revision } = look.commitSoon(
    taken?.switchedTo ? afterSwitch(noted, taken.switchedTo, parts.clock.now()) : noted,
  );
  if (revision !== goal.revision) throw new Superseded();
  return taken && lastTreeOf(noted);
}

export interface CheckRun {
  results: CheckResult[];
  /** The files as the checks left them. */
  tree: string | null;
  /** Records the run. */
  book(goal: GoalRecord): GoalRecord;
}

/**
 * One after the other, since they share a folder; and all of them, so that one round can fix every failure.
 * The goal's files must have been handed to `check`.
 */
export async function runChecks(
  look: Look,
  link: Link,
  seen: Observation,
  checks: Check[],
  before: string | null,
): Promise<CheckRun> {
  const run = (check: Check): Promise<CheckResult> =>
    look.parts.prover.runCheck(check, workspaceOf(look.goal, link), look.signal);
  const results: CheckResult[] = [];
  const flaky: string[] = [];
  for (const check of checks) {
    const first = await run(check);
    const isSuspect = isClean(first) && hasFailedOn(look.goal, check.command, before);
    if (isSuspect) flaky.push(check.command);
    results.push(isSuspect ? await run(check) : first);
  }
  const tree = await checkpoint(look, link, seen, 'agent');
  const trees = [before, tree].filter((each) => each !== null);
  const book = (goal: GoalRecord): GoalRecord =>
    flaky.reduce(withFlakyCheck, withCheckRuns(goal, results, goal.progress.rounds, trees));
  return { results, tree, book };
}
