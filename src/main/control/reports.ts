import type { FileDiff } from '../../shared/checkpoint';
import { Refusal } from '../../shared/errors';
import type { Goal } from '../../shared/goal';
import { fromFolder } from '../files/change/change';
import { infoOf } from '../files/checkpoints/store-info';
import { criteriaToName } from '../files/landing/message';
import { workspaceOf } from '../files/workspace';
import { Git } from '../git/runner';
import { headOfWorktree } from '../git/status';
import { askedOf } from '../goals/files/operation';
import type { GoalRecord } from '../goals/record/record';
import { OpenCodeError } from '../opencode/api';
import { descriptionIn, withProof, writePullRequestReport } from '../proof/report/pull-request';
import { FileFailure } from '../system/file-system/api';
import { withKeyRules } from '../system/key-rules';
import { redactorFor } from '../system/redact';
import type { Services } from './services';

type Parts = Pick<Services, 'goals' | 'files' | 'prover' | 'env'>;

/** A report needs no server, so what is out of reach is only not known. */
function unknown(error: unknown): null {
  if ([FileFailure, OpenCodeError, Refusal].some((known) => error instanceof known)) return null;
  throw error;
}

export async function pullRequestReport(
  parts: Parts,
  goal: GoalRecord,
  written?: string,
  closed?: { title: string; body: string } | null,
): Promise<string> {
  const redact = await withKeyRules(redactorFor(parts.env));
  const view = { ...parts.goals.view(goal), criteria: criteriaToName(goal) };
  // Where it replaces a closed one, what was written tells only what the follow-up adds.
  const before = closed && (descriptionIn(closed.body) || (written && closed.title));
  const description = [before, written].filter(Boolean).join('\n\n');
  if (description) return withProof(description, view, redact);
  const { history } = goal.files;
  const files =
    history &&
    (await parts.files
      .accessTo(goal)
      .then((link) => {
        const latest = parts.goals.record(goal.id).files.history ?? history;
        return parts.prover.checkpoints.diff(workspaceOf(goal, link), latest, { patches: false });
      })
      .catch(unknown));
  return writePullRequestReport(view, files?.filter(isLanding(goal)) ?? null, redact);
}

/** Once a landing has made its commit, that says which files are in it. */
function isLanding(goal: GoalRecord): (file: FileDiff) => boolean {
  const asked = askedOf(goal);
  if (asked?.kind !== 'landing' || !('leftOut' in asked.step) || !goal.files.history)
    return ({ leftOut }) => !leftOut;
  const { prefix } = infoOf(goal.files.history);
  const leftOut = new Set(asked.step.leftOut.map((path) => fromFolder(prefix, path)));
  return ({ path }) => !leftOut.has(path);
}

/** The goal, with the branch that its worktree is on now. The agent may have left the one that it was given. */
export async function onItsBranch(parts: Parts, goal: GoalRecord): Promise<Goal> {
  const view = parts.goals.view(goal);
  const { worktree } = view;
  if (!worktree || worktree.removed) return view;
  const head = await parts.files
    .accessTo(goal)
    .then((link) => headOfWorktree(new Git(link, { cwd: worktree.repository }), worktree.path))
    .catch(unknown);
  if (!head) return view;
  return {
    ...view,
    worktree: { ...worktree, branch: head.branch ?? `detached at ${head.commit.slice(0, 7)}` },
  };
}
