import { describe, expect, test, vi } from 'vitest';
import { believedRound } from '../../../../test/support/believed-round';
import { morning } from '../../../../test/support/morning';
import { describeStatus } from '../../../shared/status';
import { describeTurned, describeUntested } from '../../../shared/trial-words';
import { withCheckRuns } from '../../goals/judging/steps';
import { changed } from '../../goals/record/record';
import { Superseded } from '../../loop/look';

/** A test is a line `NAME VALUE` in `test/`, and passes if `code` has that line. Each run leaves a mark. */
const RUNNER = `echo >>"$HOME/runs"; n=0; bad=0; echo 'TAP version 13'
for line in $(cat test/*); do n=$((n + 1))
  if grep -qx "$line" code.sh; then echo "ok $n - $line"; else echo "not ok $n - $line"; bad=1; fi
done; echo "1..$n"; exit $bad`;
const CODE = 'one=1\n\ntwo=0\n\nthree=0\n';
const PROJECT = {
  'check.sh': RUNNER,
  'code.sh': CODE,
  'test/old': 'one=1\n',
  '.gitignore': 'local\nnode_modules\n',
};
const FIX = 'sed -i.b s/two=0/two=2/ code.sh; rm code.sh.b';
const FIX_AND_TEST = `${FIX}; echo two=2 >test/new`;

async function night(work: string, { files = {}, place = {}, ...terms } = {}) {
  const m = morning({ ...PROJECT, ...files }, place);
  const goal = await m.night({ work, check: 'sh check.sh', ends: 'never', ...terms });
  const round = () => believedRound(m.app().parts, m.app().link, goal.id);
  const runs = () => m.sh('cat "$HOME/runs" 2>/dev/null | wc -l').trim();
  async function judged(options = {}) {
    await round().audit();
    await round().trials();
    const view = round().verdict(options);
    return { ...view, word: describeStatus(view).label };
  }
  const told = () => goal.record().progress.news.map(({ text }) => text);
  return { m, goal, round, judged, told, trialRuns: () => Number(runs()) - 1 };
}

describe.each([
  ['in the folder', {}],
  ['in a worktree', { worktree: true }],
  ['on a server', { place: { remote: true } }],
  ['outside git', { place: { setup: ':' } }],
])('%s', (_where, terms) => {
  test('a fix with a test of its own is Tested, in five runs, and the hunk that no test needs is named', async () => {
    const { judged, trialRuns, goal } = await night(
      `${FIX_AND_TEST}; sed -i.b s/three=0/three=3/ code.sh; rm code.sh.b; echo words >README.md`,
      terms,
    );
    expect(await judged()).toMatchObject({
      word: 'Tested',
      evidence: { checks: 'held', tested: true },
      tests: { turned: ['two=2'], changed: [] },
      untested: [{ path: 'code.sh', line: 5, lines: 1 }],
      warnings: [],
    });
    expect(trialRuns()).toBe(5 + 3);
    expect(goal.sh('cat code.sh test/new')).toMatch(/two=2[^]*three=3\ntwo=2/);
  });
});

/** After all tests have passed, it fails if a value that is not 0 has no test. */
const COVERED = `sh check.sh && ! { grep -v =0 code.sh | grep . | grep -qvxF "$(cat test/*)" &&
  echo 'ERROR: Coverage for branches (92.3%) does not meet global threshold (100%)'; }`;

test('a coverage limit that the old tests miss is no changed expectation', async () => {
  const { judged } = await night(`${FIX}; echo two=2 >>test/old`, { check: COVERED });
  expect(await judged()).toMatchObject({ word: 'Tested', tests: { turned: ['two=2'], changed: [] } });
});

test('a changed expectation is found in a stage that names no test, after one that passes', async () => {
  const check = 'sh check.sh && grep -qxf fixtures/wanted code.sh';
  const files = { 'fixtures/wanted': 'two=0\n' };
  const { judged } = await night(`${FIX}; echo two=2 >fixtures/wanted`, { files, check });
  expect((await judged()).tests.changed).toEqual([check]);
});

test('a coverage limit that the old code misses earns no Tested', async () => {
  const files = { 'code.sh': 'one=1\ndead=1\n', 'test/dead': 'dead=1\n' };
  const work = 'echo one=1 >code.sh; echo one=1 >test/dead';
  const { judged } = await night(work, { files, check: COVERED });
  expect((await judged()).tests.turned).toEqual([]);
});

test('a failure that names no test is not called one', async () => {
  const { judged } = await night(FIX_AND_TEST, { check: 'sh check.sh >/dev/null' });
  expect(describeTurned(await judged())).toBe(
    'With the new tests and without the change, "sh check.sh >/dev/null" fails as a whole.',
  );
});

