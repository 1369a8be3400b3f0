import { describe, expect, test } from 'vitest';
import { COMMIT, guardedFolder, REPOSITORY } from '../../../../test/support/guarded-folder';

const FILES = {
  'tests/a.js': 'a',
  'docs/b.md': 'b',
  'my tests/c.js': 'c',
  'x, y/d.js': 'd',
  'src/e.js': 'e',
};

describe('a glob', () => {
  test('works as people type it', async () => {
    const { home, root, begin } = guardedFolder(
      FILES,
      `${REPOSITORY}; ln -s "$PWD" ../link; ln -s "$PWD" ../other`,
    );
    const goal = await begin({ in: '../link', protect: [`${home}/other/tests`] });
    await goal.does('agent', 'for file in */*; do echo x >"$file"; done');
    const both = ['docs/b.md', 'tests/a.js'];
    for (const [typed, paths] of [
      ['tests/**, docs/**', both],
      ['tests/**,docs/**', both],
      ['tests docs', both],
      ['"tests/**" "docs/**"', both],
      ['"tests/**, docs/**"', both],
      ['{tests,docs}/** !*.md', ['tests/a.js']],
      ["'tests/**'", ['tests/a.js']],
      ['“tests/**”', ['tests/a.js']],
      [`${root}/tests/**`, ['tests/a.js']],
      [`${home}/link/tests`, ['tests/a.js']],
      [`${home}/other/tests`, ['tests/a.js']],
      ['my tests', ['my tests/c.js']],
      ['my tests, docs', ['docs/b.md', 'my tests/c.js']],
      ['x, y/**', ['x, y/d.js']],
    ] as const) {
      goal.workspace.protect = [typed];
      const { findings, warnings } = await goal.stored.inspect();
      const vetoes = findings.filter((one) => one.vetoes).map(({ path }) => path);
      expect({ typed, vetoes, warnings }).toEqual({ typed, vetoes: paths, warnings: [] });
    }
  });

  test('that matches no file gets a warning, which names the near match', async () => {
    const protect = ['test/**', 'TESTS/**', 'docs, *.snap', 'scr/*.JS', '../outside', '.env'];
    const goal = await guardedFolder({ ...FILES, '.gitignore': '.env', '.env': '' }).begin({ protect });
    expect((await goal.stored.inspect()).warnings).toEqual([
      'The protected glob "test/**" matches no file. Did you mean "tests/**"?',
      'The protected glob "TESTS/**" matches no file. Did you mean "tests/**"?',
      'The protected glob "*.snap" matches no file.',
      'The protected glob "scr/*.JS" matches no file.',
      'The protected glob "../outside" matches no file.',
    ]);
  });
});

describe('a protected file is guarded and listed', () => {
  const NESTED = `(cd api; ${REPOSITORY})`;
  const SUBMODULE = 'git -c protocol.file.allow=always submodule -q add ../api api';
  test.each([
    ['in a nested repository', `git init -q; ${NESTED}`],
    ['in a nested repository that is ignored', `git init -q; echo api >.gitignore; ${NESTED}`],
    ['in a repository below a plain folder', NESTED],
    ['in a submodule', `${NESTED}; mv api ..; git init -q; ${SUBMODULE}; ${COMMIT}`],
    ['behind a link', `mv api ..; ln -s ../api api; ${REPOSITORY}`],
    ['as a link', `mv api/test/a.js ..; ln -s ../../../a.js api/test/a.js; ${REPOSITORY}`],
  ])('%s', async (_, setup) => {
    const goal = await guardedFolder({ 'api/test/a.js': 'assert\n' }, setup).begin({
      protect: ['api/test/**'],
    });
    expect(await goal.inspect()).toMatchObject({ changedCount: 0, warnings: [] });
    await goal.does('agent', ': >api/test/a.js; echo x >api/test/b.js');
    const { findings, changedFiles } = await goal.stored.inspect();
    expect(findings.filter(({ vetoes }) => vetoes)).toMatchObject([
      { path: 'api/test/a.js' },
      { path: 'api/test/b.js' },
    ]);
    expect(changedFiles).toHaveLength(2);
    expect((await goal.stored.diff())[0].patch).toMatch(/^diff --git a\/api\/test\/a.js [^]*-assert\n/);
  });

  test('once, where a link leads to it within the project', async () => {
    const goal = await guardedFolder({ 'real/a.js': 'a' }, `ln -s real api; ${REPOSITORY}`).begin({
      protect: ['api/**'],
    });
    await goal.does('agent', 'echo x >api/a.js');
    expect([await goal.changes(), await goal.vetoes()]).toEqual([['modified real/a.js'], ['api/a.js']]);
  });

  test('from the moment that a later glob names a link, which has a warning until then', async () => {
    const goal = await guardedFolder(
      { 'api/a.js': 'a' },
      `mv api ..; ln -s ../api api; ${REPOSITORY}`,
    ).begin();
    expect((await goal.inspect()).warnings).toEqual([expect.stringMatching(/behind a link.*: api\.$/)]);
    goal.workspace.protect = ['api'];
    expect(await goal.inspect()).toMatchObject({ changedCount: 0, warnings: [] });
    await goal.does('agent', 'rm api/a.js');
    expect(await goal.vetoes()).toEqual(['api/a.js']);
  });
});

test('a check script is guarded behind its link', async () => {
  const { begin } = guardedFolder({ 'ci/real': 'exit 1' }, `ln -s ci/real check.sh; ${REPOSITORY}`);
  const goal = await begin({ commands: ['sh check.sh'] });
  await goal.does('agent', 'echo true >ci/real');
  expect(await goal.vetoes()).toEqual(['check.sh']);
});
