import { existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { runningGoal, view } from '../../test/fake/goal';
import { Emitter } from '../main/system/emitter';
import { blockerCommand } from '../main/system/sleep-blocker';
import { stayingAwake } from './stay-awake';

const PATIENT = { timeout: 30_000 };
const WORKING = { ...view(runningGoal()), activity: { kind: 'working' } };

/** `program` stands in for the system's own, which no test may ask to hold this machine. */
function start(program: string | null) {
  const bin = mkdtempSync(join(tmpdir(), 'goalkeeper-awake-'));
  const [name] = blockerCommand(process.platform, {});
  if (program)
    writeFileSync(join(bin, name), `#!/bin/sh\ncd "$PATH"; PATH=/bin:/usr/bin\n${program}`, { mode: 0o755 });
  const state = { goals: [] as unknown[], keepAwake: true };
  const events = new Emitter();
  const services = {
    env: { PATH: bin },
    events,
    settings: { get: () => state },
    goals: { unarchived: () => state.goals, summary: () => state.goals[0] },
  };
  const said: string[] = [];
  const runtime = stayingAwake({ services, stop: async () => {} } as never, (text) => said.push(text));
  onTestFinished(() => runtime.stop().then(() => rmSync(bin, { recursive: true, maxRetries: 5 })));
  const change = (next: Partial<typeof state>) => (
    Object.assign(state, next),
    events.emit({ type: 'goals' })
  );
  return { runtime, said, change, has: (file: string) => () => existsSync(join(bin, file)) };
}

describe.skipIf(process.platform === 'win32')('with no window', () => {
  test('the machine is held while a goal works, and let go when it ends, at the setting and at a stop', async () => {
    const { runtime, said, change, has } = start(
      'while [ "$1" != /bin/sh ]; do shift; done; touch held; "$@"; rm held; touch tried',
    );
    await expect.poll(has('tried'), PATIENT).toBe(true);
    for (const end of [
      () => change({ goals: [] }),
      () => change({ keepAwake: false }),
      () => runtime.stop(),
    ]) {
      change({ goals: [WORKING], keepAwake: true });
      await expect.poll(has('held'), PATIENT).toBe(true);
      await Promise.resolve(end());
      await expect.poll(has('held'), PATIENT).toBe(false);
    }
    expect(said).toEqual([]);
  });

  test.each([
    [null, 'is not installed'],
    ['echo "Failed to inhibit: Access denied" >&2; exit 1', 'Access denied'],
    ['exit 3', 'exit code 3'],
  ])('the start says why it cannot be held: %s', async (program, cause) => {
    const { said } = start(program);
    await expect.poll(() => said, PATIENT).toEqual([expect.stringContaining(cause)]);
  });
});
