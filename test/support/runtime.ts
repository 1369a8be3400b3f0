import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Notice } from '../../src/main/notify/notifier';
import type { Endpoint } from '../../src/main/opencode/api';
import { startRuntime } from '../../src/main/runtime';
import { openConfStore } from '../../src/main/storage/conf-store';
import type { Goal } from '../../src/shared/goal';

const WAIT_MS = 100_000;

/** The production runtime in this process, with its notifications and log kept in arrays. */
export async function startTestRuntime(
  options: { server?: Endpoint; dataDir?: string; env?: NodeJS.ProcessEnv; passive?: boolean } = {},
) {
  const dataDir = options.dataDir ?? mkdtempSync(join(tmpdir(), 'goalkeeper-data-'));
  const notices: Notice[] = [];
  const logged: string[] = [];
  const write = (line: string) => void logged.push(line);
  const runtime = await startRuntime({
    dataDir,
    openStore: openConfStore,
    log: { info: write, warn: write, error: write },
    env: options.env ?? process.env,
    keychain: null,
    notifier: { show: async (notice) => void notices.push(notice) },
    server: options.server ?? null,
    passive: options.passive,
  });
  await runtime.execute('updateSettings', { minRoundIntervalMs: 0 });
  const { goals } = runtime.services;

  /** Resolves with the first state of the goal that passes `test`, however briefly it lasts. */
  function until(id: string, test: (goal: Goal) => unknown) {
    return new Promise<Goal>((resolve, reject) => {
      const timer = setTimeout(() => {
        const { status, reason, activity, rounds, note } = goals.get(id);
        reject(
          new Error(
            `Goal ${id} stayed at ${JSON.stringify({ status, reason, activity, rounds, note })}\n${logged.join('\n')}`,
          ),
        );
      }, WAIT_MS).unref();
      const check = () => {
        const goal = goals.find(id);
        if (!goal || !test(goal)) return;
        clearTimeout(timer);
        unsubscribe();
        resolve(runtime.execute('getGoal', { id }));
      };
      const unsubscribe = goals.changed.on(check);
      check();
    });
  }

  return {
    ...runtime,
    dataDir,
    notices,
    logged,
    until,
    settled: (id: string) => until(id, ({ status }) => status !== 'active'),
    /** The id and present revision, as commands take them. */
    at: (id: string) => ({ id, revision: goals.get(id).revision }),
    /** Stops the runtime and deletes its data. */
    dispose: async () => {
      await runtime.stop();
      rmSync(dataDir, { recursive: true, force: true });
    },
  };
}

export type TestRuntime = Awaited<ReturnType<typeof startTestRuntime>>;