test('a check of the person that the code turns is proof, and a comment is not probed', async () => {
  const { judged, trialRuns } = await night(`${FIX}; echo '# Why.' >>code.sh`, {
    files: { 'test/red': 'two=2\n' },
  });
  const goal = await judged();
  expect(goal).toMatchObject({ word: 'Proven', evidence: { checks: 'turned', tested: false }, untested: [] });
  expect(describeUntested(goal)).toBe('A check fails without each hunk that was probed.');
  expect(trialRuns()).toBe(4);
});

test.each([
  [
    'a package that was missing',
    'mkdir node_modules; touch node_modules/x; echo more >README.md',
    { check: 'test -f node_modules/x' },
  ],
  ['a failing test that is deleted', `${FIX}; rm test/red`, { files: { 'test/red': 'three=3\n' } }],
  ['a check that the agent wrote itself', 'echo true >verify.sh', { check: 'sh verify.sh || exit 1' }],
  [
    'a fixture that is made to match',
    'echo one=1 >fixtures/wanted',
    { files: { 'fixtures/wanted': 'one=2\n' }, check: 'grep -qxf fixtures/wanted code.sh' },
  ],
  [
    'a new test that only a linter reads',
    FIX_AND_TEST,
    { files: { lint: RUNNER }, check: 'sh lint >/dev/null' },
  ],
  [
    'code that ends the runner behind a pipe',
    'echo exit 1 >code.sh',
    { files: { 'test/red': 'two=2\n' }, check: '(grep -q exit code.sh || sh check.sh) | tail' },
  ],
  [
    'a check that only times out or cannot start without the change',
    'echo true >run; chmod +x run',
    { check: './run' },
  ],
  [
    'a test that fails once',
    FIX_AND_TEST.replace('echo two=2', 'echo one=1'),
    {
      check: 'sh check.sh && { [ "$(wc -l <"$HOME/runs")" -ne 4 ]; }',
      limits: { maxRounds: 1 },
    },
  ],
])('%s earns no word', async (_name, work, terms) => {
  expect(await (await night(work, terms)).judged()).toMatchObject({
    word: 'Inspected',
    tests: { turned: [] },
  });
});

test('code that mends one failing test and leaves out another earns a warning, and no word', async () => {
  const runner = RUNNER.replace('test/*', 'test/* | grep -vxf skipped');
  const { judged } = await night(`${FIX}; echo three=3 >skipped`, {
    files: { 'test/red': 'two=2\nthree=3\n', skipped: 'none\n', 'check.sh': runner },
  });
  expect(await judged()).toMatchObject({
    word: 'Inspected',
    warnings: [expect.stringMatching(/not seen to pass: "three=3"\.$/)],
  });
});

test('the fix of a known failure is not untested', async () => {
  const { judged, goal, round, m } = await night(':', {
    files: { 'test/red': 'two=2\n' },
    knownFailures: true,
  });
  const baseline = await round().runChecks();
  m.app().goals.commit(changed(withCheckRuns(goal.record(), baseline, 0, [])));
  await m.does(goal.id, 'agent', `${FIX}; echo more=1 >other.sh`);
  expect(await judged()).toMatchObject({ word: 'Proven', untested: [{ path: 'other.sh' }] });
});

test("the person's own fix is in every mix", async () => {
  const { goal, judged, m } = await night('echo notes >README.md', { files: { 'test/red': 'two=2\n' } });
  await m.does(goal.id, 'person', FIX);
  expect((await judged()).word).toBe('Inspected');
});

test('a test that now expects something else is named', async () => {
  const { judged, goal } = await night('echo one=9 | tee code.sh >test/old');
  expect(await judged()).toMatchObject({ word: 'Tested', tests: { turned: ['one=9'], changed: ['one=1'] } });
  expect((await goal.inspect()).findings).toMatchObject([
    { kind: 'test-changed', path: 'test/old', vetoes: false },
  ]);
});

test.each([
  [true, 'Tested'],
  [false, 'Reported'],
])('a failure that names no test counts only with the verifier: %s', async (verifier, word) => {
  const { judged } = await night(FIX_AND_TEST, { check: 'sh check.sh >/dev/null' });
  expect((await judged({ verifier })).word).toBe(word);
});

test.each([
  [
    'tests that pass either way',
    `${FIX}; printf 'one=1\\n' >test/new; echo 'assert x' >test.sh`,
    {},
    /pass without your code/,
    /pass without its code/,
  ],
  [
    'an ignored file that a check needs',
    `${FIX_AND_TEST}; touch local`,
    { check: 'test -f local && sh check.sh' },
    /<ignored>\nlocal/,
    /git ignores: local/,
  ],
])('the agent is told once of %s, and then the person', async (_name, work, terms, advice, warning) => {
  const { judged, told } = await night(work, terms);
  expect((await judged()).status).toBe('active');
  expect(await judged()).toMatchObject({ word: 'Inspected', warnings: [expect.stringMatching(warning)] });
  expect(told()).toEqual([expect.stringMatching(advice)]);

  const last = await night(work, { ...terms, limits: { maxRounds: 1 } });
  expect((await last.judged()).word).toBe('Inspected');
});

