import type { CheckResult } from '../../shared/proof';
import type { DataFolder } from '../storage/data-folder';
import type { Log } from '../system/log';
import { runCheck } from './checks/run';
import { Guard } from './guard/guard';
import { fitObjective } from './judges/distil';
import { chooseAuditor } from './judges/model-choice';
import { rule } from './judges/rule';
import type { Prover, Workspace } from './prover';
import { redactorFor } from './redact';

interface ProverOptions {
  folder: Pick<DataFolder, 'root' | 'path'>;
  log: Log;
  /** The environment of checks. Its secrets are masked in their output. */
  env?: NodeJS.ProcessEnv;
}

export function createProver({ folder, log, env = process.env }: ProverOptions): Prover {
  const guard = new Guard(folder, log);
  const redact = redactorFor(env);

  /** One after the other, since they share a folder; and all of them, so that one round can mend every failure. */
  async function runAll(workspace: Workspace, signal: AbortSignal): Promise<CheckResult[]> {
    const results: CheckResult[] = [];
    for (const check of workspace.checks) results.push(await runCheck(check, workspace, redact, signal));
    return results;
  }

  return {
    captureBaseline: (workspace, signal) => guard.capture(workspace, signal),
    releaseBaseline: (workspace, baseline) => guard.release(workspace, baseline),
    runChecks: async (workspace, signal) =>
      workspace.checks.length === 0 ? [] : guard.around(workspace, signal, () => runAll(workspace, signal)),
    inspect: (workspace, baseline, signal) => guard.inspect(workspace, baseline, signal),
    diff: (workspace, baseline, path) => guard.diff(workspace, baseline, path),
    chooseAuditor,
    fitObjective,
    audit: (evidence, judge) => rule('auditor', evidence, judge, redact),
    verify: (evidence, judge) => rule('verifier', evidence, judge, redact),
  };
}
