import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { runningGoal } from '../../../../test/fake/goal';
import { guardedFolder } from '../../../../test/support/guarded-folder';
import type { CheckResult } from '../../../shared/proof';
import { runCheck } from '../../proof/checks/run';
import { baselineProblem, withBaseline } from './best';
import { requireEditableMetric, requireUsableMetric } from './edit';
import { readRun, toRun, withRun } from './reading';
import type { Sample } from './record';
import { metricViewOf } from './standing';

const captured = (name: string) =>
  readFileSync(new URL(`../../../../test/fixtures/metric-output/${name}.txt`, import.meta.url), 'utf8');
const ran = (output: string, more: Partial<CheckResult> = {}): CheckResult => ({
  command: 'x',
  outcome: 'passed',
  exitCode: 0,
  output,
  durationMs: 1,
  ...more,
});
const read = (output: string, wanted = {}) => readRun(ran(output), wanted).reading;
const after = (first: string, next: string, line: string | null = null) =>
  read(next, { line, source: readRun(ran(first), { line }).source });

test.each([
  ['hyperfine', 'lower', 53.2, 'ms'],
  ['hyperfine-once', 'lower', 53.7, 'ms'],
  ['go-bench', 'lower', 4007, 'ns/op'],
  ['cargo-bench', 'lower', 1900.21, 'ns/iter'],
  ['criterion', 'lower', 7.0235, 'µs'],
  ['criterion-change', 'lower', 6.1003, 'µs'],
  ['criterion-two', 'higher', 22.081, 'MiB/s'],
  ['pytest-benchmark', 'lower', 152.4588, 'us'],
  ['pytest-benchmark', 'higher', 6.5591, 'Kops/s'],
  ['vitest-bench', 'lower', 0.0195, 'ms'],
  ['vitest-bench', 'higher', 51_309, 'ops/s'],
  ['c8', 'higher', 66.66, '%'],
  ['c8-summary', 'higher', 66.66, '%'],
  ['node-coverage', 'higher', 71.43, '%'],
  ['coverage-py', 'higher', 25, '%'],
  ['go-cover', 'higher', 80, '%'],
  ['size-limit', 'lower', 3.84, 'kB'],
])('%s, where %s is better, gives %d %s', (tool, better, value, unit) =>
  expect(read(captured(tool), { better })).toMatchObject({ value, unit }),
);

test("criterion's second run gives the same figure, and not its change", () =>
  expect(after(captured('criterion'), captured('criterion-change'))).toMatchObject({ value: 6.1003 }));

test.each([
  [captured('hyperfine-two'), { 'sleep 0.05': 52.8, 'sleep 0.1': 101.3 }],
  [captured('go-bench-count'), { BenchmarkFib: 4089, BenchmarkSmall: 24.79 }],
  [captured('pytest-benchmark-two'), { test_small: 1063.3075, test_fib: 148_842.5457 }],
  [captured('size-limit-two'), { core: 3.84, lib: 97 }],
  [captured('criterion-two'), { 'fib 15': 7.1437, 'checksum/of a buffer with a long name': 176.9 }],
  ['parse: 12 ms\nparse all: 30 ms\n3 passed', { 'parse:': 12, 'parse all:': 30, passed: 3 }],
  ['min 3 max 5', { min: 3, max: 5 }],
  ['3 failed, 10 passed in 0.12s', { failed: 3, passed: 10, 'passed in': 0.12 }],
  [
    'pkg: a\nBenchmarkParse-8 9 10 ns/op\npkg: b\nBenchmarkParse-8 9 900 ns/op\nPASS',
    { 'BenchmarkParse #1': 10, 'BenchmarkParse #2': 900 },
  ],
  ['All files | 50 | 3 |\nAll files | 90 | 3 |', { 'All files #1': 50, 'All files #2': 90 }],
  ['5 errors, 3 warnings', { errors: 5, warnings: 3 }],
])('several figures are listed, each with the text that picks it (%#)', (output, figures) => {
  const { value, choices = [] } = read(output);
  expect([value, Object.fromEntries(choices.map((choice) => [choice.name, choice.value]))]).toEqual([
    null,
    figures,
  ]);
  for (const [line, figure] of Object.entries(figures)) expect(read(output, { line }).value).toBe(figure);
});

test.each([
  ['0', null, 0],
  ['3 runs\n1,234.5 ms\n\n', null, 1234.5],
  [`${captured('c8')}42\n`, null, 42],
  [`${captured('py-crash')}1\n`, null, 1],
  ['> app@1.0.0 bench\n> node bench.js\n\n20100 steps\ndone', null, 20_100],
  ['took 1m 30s', null, 90],
  ['took 5s 900ms', 'took', 5900],
  ['took 1 minute, 2 seconds', 'took', 62],
  ['shape (3,4)\n1,234', null, 1234],
  ['latency p50 12ms\nlatency p99 40ms', 'latency', null],
  ['epoch 1 loss 0.5\nepoch 2 loss 0.3\nsaved 1 file', 'loss', 0.3],
  ['n=10: 3 ms\nn=100: 40 ms', 'n=10', 3],
  ['sort x 1,234 ops/sec ±1.20% (90 runs sampled)', 'ops/sec', 1234],
  [captured('go-bench'), 'allocs/op', 0],
  [captured('c8-summary'), 'Branches', 80],
  ['done', null, null],
  ['mean NaN', null, null],
  ['took 5 ms', 'median', null],
])('%j with the line %j gives %s', (output, line, value) => expect(read(output, { line }).value).toBe(value));

