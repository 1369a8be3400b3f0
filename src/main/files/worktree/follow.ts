import { Refusal } from '../../../shared/errors';
import { contains } from '../../git/history';
import { Git, type LeasedGit } from '../../git/runner';
import { layoutOf } from '../../git/status';
import { diffTrees } from '../../git/trees';
import { fastForward, NO_HOOKS } from '../../git/writing';
import { landedOf } from '../../goals/files/landing';
import type { GoalRecord, StoredWorktree } from '../../goals/record/record';
import { fileSystemOf } from '../../system/file-system';
import type { Job } from '../api';
import { carriedBy, type PlanParts } from '../landing/plan';
import { cloneSubmodules } from './furnish';

/** Moves a new worktree on to the result of the goal that it follows. A goal of another repository gives it nothing. */
export async function startFromResult(
  parts: PlanParts,
  theirs: LeasedGit,
  { goal, access }: Job,
  first: GoalRecord,
): Promise<StoredWorktree> {
  const { worktree } = goal;
  if (!worktree) throw new Error('The goal has no worktree.');
  const home = await layoutOf(new Git(access, { cwd: first.worktree?.repository ?? first.directory }));
  if (!first.files.history || home?.commonDir !== (await layoutOf(theirs))?.commonDir) return worktree;

  const git = theirs.with({ cwd: worktree.path, ...NO_HOOKS });
  const [own, head] = await Promise.all([git, theirs].map((each) => each.line(['rev-parse', 'HEAD'])));
  // The first goal may have landed since this worktree was made, or been merged by hand.
  const hasLeft = landedOf(first) !== null || first.files.holder === 'nobody';
  const onto = hasLeft && head && own && (await contains(theirs, head, own)) ? head : (own ?? '');
  const { carried, tip } = await carriedBy(parts, { git: theirs, goal }, access, onto, first);
  for (const earlier of carried) earlier.onCommitted(earlier.commit);
  await makeWay(git, worktree, tip ?? onto);
  const moved = await fastForward(git, tip ?? onto);
  if (moved.exitCode !== 0) throw new Refusal('conflict', git.causeOf(moved));
  await cloneSubmodules(theirs, git);
  return { ...worktree, baseCommit: tip ?? onto, follows: first.id };
}

/** Drops the carried copies of files that the result has newer versions of. */
async function makeWay(
  git: LeasedGit,
  { path, carried = [] }: StoredWorktree,
  result: string,
): Promise<void> {
  if (carried.length === 0) return;
  const copies = new Set(await git.fields(['ls-files', '-z', '--others', '--modified', '--', ...carried]));
  const outdated = (await diffTrees(git, 'HEAD', result)).filter((edit) => copies.has(edit.path));
  await fileSystemOf(git.machine).remove(outdated.map((edit) => `${path}/${edit.path}`));
}
