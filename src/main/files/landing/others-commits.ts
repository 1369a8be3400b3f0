import { commitsIn, stampsOf } from '../../git/history';
import { editsOfCommits, STAND_IN, type Edit } from '../../git/trees';
import { madeInCheckout, squashedIn } from '../checkpoints/commits-since';
import { agentsCommitsIn, tipsIn, type Source } from './source';

/** With those whose work a squash has kept. */
export const allTipsOf = ({ checkpoints, last }: Source): string[] => [
  ...tipsIn([last]),
  ...squashedIn(checkpoints).map(({ to }) => to),
];

/** The commits from elsewhere that `tips` have, and `known` lack. */
export async function commitsOfOthers(
  { git, store, goal, checkpoints }: Source,
  tips: string[],
  known: string[],
): Promise<string[]> {
  const { madeAt } = await madeInCheckout(store);
  const own = new Set([
    ...madeAt.keys(),
    ...goal.landings.map(({ commit }) => commit),
    ...agentsCommitsIn(checkpoints),
  ]);
  const coming = await commitsIn(git, tips, known, ['--no-merges']);
  const others = await stampsOf(
    git,
    coming.flatMap(({ id }) => (own.has(id) ? [] : id)),
  );
  // The work of a goal that this one follows does land.
  return others.flatMap(({ id, author }) => (author.startsWith(STAND_IN.GIT_AUTHOR_EMAIL) ? [] : id));
}

/** What such commits in the goal's folder did to these files, newest first. */
export async function editsOfOthers(
  source: Source,
  known: string[],
  paths: string[],
): Promise<(Edit & { commit: string })[]> {
  if (paths.length === 0) return [];
  const isAsked = new Set(paths);
  const edits = await editsOfCommits(source.git, await commitsOfOthers(source, allTipsOf(source), known));
  return [...edits].flatMap(([commit, made]) =>
    made.flatMap((edit) => (isAsked.has(edit.path) ? { ...edit, commit } : [])),
  );
}
