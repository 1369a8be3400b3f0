import type { LandOptions } from '../../../shared/landing';
import { listPaths } from '../../../shared/undo';
import { commitsIn } from '../../git/history';
import { editsOfCommits } from '../../git/trees';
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
  const edited = squashed || options.withMyEdits ? [] : await personsEditsIn(source, target, options);
  const work = squashed
    ? `the work of ${squashed}, which ${into} lacks`
    : edited.length > 0 && `your own work in ${listPaths(edited, 5).toWellFormed()}`;
  return work
    ? `The agent's commits hold ${work}. Keeping them would push that too. Land it as one commit.`
    : null;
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

/** The files in which the agent committed the person's edits, and that the person has not named. */
async function personsEditsIn(source: Source, target: string[], options: LandOptions): Promise<string[]> {
  const { git, store, checkpoints, last } = source;
  const steps = (await stepsOf(store, 'git', checkpoints)).filter(
    ({ by, isUndo }) => by === 'person' && !isUndo,
  );
  const edited = new Set(steps.flatMap(({ edits }) => edits.map(({ path }) => path)));
  const agents = new Set(checkpoints.flatMap(({ commits }) => commits ?? []));
  const commits = await commitsIn(git, tipsIn([last]), target, ['--no-merges']);
  const edits = await editsOfCommits(
    git,
    commits.flatMap(({ id }) => (agents.has(id) ? id : [])),
  );
  const isNamed = matcherOf(source, options.with);
  const swept = [...(await sweptIn(source, edits)).values()].flat().map(({ path }) => path);
  return [...new Set(swept)].filter((path) => edited.has(path) && !isNamed(path));
}
