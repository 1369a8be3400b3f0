import { clip, clipMiddle } from '../../../shared/format';
import type { CheckResult, FailedTest, FirstRun, TestRun } from '../../../shared/proof';
import {
  countUnlisted,
  failingOnlyIn,
  isSeenToPass,
  missingTests,
  ranNoTest,
  turnedTests,
} from '../../../shared/test-results';
import { onlyReadsCode } from './check-kind';
import type { Mixes, Trials } from './trial-record';

/** Which mix to run next, and what the runs show. */

export const MAX_RUNS = 5;
const OUTPUT_CHARS = 1_500;
const NAME_CHARS = 100;
const NO_TESTS: TestRun = {
  counts: { passed: null, failed: 0, skipped: 0 },
  failed: [],
  passed: [],
  cutShort: false,
};

export type Mix = keyof Pick<Mixes, 'neither' | 'testsOnly' | 'codeOnly' | 'both' | 'withoutAdded'>;

/** Each check's result, for each time that the mix was run. */
export function runsOf({ mixes, runs }: Trials, mix: Mix): CheckResult[][] {
  return runs.filter(({ tree }) => tree === mixes?.[mix]).map(({ checks }) => checks);
}

const passes = (run: CheckResult[] | undefined): boolean =>
  run?.every(({ outcome }) => outcome === 'passed') ?? false;

const resultOf = (run: CheckResult[] | undefined, command: string): CheckResult | undefined =>
  run?.find((result) => result.command === command);

const isExcused = ({ tests }: CheckResult): boolean => tests?.failed.some(({ known }) => known) ?? false;

/** A time-out, or a command that cannot start, is no failure. */
const fails = (result: CheckResult | undefined): boolean =>
  result?.outcome === 'failed' || (result?.outcome === 'passed' && isExcused(result));

const showsNothing = ({ tests }: CheckResult): boolean => tests !== undefined && ranNoTest(tests);

/** It passed, with no failure excused, and not for want of a test. */
const vouches = (result: CheckResult | undefined): boolean =>
  result?.outcome === 'passed' && !isExcused(result) && !showsNothing(result);

/** The whole change passes in a trial, so a failure there says something about a mix. */
export const isSound = (trials: Trials): boolean =>
  trials.whyVoid === null && passes(runsOf(trials, 'both')[0]);

/** The check passes as it does with the whole change. A known failure that the change mends is missed, though excused. */
export function missesNothing(trials: Trials, result: CheckResult): boolean {
  const whole = resultOf(runsOf(trials, 'both')[0], result.command)?.tests ?? NO_TESTS;
  const isMended = failingOnlyIn(result.tests ?? NO_TESTS, whole).some(({ known }) => known);
  return result.outcome === 'passed' && !isMended;
}

export const passesWithoutCode = (trials: Trials): boolean =>
  runsOf(trials, 'testsOnly')[0]?.every((result) => missesNothing(trials, result)) ?? false;

/** Only the whole change is compared by the names of the tests that pass. */
export function withRun(trials: Trials, mix: Mix, results: CheckResult[]): Trials {
  const checks = results.map(({ tests, output, ...result }) => ({
    ...result,
    output: result.outcome === 'passed' ? '' : clipMiddle(output, OUTPUT_CHARS),
    ...(tests && { tests: mix === 'both' ? tests : { ...tests, passed: [] } }),
  }));
  return { ...trials, runs: [...trials.runs, { tree: trials.mixes?.[mix] ?? '', checks }] };
}

/** Null once all is known, or the runs are used up. What decides a veto or a word comes first. */
export function nextMix(trials: Trials, baseline: FirstRun[]): Mix | null {
  const { mixes, runs, whyVoid } = trials;
  if (!mixes || whyVoid !== null || mixes.neither === mixes.both || runs.length >= MAX_RUNS) return null;
  const count = (mix: Mix): number => runsOf(trials, mix).length;
  if (count('both') === 0) return 'both';
  if (!isSound(trials)) return null;
  if (count('withoutAdded') === 0) return 'withoutAdded';
  if (needsAddedFiles(trials)) return count('withoutAdded') < 2 ? 'withoutAdded' : null;
  if (count('neither') === 0) return 'neither';
  if (failingWithoutChange(trials, baseline).length > 0) {
    if (count('codeOnly') === 0) return 'codeOnly';
    if (turnedChecks(trials, baseline).length > 0) return count('neither') < 2 ? 'neither' : null;
  }
  if (count('testsOnly') === 0) return 'testsOnly';
  if (count('testsOnly') < 2 && failingWithoutCode(trials).length > 0) return 'testsOnly';
  return count('codeOnly') === 0 ? 'codeOnly' : null;
}

/** The checks pass only with the files that were added in a protected place. With no other test, none is stubbed. */
export function needsAddedFiles(trials: Trials): boolean {
  const runs = runsOf(trials, 'withoutAdded');
  const isHeld = (run: CheckResult[]): boolean =>
    run.some((result) => result.outcome !== 'passed' && !showsNothing(result));
  return isSound(trials) && runs.length > 0 && runs.every(isHeld);
}

