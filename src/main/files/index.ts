import { existsSync } from 'node:fs';
import type { Standing } from '../forge/pull-requests';
import { checkoutOf } from '../goals/files/lease';
import type { GoalRecord } from '../goals/record/record';
import { isLocalFolder } from '../opencode/hosting/file-system';
import type { FileAccess, Links } from '../opencode/link';
import type { GoalStore } from '../storage/goal-store';
import { storeUpgrader, type UpgradeParts } from '../storage/migrations/old-store';
import type { Redact } from '../system/redact';
import type { Shell } from '../system/shell';
import type { Files, Job } from './api';
import { subjectLine } from './landing/message';
import { move } from './landing/move';
import { readPlan } from './landing/plan';
import { prepareLanding, type LandingParts } from './landing/prepare';
import { previewOf } from './landing/preview';
import { sendBranch } from './landing/pull-request';
import { commitInWorktree, mergeIntoWorktree } from './landing/resolve';
import { gitIn } from './landing/source';
import { putBack, takeOut } from './landing/take-out';
import { draftText } from './landing/text';
import { startFromResult } from './worktree/follow';
import { remakeWorktree } from './worktree/remake';
import { removeAfter, whyKept } from './worktree/remove';

interface FilesParts extends LandingParts, Pick<UpgradeParts, 'clock' | 'log'> {
  goals: GoalStore;
  connections: Pick<Links, 'open'>;
  localShell: Shell;
  redact: Redact;
  describePullRequest(
    goal: GoalRecord,
    description: string | undefined,
    closed: Standing | null,
  ): Promise<string>;
}

export function createFiles(parts: FilesParts): Files {
  const { goals, connections, checkpoints, localShell } = parts;
  const inCheckout = (job: Job): ReturnType<typeof gitIn> => gitIn(job, parts, checkoutOf(job.goal));
  const upgrade = storeUpgrader(parts);
  return {
    async accessTo(goal): Promise<FileAccess> {
      const access = existsSync(goals.pathOf(goal.id, 'guard'))
        ? { shell: localShell, remote: false, folderExists: isLocalFolder }
        : await connections.open(goal.connectionId);
      await upgrade(goal, access);
      return access;
    },
    upgrade,
    landing: {
      preview: async (goal, access, options) =>
        previewOf(parts, await readPlan(parts, goal, access, options), options),
      draft: async (goal, access, options) =>
        draftText(parts, await readPlan(parts, goal, access, options), options),
      prepare: (...args) => prepareLanding(parts, ...args),
      move: (...args) => move(checkpoints, ...args),
      push(job, step, { draft = false }) {
        const git = inCheckout(job);
        return sendBranch(git, step, job.goal.pullRequest, async (closed) => {
          const title =
            closed?.title ??
            step.title ??
            subjectLine(await git.text(['log', '-1', '--no-show-signature', '--format=%B', step.commit]));
          return { title, body: await parts.describePullRequest(job.goal, step.description, closed), draft };
        });
      },
      takeOut: (job, step) => takeOut(checkpoints, job, step),
      putBack: (job) => putBack(checkpoints, job),
      commitInWorktree: (job) => commitInWorktree(checkpoints, job),
      mergeIntoWorktree: (job, pr) => mergeIntoWorktree(checkpoints, job, pr),
    },
    worktrees: {
      follow: (job, first) => startFromResult(parts, inCheckout(job), job, first),
      remake: (job, signal) => remakeWorktree(checkpoints, inCheckout(job), job, signal),
      whyKept: (job, landed) => whyKept(checkpoints, job, landed),
      remove: (job, landed) => removeAfter(inCheckout(job), job, landed),
    },
  };
}
