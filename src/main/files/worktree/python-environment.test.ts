import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { morning } from '../../../../test/support/morning';
import { trialOf } from '../../../../test/support/trial';
import { workspaceOf } from '../workspace';

const FILES = {
  '.gitignore': '.venv\nenv\n__pycache__\n',
  'pyproject.toml': '',
  'src/app.py': 'print("old")\n',
};
const work = 'echo \'print("newer")\' > src/app.py';

/** As with pip, `develop` has the path of the environment that it writes to. */
const withEnvironment = (folder: string) =>
  morning(FILES, {
    setup: `git init -qb main && git add -A && git commit -qm Start; python3 -m venv --without-pip ${folder}
    bin=$(cd ${folder}/bin; pwd)
    printf '#!/bin/sh\\necho "$PWD/src" > "$(echo "%s"/../lib/*/site-packages)/app.pth"\\n' "$bin" > "$bin/develop"
    chmod +x "$bin/develop"; "$bin/develop"`,
  });

test.each([
  { folder: '.venv', worktree: { setup: 'develop' } },
  { folder: '.venv', worktree: { setup: '.venv/bin/develop', copy: ['.venv/**'] } },
  { folder: '../outside', worktree: {} },
])(
  "a worktree runs its own code, and leaves the person's environment alone: %j",
  async ({ folder, worktree }) => {
    const project = withEnvironment(folder);
    const searchPath = project.sh(`cd ${folder}/bin; pwd`);
    const goal = await project.night({ worktree, searchPath, check: 'python -m app', work });
    const record = goal.record();
    const { shell } = workspaceOf(record, project.app().link);
    const options = { cwd: record.directory, timeoutMs: 30_000, maxOutputChars: 1000 };
    const { output } = await shell.run('python -m app; echo "$VIRTUAL_ENV"; git status --short', options);
    expect(output).toBe(`newer\n${record.directory}/.venv\n M src/app.py\n`);
    expect(await (await trialOf(project, goal)).run()).toBe('old');
    expect(project.sh(`${folder}/bin/python -m app`)).toBe('old');
  },
);

test('the set-up may replace the copy, and under any name it does not keep a landed worktree', async () => {
  const project = withEnvironment('env');
  const goal = await project.night({
    worktree: { setup: 'develop; echo "$UV_VENV_CLEAR" > env/may-replace' },
    searchPath: `${project.root}/env/bin`,
    work: `${work}; touch env/bin/installed`,
  });
  expect(goal.sh('cat env/may-replace')).toBe('1');
  await goal.land();
  expect(existsSync(goal.directory)).toBe(false);
});

test.each(['.', 'src'])(
  "an environment made in the project's folder %s runs the worktree's code",
  async (folder) => {
    const project = withEnvironment(folder);
    const searchPath = project.sh(`cd ${folder}/bin; pwd`);
    const goal = await project.night({ worktree: { setup: 'true' }, searchPath, work });
    expect(goal.sh('.venv/bin/python -m app')).toBe('newer');
  },
);

test('ignored work beside an environment keeps a landed worktree', async () => {
  const project = morning({ '.gitignore': 'pyvenv.cfg\nbin\n*.db\n', 'api/app.py': '' });
  const goal = await project.night({
    worktree: true,
    work: 'cd api; mkdir bin; touch pyvenv.cfg bin/python; echo 1 > app.py; echo rows > data.db',
  });
  await goal.land();
  expect(existsSync(`${goal.directory}/api/data.db`)).toBe(true);
});
