import { once } from 'node:events';
import { tmpdir } from 'node:os';
import { expect, onTestFinished, test, vi } from 'vitest';

test('on Windows, a program ends even where taskkill cannot be run', async () => {
  const platform = vi.spyOn(process, 'platform', 'get').mockReturnValue('win32');
  vi.resetModules();
  const { startProgram } = await import('./process-tree').finally(() => platform.mockRestore());
  const tree = startProgram(process.execPath, ['-e', 'setTimeout(() => {}, 5000)'], {
    cwd: tmpdir(),
    env: process.env,
  });
  const exited = once(tree.root, 'exit');
  vi.stubEnv('PATH', '');
  onTestFinished(() => void vi.unstubAllEnvs());
  await tree.end();
  expect(await exited).toEqual([null, 'SIGKILL']);
});