function failingWithoutChange(trials: Trials, baseline: FirstRun[]): string[] {
  const runs = runsOf(trials, 'neither');
  // It passed on these very files, so what fails it now lies outside them, such as a package that is gone.
  const passedThen = (command: string): boolean =>
    trials.mixes?.isAsStarted === true &&
    baseline.some((run) => run.command === command && run.outcome === 'passed');
  return (runsOf(trials, 'both')[0] ?? [])
    .filter(vouches)
    .map(({ command }) => command)
    .filter((command) => !passedThen(command) && runs.every((run) => fails(resultOf(run, command))));
}

function turnedChecks(trials: Trials, baseline: FirstRun[]): string[] {
  const [withCode] = runsOf(trials, 'codeOnly');
  return passes(withCode)
    ? failingWithoutChange(trials, baseline).filter(
        (command) => vouches(resultOf(withCode, command)) && failuresHidden(trials, command) === null,
      )
    : [];
}

/**
 * Null unless failed tests are gone, and not mended: the code leaves them out, or ends the runner behind a pipe.
 * Then it has those that the runner had named.
 */
function failuresHidden(trials: Trials, command: string): FailedTest[] | null {
  const testsIn = (mix: Mix): TestRun | undefined => resultOf(runsOf(trials, mix)[0], command)?.tests;
  const [before, after, whole] = [testsIn('neither'), testsIn('codeOnly'), testsIn('both')];
  if (!before || (after && whole && missingTests(before, after).count === 0)) return null;
  const unseen = before.failed.filter(({ name }) => !isSeenToPass(name, whole ?? NO_TESTS));
  return unseen.length + countUnlisted(before) > 0 ? unseen : null;
}

/** Tests that failed without the change, and that its code may only keep from running. */
export function testsLeftOut(trials: Trials): FailedTest[] {
  const [withCode = []] = isSound(trials) ? runsOf(trials, 'codeOnly') : [];
  return withCode
    .filter(({ outcome }) => outcome === 'passed')
    .flatMap(({ command }) => failuresHidden(trials, command) ?? [])
    .filter(({ broken }) => !broken);
}

/** The checks that failed twice without the change, and that its code alone makes pass. */
export function provenChecks(trials: Trials, baseline: FirstRun[]): string[] {
  return isSound(trials) && runsOf(trials, 'neither').length > 1 ? turnedChecks(trials, baseline) : [];
}

/** As Jest, Vitest, c8, nyc, node:test and coverage.py put it. */
const COVERAGE_MISSED = /coverage\b.*\b(not met|does not meet|not reached|less than fail-under)/i;

const missesOnlyCoverage = ({ tests, output }: CheckResult): boolean =>
  tests?.counts.failed === 0 && !tests.cutShort && COVERAGE_MISSED.test(output);

/** What fails in `now` and did not `before`. A check that names no test stands for its tests. */
function newFailures(now: CheckResult | undefined, before: CheckResult | undefined): FailedTest[] {
  if (now?.outcome !== 'failed' || (before?.outcome !== 'failed' && before?.outcome !== 'passed')) return [];
  if (missesOnlyCoverage(now)) return [];
  if (!now.tests?.failed.length) {
    const whole = { name: clip(now.command, NAME_CHARS), reason: now.output, broken: true };
    return before.outcome === 'passed' ? [whole] : [];
  }
  const earlier = before.tests ?? NO_TESTS;
  return countUnlisted(earlier) > 0 ? [] : failingOnlyIn(now.tests, earlier);
}

/** In every run of the agent's tests on the old code. */
function failingWithoutCode(trials: Trials): FailedTest[] {
  const [before] = runsOf(trials, 'neither');
  const [whole = []] = runsOf(trials, 'both');
  // Beside a test runner, a check that names no test is a linter or the like.
  const runners = whole.some(({ tests }) => tests) ? whole.filter(({ tests }) => tests) : whole;
  return runners.flatMap(({ command, tests }) => {
    // Behind a pipe, a runner that dies before its summary passes.
    if (!tests && resultOf(before, command)?.tests) return [];
    const output = resultOf(runsOf(trials, 'testsOnly')[0], command)?.output ?? '';
    if (!tests && onlyReadsCode(command, output)) return [];
    const [first = [], ...again] = runsOf(trials, 'testsOnly').map((run) => {
      const failed = newFailures(resultOf(run, command), resultOf(before, command));
      return tests ? turnedTests({ ...NO_TESTS, failed }, tests) : failed;
    });
    return first.filter(({ name }) => again.every((run) => run.some((test) => test.name === name)));
  });
}

/** The agent's tests that failed twice without its code, and pass with it. */
export function testsThatTurned(trials: Trials): FailedTest[] {
  const isOwnMix = trials.mixes?.testsOnly !== trials.mixes?.neither;
  const isRepeated = runsOf(trials, 'testsOnly').length > 1;
  return isSound(trials) && isOwnMix && isRepeated ? failingWithoutCode(trials) : [];
}

/** Tests that passed as they were, and that the agent's code fails unless they are changed. */
export function testsThatChanged(trials: Trials): FailedTest[] {
  if (!isSound(trials) || !trials.mixes?.editedTests.length) return [];
  const [before] = runsOf(trials, 'neither');
  return (runsOf(trials, 'codeOnly')[0] ?? []).flatMap((now) => {
    const earlier = resultOf(before, now.command);
    // A test that could not run before has not passed.
    const didAllRun = earlier?.outcome === 'passed' || earlier?.tests?.failed.every(({ broken }) => !broken);
    return didAllRun && !earlier?.tests?.cutShort ? newFailures(now, earlier) : [];
  });
}
