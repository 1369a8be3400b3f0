import type { LandOptions } from '../../../shared/landing';
import { listPaths } from '../../../shared/undo';
import { commitsIn } from '../../git/history';
import { editsOfCommits, type Edit } from '../../git/trees';
import { stepsOf } from '../checkpoints/steps';
import { matcherOf } from './choices';
import { sweptIn } from './in-history';
import { allTipsOf, commitsOfOthers } from './others-commits';
import { tipsIn, type Source } from './source';

/**
 * Why a worktree's commits cannot be kept. They may stand on others, whose work does not land. Git would count
 * those as merged, so the landing would revert them for good. And a push would publish all that they hold.
 */
export async function keptCommitsProblem(
  source: Source,
  target: string[],
  into: string | null,
  options: LandOptions,
): Promise<string | null> {
  if (!source.goal.worktree) return null;
  const under = await firstLacked(source, tipsIn([source.last]), target);
  if (under)
    return `The worktree stands on ${under}, which ${into} lacks. Keeping its commits would mark that as merged, without its work. Land it as one commit.`;
  if (!options.pr) return null;
  const squashed = await firstLacked(source, allTipsOf(source), target);
  const work = squashed
    ? `the work of ${squashed}, which ${into} lacks`
    : await unreviewedIn(source, target, options);
  return (
    work && `The worktree's commits hold ${work}. Keeping them would push that too. Land it as one commit.`
  );
}

/** As a short id. */
async function firstLacked(source: Source, tips: string[], target: string[]): Promise<string | null> {
  for (const commit of await commitsOfOthers(source, tips, target)) {
    // A rebase may have given the branch the same change.
    const marks = await Promise.all(target.map((tip) => source.git.lines(['cherry', tip, commit])));
    if (!marks.flat().includes(`- ${commit}`)) return commit.slice(0, 7);
  }
  return null;
}

/** What the commits have, whoever made them, of the files that were left out, or of work that is not the goal's. */
async function unreviewedIn(source: Source, target: string[], options: LandOptions): Promise<string | null> {
  const commits = await commitsIn(source.git, tipsIn([source.last]), target, ['--no-merges']);
  const landed = new Set(source.goal.landings.map(({ commit }) => commit));
  const edits = await editsOfCommits(
    source.git,
    commits.flatMap(({ id }) => (landed.has(id) ? [] : id)),
  );
  const pathsIn = (made: Map<string, Edit[]>): string[] => [
    ...new Set([...made.values()].flat().map(({ path }) => path)),
  ];
  const unwanted = pathsIn(edits).filter(matcherOf(source, options.without));
  if (unwanted.length > 0) return `${listPaths(unwanted, 5).toWellFormed()}, which you left out`;
  const [others, isNamed] = [await changedByOthers(source, target, options), matcherOf(source, options.with)];
  const swept = pathsIn(await sweptIn(source, edits)).filter((path) => others.has(path) && !isNamed(path));
  return swept.length > 0 ? `work that is not the goal's, in ${listPaths(swept, 5).toWellFormed()}` : null;
}

/** By the person, or by commits that the worktree once had and `target` lacks. */
async function changedByOthers(source: Source, target: string[], options: LandOptions): Promise<Set<string>> {
  const { git, store, checkpoints } = source;
  const steps = options.withMyEdits ? [] : await stepsOf(store, 'git', checkpoints);
  const persons = steps.flatMap(({ by, isUndo, edits }) => (by === 'person' && !isUndo ? edits : []));
  const merged = await editsOfCommits(git, await commitsOfOthers(source, tipsIn(checkpoints), target));
  return new Set([...persons, ...[...merged.values()].flat()].map(({ path }) => path));
}
