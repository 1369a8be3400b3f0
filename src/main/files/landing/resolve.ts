import { Refusal } from '../../../shared/errors';
import { contains, resolve, treeOf } from '../../git/history';
import { unmergedIn } from '../../git/status';
import { beginMerge, NO_HOOKS } from '../../git/writing';
import type { Job, Merged, Pushing } from '../api';
import type { Checkpoints } from '../checkpoints';
import { treeIn } from '../checkpoints/store';
import { NO_CHOICES } from './choices';
import { combine } from './combine';
import { commitTree, handOver } from './commit';
import { proposeMessage } from './message';
import { filesIn } from './plan';
import { findRoute } from './pull-request';
import { gitIn, readSource } from './source';

/** Brings the person's branch, or a pull request's branch and base, into a worktree, for the agent to resolve what a landing failed on. */

export async function commitInWorktree(checkpoints: Checkpoints, job: Job): Promise<void> {
  const source = await readSource(checkpoints, job.goal, job.access);
  const { store, now, goal } = source;
  const { commit: head = null, merging } = now.head ?? {};
  const git = gitIn(job, store, store.info.top).with(NO_HOOKS);
  const { tree: own, edits } = await combine(source, head, { ...NO_CHOICES, withMyEdits: true });
  // An earlier merge is concluded with the files as they are.
  const tree = merging ? treeIn('git', now) : own;
  if (!head || (!merging && tree === (await treeOf(git, head)))) return;
  await handOver(source, tree, head);
  const message = proposeMessage(goal, filesIn(edits), store.redact);
  const commit = await commitTree(git, { tree, message }, [head, merging ?? null]);
  await git.run(['update-ref', '-m', 'commit: before a merge', 'HEAD', commit, head]);
  await git.run(['reset', '--quiet']);
}

export async function mergeIntoWorktree(checkpoints: Checkpoints, job: Job, pr: Pushing): Promise<Merged> {
  const { store, git: theirs } = await readSource(checkpoints, job.goal, job.access);
  const git = gitIn(job, store, store.info.top).with(NO_HOOKS);
  const route = pr && (await findRoute(git, job.goal, pr.base));
  const targets = route ? [route.pushedTip, route.baseTip] : [await theirs.line(['rev-parse', 'HEAD'])];
  const [head, merging] = await Promise.all([git.line(['rev-parse', 'HEAD']), resolve(git, 'MERGE_HEAD')]);
  const missing: string[] = [];
  for (const target of targets) if (target && !(await contains(git, head, target))) missing.push(target);
  const result = merging || !missing[0] ? null : await beginMerge(git, missing[0]);
  const conflicts = await unmergedIn(git);
  if (!result || result.exitCode === 0 || conflicts.length > 0)
    return { conflicts, isPartial: missing.length > 1 };
  throw new Refusal('conflict', `Your branch could not be merged into the worktree. ${git.causeOf(result)}`);
}
