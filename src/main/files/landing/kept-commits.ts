import { commitsIn, stampsOf } from '../../git/history';
import { STAND_IN } from '../../git/trees';
import { madeInCheckout } from '../checkpoints/commits-since';
import { tipsIn, type Source } from './source';

/**
 * Why a worktree's commits cannot be kept. They may stand on others, whose work does not land. Git would count
 * those as merged, so the landing would revert them for good.
 */
export async function keptCommitsProblem(
  { git, store, goal, checkpoints, last }: Source,
  target: string[],
  into: string | null,
): Promise<string | null> {
  if (!goal.worktree) return null;
  const { madeAt } = await madeInCheckout(store);
  const own = new Set([
    ...madeAt.keys(),
    ...goal.landings.map(({ commit }) => commit),
    ...checkpoints.flatMap(({ commits }) => commits ?? []),
  ]);
  const coming = await commitsIn(git, tipsIn([last]), target, ['--no-merges']);
  const others = await stampsOf(
    git,
    coming.flatMap(({ id }) => (own.has(id) ? [] : id)),
  );
  for (const { id: commit, author } of others) {
    // The work of a goal that this one follows does land, and a rebase may have given the branch the same change.
    if (author.startsWith(STAND_IN.GIT_AUTHOR_EMAIL)) continue;
    const marks = await Promise.all(target.map((tip) => git.lines(['cherry', tip, commit])));
    if (!marks.flat().includes(`- ${commit}`))
      return `The worktree stands on ${commit.slice(0, 7)}, which ${into} lacks. Keeping its commits would mark that as merged, without its work. Land it as one commit.`;
  }
  return null;
}
