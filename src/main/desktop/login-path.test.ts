import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, it } from 'vitest';
import { withLoginPath } from './login-path';

describe.skipIf(process.platform === 'win32')("the login shell's PATH", () => {
  const home = mkdtempSync(join(tmpdir(), 'goalkeeper-home-'));
  writeFileSync(join(home, '.bash_profile'), 'printf "Welcome"; export PATH="$HOME/my tools:/usr/bin:/bin"');
  const env = { HOME: home, SHELL: '/bin/bash', PATH: '/bin:/launcher' };
  afterAll(() => rmSync(home, { recursive: true }));

  it("goes before the launcher's, whatever the start-up files print", async () => {
    expect((await withLoginPath(env)).PATH).toBe(`${home}/my tools:/usr/bin:/bin:/launcher`);
  });

  it.each([{ TERM: 'xterm' }, { SHELL: '/no/such/shell' }, { SHELL: '/usr/bin/false' }])(
    'is left out with %j',
    async (more) => {
      expect((await withLoginPath({ ...env, ...more })).PATH).toBe(env.PATH);
    },
  );
});
