import { Refusal } from '../../shared/errors';
import { accessTo } from '../control/file-access';
import type { GoalRecord } from '../goals/record';
import { workspaceOf } from '../loop/workspace';
import { OpenCodeError } from '../opencode/api';
import { GuardFailure } from '../proof/checkpoints';
import { writePullRequestReport } from '../proof/pull-request-report';
import { redactorFor } from '../proof/redact';
import type { Parts } from './plan';

/** A report needs no server: where the checkpoints are out of reach, it says that the files are not known. */
export async function pullRequestReport(parts: Parts, goal: GoalRecord): Promise<string> {
  const { history } = goal.files;
  const files =
    history &&
    (await accessTo(parts, goal)
      .then((link) => parts.prover.checkpoints.diff(workspaceOf(goal, link), history, { patches: false }))
      .catch((error: unknown) => {
        if ([GuardFailure, OpenCodeError, Refusal].some((known) => error instanceof known)) return null;
        throw error;
      }));
  return writePullRequestReport(parts.goals.view(goal), files, redactorFor(parts.env));
}
