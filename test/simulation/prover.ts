import type { Evidence, Judge, Prover, Ruling } from '../../src/main/proof/prover';
import { sleep, type Clock } from '../../src/main/system/clock';
import type { World } from './world';

const VERDICTS = ['continue', 'complete', 'blocked', 'wait'] as const;

/** Stands in for the shell and git. A check passes once the task that it names is done. */
export function fakeProver({ projects, random }: World, clock: Clock): Prover {
  const takeTime = (signal: AbortSignal) => sleep(clock, random.between(1, 150), signal);
  const rule = async ({ objective, checks }: Evidence, judge: Judge): Promise<Ruling> => {
    const system = checks.length > 0 ? 'gullible' : 'honest';
    const { text, error } = await judge.ask({ system, prompt: objective, tools: 'none', timeoutMs: 60_000 });
    const verdict = VERDICTS.find((each) => each === text);
    if (!verdict) return { error: error ?? { kind: 'other', message: 'No verdict.', retryAt: null } };
    return { judgement: { verdict, note: verdict, criteria: [], waitSeconds: 5, model: judge.model } };
  };
  return {
    async captureBaseline(_workspace, signal) {
      await takeTime(signal);
      return {};
    },
    releaseBaseline: async () => {},
    diff: async () => '',
    async runChecks({ directory, checks }, signal) {
      await takeTime(signal);
      return checks.map(({ command }) => {
        const passed = projects.get(directory)!.isDone(command);
        return {
          command,
          outcome: passed ? 'passed' : 'failed',
          exitCode: passed ? 0 : 1,
          output: '',
          durationMs: 1,
        };
      });
    },
    async inspect({ directory }, _baseline, signal) {
      await takeTime(signal);
      const state = [...projects.get(directory)!.stepsDone].join();
      return { state, changedFiles: [], changedCount: 0, findings: [], note: null };
    },
    chooseAuditor: () => 'fake/small',
    fitObjective: async () => null,
    audit: rule,
    verify: (evidence, judge) =>
      rule(evidence, { ...judge, ask: (question) => judge.ask({ ...question, tools: 'read-only' }) }),
  };
}
