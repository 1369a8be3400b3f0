import { commitsOfOthers } from './others-commits';
import type { Source } from './source';

/**
 * Why a worktree's commits cannot be kept. They may stand on others, whose work does not land. Git would count
 * those as merged, so the landing would revert them for good.
 */
export async function keptCommitsProblem(
  source: Source,
  target: string[],
  into: string | null,
): Promise<string | null> {
  const { git, goal } = source;
  if (!goal.worktree) return null;
  for (const commit of await commitsOfOthers(source, target)) {
    // A rebase may have given the branch the same change.
    const marks = await Promise.all(target.map((tip) => git.lines(['cherry', tip, commit])));
    if (!marks.flat().includes(`- ${commit}`))
      return `The worktree stands on ${commit.slice(0, 7)}, which ${into} lacks. Keeping its commits would mark that as merged, without its work. Land it as one commit.`;
  }
  return null;
}
