import type { Metric } from '../../shared/metric';
import { failedChecks } from '../../shared/review';
import { baselineProblem, cannotMeasure, withBaseline, withFilesAsFound } from '../goals/metric/best';
import { toRun, withRun } from '../goals/metric/reading';
import type { Sample } from '../goals/metric/record';
import { BASELINE_RUNS, needsAnotherRun } from '../goals/metric/sample';
import { authorsSinceBest, isBetweenTries, lastTreeOf } from '../goals/metric/standing';
import { hasTurnRunning, type Observation } from '../goals/turn/observation';
import { awaitsPlace } from '../goals/queue';
import { update, type GoalRecord } from '../goals/record/record';
import { resultsOf, withResults } from '../goals/judging/results';
import { withSteps } from '../goals/judging/steps';
import { dueOf, enter } from '../goals/record/transitions';
import type { Link } from '../opencode/link';
import { checkpoint, runChecks, withGit } from './checkpoint';
import { Superseded, type Look } from './look';
import { workspaceOf } from '../files/workspace';

/** Running a goal's metric. Each result is stored whole or not at all, so a kill only has it measured again. */

const NO_CHECKPOINTS = 'A metric goal needs git to put the best state back.';

/** Stops the goal where it has no checkpoints. */
function required<Found>(look: Look, found: Found | null): Found {
  if (found !== null) return found;
  const note = `${NO_CHECKPOINTS} ${look.goal.files.failure ?? 'Git is not installed.'}`;
  look.commit(cannotMeasure(look.goal, note, look.parts.clock.now()));
  throw new Superseded();
}

/** What the command writes is a check's, and no work of the agent's. Resolves with the files as it left them. */
async function takeSample(
  look: Look,
  link: Link,
  seen: Observation,
  metric: Metric,
  goesOn: (sample: Sample) => boolean,
): Promise<{ sample: Sample; tree: string }> {
  look.commit(update(look.goal, { files: { holder: 'check' } }));
  look.requireSaved();
  let sample: Sample = { values: [], failure: null };
  while (!sample.failure && goesOn(sample)) {
    const result = await look.parts.prover.runCheck(toRun(metric), workspaceOf(look.goal, link), look.signal);
    sample = withRun(sample, result, look.goal);
  }
  return { sample, tree: required(look, await checkpoint(look, link, seen, 'agent')) };
}

const threeRuns = ({ values }: Sample): boolean => values.length < BASELINE_RUNS;

/** `booked` is the goal with its checks' first run, which is stored together with the baseline or not at all. */
export async function withMetricBaseline(
  look: Look,
  link: Link,
  seen: Observation,
  booked: GoalRecord,
): Promise<GoalRecord> {
  const { metric } = booked.brief;
  if (!metric) return booked;
  required(look, booked.files.history);
  look.commit(enter(look.goal, { kind: 'preparing', step: 'metric', due: dueOf(look.goal) }));
  const { sample, tree } = await takeSample(look, link, seen, metric, threeRuns);
  const { files } = look.goal;
  const refusal = baselineProblem(metric, sample);
  if (refusal === null) return withBaseline({ ...booked, files }, sample, tree);
  look.commit(cannotMeasure(look.goal, refusal, look.parts.clock.now()));
  throw new Superseded();
}

/** The step of a review between the checks and the guard. Resolves to the files as it left them. */
export async function measureStep(
  look: Look,
  link: Link,
  seen: Observation,
  before: string | null,
): Promise<string | null> {
  const { brief, measured } = look.goal;
  const steps = resultsOf(look.goal);
  const { metric } = brief;
  if (!metric || !measured || !steps) return before;
  required(look, before);
  if (!authorsSinceBest(look.goal).has('agent')) return before;
  const isBroken = failedChecks(steps).length > 0;
  // One run shows what a broken try would have measured.
  const goesOn = (sample: Sample): boolean =>
    isBroken ? sample.values.length === 0 : needsAnotherRun(metric.better, sample, measured.best);
  const stored = steps.sample;
  if (stored && (stored.failure || !goesOn(stored))) return before;

  look.commit(enter(look.goal, { kind: 'reviewing', step: 'metric', wait: null }));
  const { sample, tree } = await takeSample(look, link, seen, metric, goesOn);
  look.commit(withResults(withSteps(look.goal, { tree }), { sample }));
  return tree;
}

/** For files or terms that have changed outside a round. */
export async function measureAgain(look: Look, link: Link, seen: Observation): Promise<void> {
  const { brief, measured } = look.goal;
  if (!brief.metric || !measured) return;
  const before = lastTreeOf(look.goal);
  look.commit(update(look.goal, { files: { holder: 'check' } }));
  const run = await runChecks(look, link, seen, brief.checks, before);
  const taken =
    before === measured.best.tree ? null : await takeSample(look, link, seen, brief.metric, threeRuns);
  const tree = taken?.tree ?? required(look, run.tree);
  const history = required(look, look.goal.files.history);
  const inspect = (): ReturnType<typeof look.parts.prover.checkpoints.inspect> =>
    look.parts.prover.checkpoints.inspect(workspaceOf(look.goal, link), history, look.signal);
  const { warnings: _warnings, ...guard } = required(look, await withGit(look, inspect));
  const found = { checks: run.results, guard };
  look.commit(withFilesAsFound(look.goal, taken?.sample ?? null, found, tree, look.parts.clock.now()));
}

/** What changes while a metric goal waits between rounds is the person's, and must not go with the next discarded try. */
export async function noteEditsBetweenTries(look: Look, link: Link, seen: Observation): Promise<void> {
  const { session } = seen;
  const { goal } = look;
  const isStill = !hasTurnRunning(session) && session.turn.id === goal.files.turnId;
  if (!isStill || !isBetweenTries(goal) || awaitsPlace(goal)) return;
  await checkpoint(look, link, seen, goal.files.holder, { by: 'person', writes: null });
}
