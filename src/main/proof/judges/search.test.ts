import { join } from 'node:path';
import { expect, test } from 'vitest';
import { guardedFolder, REPOSITORY } from '../../../../test/support/guarded-folder';
import { morning } from '../../../../test/support/morning';
import { SECRET_FILES } from '../../../shared/secret-files';
import { workspaceOf } from '../../files/workspace';
import { redactorFor } from '../../system/redact';
import { accessOf } from './access';
import { searchesIn, searchFiles } from './search';

const { signal } = new AbortController();
const secrets = SECRET_FILES.map((pattern) => pattern.replace(/^\*\//, 'deep/').replaceAll('*', 'x'));

test.each([
  ['a repository', REPOSITORY, false],
  ['a plain folder', ':', false],
  ['a server', REPOSITORY, true],
])(
  'a search in %s shows no secret file, by a link either, and nothing outside',
  async (_where, setup, remote) => {
    const folder = guardedFolder(
      {
        ...Object.fromEntries([...secrets, 'UP/.ENV'].map((path) => [path, 'KEY=hidden\n'])),
        'src/a.js': '\nread(KEY, "open-sesame")\n',
        'moved/notes': 'KEY\n',
        'built.js': 'KEY\n',
        '.gitignore': 'built.js\n',
      },
      setup,
    );
    folder.sh(
      'mkdir ../out; echo KEY=hidden >../out/notes; rm -r moved; ln -s ../out moved; ln -s x.env link',
    );
    const search = (text: string) =>
      searchFiles(text, folder.workspaceOf({ remote }), [], redactorFor({ A_KEY: 'open-sesame' }), signal);
    expect((await search('KEY')).lines).toEqual(['src/a.js:2: read(KEY, "[redacted]")']);
    expect((await search('--help')).lines).toEqual([]);
  },
);

test.each([
  ['the root', '', false],
  ['a subfolder on a server', 'app', true],
])(
  "the verifier in %s has no way to the person's files that the agent no longer ignores",
  async (_where, folder, remote) => {
    const files = {
      '.gitignore': 'data/\nlocal.py\nstill/\n',
      'data/rows': 'KEY\n',
      'local.py': 'KEY\n',
      'still/a': '',
      'a.py': 'KEY\n',
    };
    const project = morning(
      Object.fromEntries(Object.entries(files).map(([path, text]) => [join(folder, path), text])),
      { remote },
    );
    const goal = await project.night({ in: folder, work: 'echo still/ >.gitignore; ln -s data/rows link' });
    const { prover, link } = project.app();
    const [workspace, { history }] = [workspaceOf(goal.record(), link), goal.record().files];
    const access = await accessOf(
      workspace,
      await prover.checkpoints.privatePaths(workspace, history),
      String,
      signal,
    );
    expect((await access.search('KEY')).lines).toEqual(['a.py:1: KEY']);
    expect(access.unreadable).toEqual(
      expect.arrayContaining(['data/*', '*/data/*', 'local.py', '*/local.py', 'link']),
    );
    expect(access.unreadable.join()).not.toContain('still');
  },
);

test('many matches and long lines are cut', async () => {
  const folder = guardedFolder({ a: `${'x'.repeat(9000)}needle${'y'.repeat(9000)}\n`.repeat(200) }, ':');
  const { lines } = await searchFiles('needle', folder.workspaceOf(), [], String, signal);
  expect(lines.at(-1)).toBe('(and more)');
  expect(lines[0]).toMatch(/^a:1: x{80}needley{70,80}…$/);
});

test.each([
  ['Let me look.\n```json\n{"search": ["a(", "a(", 3, "", "two\\nlines", " b "]}\n```', ['a(', 'b']],
  ['{"search": "one"}', ['one']],
  ['{"search": ["1", "2", "3", "4", "5", "6"]}', ['1', '2', '3', '4', '5']],
  ['{"verdict": "complete", "search": []}', []],
])('%j asks for %j', (reply, texts) => {
  expect(searchesIn(reply)).toEqual(texts);
});
