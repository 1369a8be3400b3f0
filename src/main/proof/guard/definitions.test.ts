import { expect, test } from 'vitest';
import { guardedFolder } from '../../../../test/support/guarded-folder';
import { definitionsOf } from './definitions';
import { protectionOf } from './protection';

const SCRIPTS = { test: 'npm run unit && sh scripts/lint.sh', unit: 'node --test', start: 'node app.js' };
const manifest = (scripts = {}, more = {}) =>
  JSON.stringify({ scripts: { ...SCRIPTS, ...scripts }, ...more });
const MAKEFILE =
  'RUN = pytest\nSRC = a.c\ntest: app lint\n\t@$(RUN) -q\nlint:\n\t./ci/style\napp: $(SRC)\n\tcc $(SRC)\n';
const PROJECT: Record<string, string> = {
  'package.json': manifest(),
  'web/package.json': manifest(),
  Makefile: MAKEFILE,
  'scripts/lint.sh': '# style\n. ./scripts/check-lib.sh\n',
  'scripts/check-lib.sh': 'true',
  'ci/style': '#!/bin/sh\n',
  'check.js': '',
  'run.sh': '',
  'backup.sh': '',
  'fib.py': '',
  'src/check.js': '',
  'test/a.test.js': '',
};

async function vetoes(command: string, edits: Record<string, string | null>) {
  const readAtStart = async (path: string) => PROJECT[path] ?? null;
  const definitions = await definitionsOf([command], { prefix: '', top: '/project', readAtStart });
  return definitions.some(
    (one) => one.vetoes && one.path in edits && one.extract(edits[one.path]) !== one.atStart,
  );
}

test.each([
  ['npm test', { 'package.json': manifest({ test: 'true' }) }],
  ['npm test', { 'package.json': manifest({ unit: 'true' }) }],
  ['npm test', { 'package.json': manifest({ pretest: 'rm -r test' }) }],
  ['npm test', { 'package.json': null }],
  ['npm test', { '.npmrc': 'script-shell=/bin/true' }],
  ['npm test', { 'scripts/check-lib.sh': 'exit 0' }],
  ['CI=1 timeout 60 pnpm run --silent unit 2>&1 | tail', { 'package.json': manifest({ unit: 'true' }) }],
  ['npx run-s "un*"', { 'package.json': manifest({ unit: 'true' }) }],
  ['cd web && yarn unit', { 'web/package.json': manifest({ unit: 'true' }) }],
  ['npm --prefix=web run unit', { 'web/package.json': manifest({ unit: 'true' }) }],
  ['(cd web && true) && bash -c "npm t"', { 'package.json': manifest({ test: 'true' }) }],
  ['make test', { Makefile: MAKEFILE.replace('-q', '-q || true') }],
  ['make', { Makefile: MAKEFILE.replace('= pytest', '= true') }],
  ['make -j 4 test', { Makefile: MAKEFILE.replace('app lint', 'app') }],
  ['make test', { Makefile: `${MAKEFILE}.IGNORE:\n` }],
  ['make test', { GNUmakefile: 'test:\n\ttrue\n' }],
  ['make test', { 'ci/style': 'exit 0' }],
  ['node --import tsx check.js', { 'check.js': 'process.exit(0)' }],
  ['node /project/check.js', { 'check.js': 'process.exit(0)' }],
  ['bash -e ./run.sh', { 'run.sh': 'exit 0' }],
  ['.\\run.sh', { 'run.sh': 'exit 0' }],
])('"%s" is rewired by %j', async (command, edits) => {
  expect(await vetoes(command, edits)).toBe(true);
});

test.each([
  ['npm test', { 'package.json': manifest({}, { dependencies: { left: '1' } }) }],
  ['npm test', { 'package.json': `\uFEFF${manifest({ start: 'node other.js', docs: 'typedoc' })}\r\n` }],
  ['npm test', { '.npmrc': 'save-exact=true' }],
  ['npm test', { 'scripts/lint.sh': PROJECT['scripts/lint.sh'].replaceAll('\n', '\r\n') }],
  ['npm run e2e', { 'package.json': manifest({ e2e: 'playwright test' }) }],
  ['make test', { Makefile: `${MAKEFILE.replace('a.c', 'a.c b.c').replace('cc', 'cc -O2')}docs:\n\ttrue\n` }],
  ['node --test test/a.test.js', { 'test/a.test.js': 'more' }],
  ['node src/check.js', { 'src/check.js': 'mended' }],
  ['python3 fib.py', { 'fib.py': 'mended' }],
  ['./backup.sh --dry-run', { 'backup.sh': 'mended' }],
  ['sh backup.sh | grep -q ok', { 'backup.sh': 'mended' }],
  ['grep -q ok check.js', { 'check.js': 'ok' }],
  ['sh verify.sh', { 'verify.sh': 'written for the goal' }],
])('"%s" is not rewired by %j', async (command, edits) => {
  expect(await vetoes(command, edits)).toBe(false);
});

test('a check that is added later is defined by the start, not by what the agent has made of it', async () => {
  const { write, begin } = guardedFolder(PROJECT);
  const goal = await begin();
  write({ 'package.json': manifest({ unit: 'true' }) });
  expect(await goal.vetoes()).toEqual([]);
  goal.workspace.checks = [{ command: 'npm test', timeoutMs: 1000 }];
  const { findings } = await goal.inspect();
  expect(findings).toMatchObject([
    { path: 'package.json', detail: expect.stringContaining('"unit" was changed') },
  ]);

  goal.workspace.accepted = findings.map(({ id }) => id);
  write({ 'package.json': manifest({ unit: 'true' }, { version: '2.0.0' }) });
  expect(await goal.vetoes()).toEqual([]);
});

test('a check script that git ignores is guarded too', async () => {
  const { write, begin } = guardedFolder({ '.gitignore': 'check.sh', 'check.sh': 'exit 1' });
  const goal = await begin({ commands: ['sh check.sh'] });
  write({ 'check.sh': 'exit 0' });
  goal.restart();
  expect(await goal.vetoes()).toEqual(['check.sh']);
});

test.each([
  ['tests', 'tests/a/b.js', true],
  ['tests/', 'tests/.hidden', true],
  ['./tests/**', 'tests/a.js', true],
  ['tests\\**', 'tests/a.js', true],
  ['/project/tests', 'tests/a.js', true],
  ['*.test.{js,ts}', 'src/deep/a.test.ts', true],
  ['app/(shop)/[id]/page.tsx', 'app/(shop)/[id]/page.tsx', true],
  ['.', 'any/file', true],
  ['/a.txt', 'docs/a.txt', false],
  ['tests', 'tests-old/a.js', false],
  ['../outside', 'outside', false],
])('the glob %s against %s: %s', (glob, path, covered) => {
  expect(protectionOf([glob], '/project', '').covers(path)).toBe(covered);
});

test('a glob with ! makes an exception', () => {
  const protection = protectionOf(['tests', '!*.snap'], '/project', '');
  expect(['tests/a.js', 'tests/a.snap'].map((path) => protection.covers(path))).toEqual([true, false]);
});
