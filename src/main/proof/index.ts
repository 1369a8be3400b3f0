import type { DataFolder } from '../storage/data-folder';
import type { Log } from '../system/log';
import { createCheckpoints } from '../files/checkpoints';
import { runCheck } from './checks/run';
import { foldersNamedIn } from './guard/glob-spellings';
import { inspect } from './guard/inspect';
import { watchOf } from './guard/watched';
import { accessOf } from './judges/access';
import { fitObjective } from './judges/distil';
import { instructionsFor } from './judges/instructions';
import { chooseAuditor } from './judges/model-choice';
import { rule } from './judges/rule';
import type { Prover } from './prover';
import { splittingIn } from './trials';
import { redactorFor } from '../system/redact';

interface ProverOptions {
  folder: Pick<DataFolder, 'root' | 'path'>;
  log: Log;
  /** The environment of checks. Its secrets are masked in their output. */
  env?: NodeJS.ProcessEnv;
}

export function createProver({ folder, log, env = process.env }: ProverOptions): Prover {
  const redact = redactorFor(env);
  const checkpoints = createCheckpoints({ folder, log, redact, guard: { foldersNamedIn, watchOf, inspect } });
  return {
    checkpoints,
    withSplit: splittingIn(checkpoints),
    runCheck: (check, workspace, signal) => runCheck(check, workspace, redact, signal),
    chooseAuditor,
    fitObjective,
    auditorInstructions: (terms) => instructionsFor('auditor', terms),
    audit: (evidence, judge) => rule('auditor', evidence, judge, redact),
    async verify(evidence, judge, workspace, history, signal) {
      const withheld = history ? await checkpoints.privatePaths(workspace, history) : [];
      return rule('verifier', evidence, judge, redact, await accessOf(workspace, withheld, redact, signal));
    },
  };
}
