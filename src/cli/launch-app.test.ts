import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { launchApp } from './launch-app';

const ON_UBUNTU = `[1:FATAL:setuid_sandbox_host.cc:166] The SUID sandbox helper binary was found, but is not configured correctly. Rather than run without sandboxing I'm aborting now. You need to make sure that /home/jo's apps/chrome-sandbox is owned by root and has mode 4755.`;

it.skipIf(process.platform === 'win32')(
  'a sandbox that cannot start gets its remedy, and no second try without it',
  async () => {
    const root = mkdtempSync(join(tmpdir(), 'goalkeeper-launch-'));
    onTestFinished(() => rmSync(root, { recursive: true }));
    const [electron, starts] = [join(root, 'electron'), join(root, 'starts')];
    writeFileSync(electron, '#!/bin/sh\necho started >>"$STARTS"; echo "$SAYS" >&2; exit 133', {
      mode: 0o755,
    });
    const env = { GOALKEEPER_ELECTRON: electron, SAYS: ON_UBUNTU, STARTS: starts };
    const helper = String.raw`'/home/jo'\''s apps/chrome-sandbox'`;
    await expect(launchApp({ root, dataDir: root, env } as never, null)).rejects.toThrow(
      `sudo chown root ${helper} && sudo chmod 4755 ${helper}`,
    );
    expect(readFileSync(starts, 'utf8')).toBe('started\n');
  },
);