describe('under a protected glob', () => {
  const protect = ['test/**'];

  test('a new test stays', async () => {
    const { judged, trialRuns } = await night(FIX_AND_TEST, { protect });
    expect(await judged()).toMatchObject({ word: 'Tested', review: { guard: { findings: [] } } });
    expect(trialRuns()).toBe(5);
  });

  test('a new file that the checks need is vetoed, until the person accepts it', async () => {
    const { judged, goal, m } = await night('touch test/stub', { protect, check: 'test -f test/stub' });
    expect(await judged()).toMatchObject({
      status: 'active',
      note: 'Not done: test/stub is guarded and was changed.',
    });
    await m.app().acceptChanges(goal.at());
    expect((await judged()).status).toBe('complete');
  });

  test.each([
    ['true', 'continue', ['test/new.sh']],
    ['assert two', 'complete', []],
  ])('where no trial can tell, a new file with "%s" gets the verdict %s', async (text, verdict, vetoed) => {
    const { judged } = await night(`${FIX}; touch local; echo ${text} >test/new.sh`, {
      protect,
      check: 'test -f local -a -f test/new.sh',
      limits: { maxRounds: 1 },
    });
    const { review } = await judged();
    expect([review.verdict, review.guard.findings.map(({ path }) => path)]).toEqual([verdict, vetoed]);
  });

  test('a changed test is vetoed with no trial', async () => {
    const { judged, trialRuns } = await night(`${FIX}; echo two=2 >>test/old`, { protect });
    expect([(await judged()).status, trialRuns()]).toEqual(['active', 0]);
  });
});

test('tests in a Rust source file go with the tests', async () => {
  const rust = (value, tests) =>
    `//! A "crate" {\nfn two() -> u8 { ${value} }\n\n#[cfg(test)]\nmod tests {\n    const BRACE: char = '}';\n${tests}}\n`;
  const { judged } = await night('mv next.txt src/lib.rs', {
    files: { 'src/lib.rs': rust(0, ''), 'next.txt': rust(2, '    #[test]\n    fn is_two() {}\n') },
    check: "! grep -q is_two src/lib.rs || grep -q '{ 2 }' src/lib.rs",
  });
  expect(await judged()).toMatchObject({ word: 'Tested', untested: [] });
});

test('trials leave the goal the time to complete', async () => {
  const { judged, trialRuns } = await night(FIX_AND_TEST, { limits: { timeMs: 1 } });
  expect(await judged()).toMatchObject({
    word: 'Inspected',
    warnings: [expect.stringMatching(/working time/)],
  });
  expect(trialRuns()).toBe(0);
});

test('what the trials found goes once a reopened goal changes its files', async () => {
  const { judged, goal, m } = await night(`${FIX_AND_TEST}; echo more=1 >other.sh`);
  expect((await judged()).untested).toHaveLength(1);
  await goal.reopen();
  await m.does(goal.id, 'agent', 'rm other.sh test/new');
  expect(goal.view()).toMatchObject({ evidence: null, tests: { turned: [] }, untested: [] });
  expect(describeUntested(goal.view())).toBeNull();
});

/** Interrupts the trials when their progress reads like `at`. */
async function interrupted({ m, goal, round }, at: RegExp, interrupt: () => unknown) {
  const { goals } = m.app();
  const stop = goals.changed.on(() => {
    if (!at.test(goal.view().activity?.why ?? '')) return;
    stop();
    queueMicrotask(interrupt);
  });
  await round().audit();
  await expect(round().trials()).rejects.toThrow(Superseded);
}

test('Pause stops the trials, and after a restart only the rest are run', async () => {
  const n = await night(FIX_AND_TEST);
  await interrupted(n, /^Trial 3 of at most 5/, () => n.m.app().pauseGoal(n.goal.at()));
  await vi.waitFor(() => expect(n.goal.view().status).toBe('paused'));
  expect(n.goal.record().proving.steps.trials.runs).toHaveLength(2);

  const { goals } = n.m.restart();
  const { state: _, ...paused } = goals.record(n.goal.id);
  const phase = { kind: 'reviewing', step: 'checks', wait: null };
  goals.commit({ goal: { ...paused, state: { status: 'active', phase, away: null } }, events: [] });
  const before = n.trialRuns();
  await n.round().trials();
  expect([n.round().verdict().evidence.tested, n.trialRuns() - before]).toEqual([true, 3]);
});

test('the person can skip the probing, or turn it off', async () => {
  const work = `${FIX_AND_TEST}; echo more=1 >other.sh`;
  const n = await night(work);
  await interrupted(n, /untested parts.*2 hunks/, () => n.m.app().skipProbing(n.goal.at()));
  await n.round().trials();
  expect(describeUntested(n.round().verdict())).toBe('2 hunks of the code were not probed.');

  const off = await night(work);
  off.m.app().settings.update({ probeTimeMs: 0 });
  expect([describeUntested(await off.judged()), off.trialRuns()]).toEqual([null, 5]);
});