test.each([
  ['900 ms', '1.2 s', 1200],
  ['took 1.2s', 'took 900ms', 0.9],
  ['took 59 s', 'took 1m2.5s', 62.5],
  ['1.5 MiB', '512 KiB', 0.5],
  ['2 errors', '1 error', 1],
  ['took 9 ms', 'cache holds 3\ntook 8 ms\n4', 8],
  [captured('hyperfine'), captured('hyperfine-seconds').replace('sleep 1.2', 'sleep 0.05'), 1205],
  ['45,120', 'rows\n12,5\n46,300', 46_300],
  ['0,999', '1,001', 1.001],
  ['900 ms', '12 kB', null],
  ['900 ms', '12', null],
  ['took 9 ms', 'gave up after 2 ms', null],
  ['p99: 40 ms', 'p50: 12 ms', null],
  ['took 9 ms', 'took 9 ms\ntook 1 ms', null],
  ['97', 'Error on line 3', null],
  [captured('go-bench'), captured('go-bench').replace('Fib', 'Nothing'), null],
])('a later run must give the same line, in a unit that converts (%#)', (first, next, value) =>
  expect(after(first, next).value).toBe(value),
);

test.each([
  ['12 problems (10 errors)', '1 problem (1 error)', 'problems', 1],
  ['200 loops, best of 5: 1.2 usec per loop', '500 loops, best of 5: 900 nsec per loop', 'usec', 0.9],
  ['dist/index-BxK3f9aQ.js 143 kB', 'dist/index-DiwrgTda.js 140 kB', 'index', 140],
  ['dist/index-BxK3f9aQ.js 143 kB', 'dist/index-4s-3f9aQ.js 140 kB', 'index-BxK3f9aQ.js', 140],
  ['n=10: 3 ms\nn=100: 40 ms', 'n=10: 3 ms', 'n=100', null],
])('a named line is found again when its unit or its hash changes (%#)', (first, next, line, value) =>
  expect(after(first, next, line).value).toBe(value),
);

test('a command that fails gives no value, even where a pipe hides its exit code', () => {
  const problemOf = (more: Partial<CheckResult>) => readRun(ran('12', more)).reading.problem;
  expect(problemOf({ outcome: 'failed', exitCode: 1 })).toBe('exited with 1');
  expect(problemOf({ outcome: 'timed-out', exitCode: null })).toBe('timed out');
  expect(problemOf({ outcome: 'cannot-start', exitCode: 0 })).toBe('could not start');
  const crashed = { value: null, problem: 'crashed' };
  expect(read('  File "bench.py", line 3\nSyntaxError: invalid syntax')).toMatchObject(crashed);
  expect(after('97', captured('py-crash'))).toMatchObject(crashed);
  expect(after('97', `${captured('py-crash')}3\n`)).toMatchObject(crashed);
});

test('a total in the middle of a long output is found', async () => {
  const rows = ' lib.js | 50 | 50 | 50 | 50 | 3-4\n'.repeat(2_000);
  const { shell, root } = guardedFolder(
    { printed: 'a line of log\n'.repeat(2_000) + captured('c8') + rows },
    ':',
  );
  const result = await runCheck(
    toRun({ command: 'cat printed', timeoutMs: 30_000 }),
    { shell, directory: root },
    String,
  );
  expect(readRun(result).reading.value).toBe(66.66);
});

const metric = { command: 'bench', timeoutMs: 1_000, better: 'lower', target: null } as const;
const sampleOf = (goal, ...outputs: string[]) =>
  outputs.reduce<Sample>((sample, output) => withRun(sample, ran(output), goal), {
    values: [],
    failure: null,
  });

test("the baseline keeps its median's line, and that line cannot be changed", () => {
  const fresh = runningGoal({ metric }, { progress: { prepared: true } });
  const goal = withBaseline(fresh, sampleOf(fresh, 'took 990 ms', 'took 1.1 s', 'took 1.2 s'), 'tree');
  expect(metricViewOf(goal)).toMatchObject({ baseline: 1100, unit: 'ms', baselineLine: 'took 1.1 s' });
  expect(sampleOf(goal, 'took 0.5 s').values).toEqual([500]);
  expect(() => requireEditableMetric(goal, { metric, metricLine: 'other' })).toThrow('only the target');
});

test('a goal whose baseline was stored without a line goes on with the last number', () => {
  const goal = withBaseline(runningGoal({ metric }), { values: [97], failure: null }, 'tree');
  expect(sampleOf(goal, '3 runs\ntotal 80').values).toEqual([80]);
  expect(sampleOf(goal, captured('py-crash')).failure?.problem).toBe('crashed');
});

test('an unclear baseline names the choices', () =>
  expect(baselineProblem(metric, sampleOf(runningGoal({ metric }), captured('size-limit-two')))).toBe(
    'The metric printed several figures. Name one with --metric-line, or pick it with Try in the window: "core" (3.84 kB), "lib" (97 B).',
  ));

test('a number cannot fall by more than all of it', () => {
  const start = (better, percent: number) => () =>
    requireUsableMetric({ metric: { ...metric, better, target: { kind: 'percent', percent } } });
  expect(start('lower', 150)).toThrow('cannot fall by 150%');
  expect(start('lower', 100)).not.toThrow();
  expect(start('higher', 150)).not.toThrow();
});
