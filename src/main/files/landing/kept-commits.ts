import { commitsIn, stampsOf } from '../../git/history';
import { STAND_IN } from '../../git/trees';
import { tipsIn, type Source } from './source';

/**
 * Why the agent's commits cannot be kept. They may stand on those of other branches, whose work does not land.
 * Git would count those as merged, so the landing would revert them for good.
 */
export async function keptCommitsProblem(
  { git, goal, checkpoints, last }: Source,
  target: string[],
  into: string | null,
): Promise<string | null> {
  if (!goal.worktree) return null;
  const { branch } = goal.worktree;
  const otherBranches = [
    '--not',
    `--exclude=${branch}`,
    '--branches',
    `--exclude=*/${branch}`,
    '--remotes',
    '--not',
  ];
  const [coming, onlyHere] = await Promise.all([
    commitsIn(git, tipsIn([last]), target, ['--no-merges']),
    commitsIn(git, tipsIn([last]), target, otherBranches),
  ]);
  const own = new Set([
    ...onlyHere.map(({ id }) => id),
    ...checkpoints.flatMap(({ commits }) => commits ?? []),
  ]);
  const stamps = await stampsOf(
    git,
    coming.flatMap(({ id }) => (own.has(id) ? [] : id)),
  );
  // The work of a goal that this one follows does land.
  const [commit] = [...stamps].find(([, stamp]) => !stamp.includes(STAND_IN.GIT_AUTHOR_EMAIL)) ?? [];
  if (!commit) return null;
  return `The agent's commits stand on ${commit.slice(0, 7)}, which ${into} lacks. Keeping them would mark that as merged, without its work. Merge it first, or land as one commit.`;
}
