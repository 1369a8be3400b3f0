import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { doubledIn, lacking, marksIn, marksOf, readFiles, shown } from './disk';
import { authorOf, must, none, type Goal, type World } from './world';

/** What must hold of a review and of a landing, by the marks and by git's own merge. */

const EMPTY_TREE = '4b825dc642cb6eb9a060e54bf8d69288fbee4904';

export interface Review {
  /** The patch, file by file. */
  parts: { path: string; text: string }[];
  unsure: string[];
  /** Both names of a renamed file. */
  paths: string[];
}

/** The marks that a patch adds and takes out. One that only moves is in neither. */
export function effectOf(parts: Review['parts']) {
  const counts = new Map<string, number>();
  for (const [line] of parts.flatMap(({ text }) => [...text.matchAll(/^[-+].*/gm)]))
    for (const mark of marksIn(line)) counts.set(mark, (counts.get(mark) ?? 0) + (line[0] === '+' ? 1 : -1));
  const having = (sign: number) =>
    new Set([...counts].flatMap(([mark, count]) => (count * sign > 0 ? mark : [])));
  return { added: having(1), removed: having(-1) };
}

export async function readReview(world: World, goal: Goal): Promise<Review> {
  const [app, { id }] = [world.project.app(), goal.api];
  const patch = Buffer.from((await app.getPatch({ id })).base64, 'base64').toString('latin1');
  const files = await app.listChangedFiles({ id });
  const stats = patch && (await world.git(world.root, ['apply', '--numstat', '-z'], patch));
  const names = stats.split('\0').map((line) => shown(line.replace(/^\S+\t\S+\t/, '')));
  const parts = patch ? patch.split(/^(?=diff --git )/m).map((text, at) => ({ path: names[at], text })) : [];
  const landing = files.filter(({ leftOut }) => !leftOut);
  none(
    lacking(
      landing.map(({ path }) => path),
      new Set(names),
    ),
    'The list has files that the patch lacks',
  );
  const paths = landing.flatMap(({ path, from }) => (from ? [from, path] : path));
  none(
    lacking(
      parts.map(({ path }) => path),
      new Set(paths),
    ),
    'The patch has files that the list lacks',
  );
  return { parts, paths, unsure: landing.flatMap(({ path, unsure }) => (unsure ? path : [])) };
}

export function requireHonestReview(world: World, goal: Goal, { parts, unsure }: Review) {
  const { added, removed } = effectOf(parts);
  const sure = effectOf(parts.filter(({ path }) => !unsure.includes(path)));
  const isOwn = (mark: string) => authorOf(mark) === goal.name;
  const present = marksOf(readFiles(goal.folder));
  // Once a renamed file is gone, or git sees no rename, the review has the old name as deleted, with every line that it had.
  const deleted = parts.filter(({ text }) => /^deleted file /m.test(text)).map(({ text }) => marksIn(text));
  const isMovedAndGone = (mark: string) =>
    goal.moved.has(mark) &&
    world.wasRemovedByOthers(mark, goal) &&
    (goal.reworked.has(mark) ||
      world.removers.get(mark)?.has('a rename') ||
      deleted.some((marks) => marks.includes(mark) && !marks.some((one) => present.has(one))));
  // An undo uncovers a line in a file that the agent kept, though it was deleted elsewhere.
  const isUnderResolved = (mark: string) =>
    world.wasRemovedBy(mark, goal) &&
    parts.some(
      ({ text }) =>
        /^new file /m.test(text) &&
        text.includes(mark) &&
        marksIn(text).some((one) => goal.resolved.has(one)),
    );
  // It can also uncover one that the agent has kept beside its own in a conflict, so that the file has it twice.
  const isUncoveredTwice = (mark: string) =>
    world.wasRemovedBy(mark, goal) && doubledIn(readFiles(goal.folder)).includes(mark);
  // The old name may have lost the line by now, or have hidden it behind a filter.
  const isBroughtBack = (mark: string) =>
    goal.resolved.has(mark) || goal.moved.has(mark) || isUnderResolved(mark);
  // A check's change to a file that it did not make is shown, as a formatter's is.
  const changed = new Set(parts.flatMap(({ text }) => (/^new file /m.test(text) ? [] : marksIn(text))));
  const isChecks = (mark: string) => authorOf(mark) === 'check' && changed.has(mark);
  none(
    [...added].filter(
      (mark) =>
        !isOwn(mark) &&
        !isChecks(mark) &&
        !isBroughtBack(mark) &&
        !isUncoveredTwice(mark) &&
        (sure.added.has(mark) || authorOf(mark) !== 'bystander'),
    ),
    "The review shows others' work as the goal's",
  );
  none(
    [...removed].filter(
      (mark) =>
        sure.removed.has(mark) &&
        !world.wasRemovedBy(mark, goal) &&
        !isMovedAndGone(mark) &&
        !world.removers.get(mark)?.has('a copy') &&
        !goal.resolved.has(mark) &&
        !isChecks(mark),
    ),
    'The review blames the goal for a removal',
  );
  const isUndisturbed = (mark: string) => isOwn(mark) && !world.wasRemovedByOthers(mark, goal);
  none(lacking([...present].filter(isUndisturbed), added), "The review lacks the agent's work");
  none(lacking([...added].filter(isUndisturbed), present), 'The review shows work that is gone');
}

export const marksAt = async (world: World, commit: string, cwd = world.root) =>
  new Set(marksIn(await world.git(cwd, ['diff-tree', '-p', '--text', EMPTY_TREE, commit])));

/** The marks that a commit has in the files that were left out. After a rename, any file may be one of them. */
export async function marksLeftOutAt(world: World, commit: string, leftOut: Review['parts']) {
  if (leftOut.length === 0) return new Set<string>();
  if (world.goals.some(({ moved }) => moved.size > 0)) return marksAt(world, commit);
  const diff = (...flags: string[]) =>
    world.git(world.root, ['diff-tree', '-r', ...flags, EMPTY_TREE, commit]);
  const names = (await diff('--name-only', '-z')).split('\0').map(shown);
  const texts = (await diff('-p', '--text')).split(/^(?=diff --git )/m);
  return new Set(texts.filter((_, at) => leftOut.some(({ path }) => path === names[at])).flatMap(marksIn));
}

export const marksStaged = async (world: World) =>
  new Set(marksIn(await world.git(world.root, ['diff-index', '--cached', '-p', '--text', EMPTY_TREE])));

/** The tree that git itself makes of the patch on that commit. Null for a conflict. */
export async function applied(world: World, commit: string, parts: Review['parts']) {
  const env = { GIT_INDEX_FILE: join(world.project.home, 'oracle-index') };
  const patch = parts.map(({ text }) => text).join('');
  // `apply` would let a renamed file take the place of one that the commit has.
  for (const { path } of parts.filter(({ text }) => /^rename to /m.test(text)))
    if ((await world.tryGit(world.root, ['cat-file', '-e', `${commit}:${path}`])) !== null) return null;
  await world.git(world.root, ['read-tree', commit], '', env);
  // On a conflict, `apply` can write a file in spite of `--cached`.
  const scratch = mkdtempSync(join(world.project.home, 'oracle-'));
  const apart = { ...env, GIT_DIR: join(world.root, '.git'), GIT_WORK_TREE: scratch };
  if (patch && (await world.tryGit(scratch, ['apply', '--cached', '--3way'], patch, apart)) === null)
    return null;
  return world.tryGit(world.root, ['write-tree'], '', env);
}

/** Of the marks that a commit of the goal's has gained. */
export function noteGiven(goal: Goal, gained: string[]) {
  for (const mark of gained)
    if (
      authorOf(mark) === 'start'
        ? goal.moved.has(mark) || goal.resolved.has(mark)
        : authorOf(mark) === 'upstream' && goal.reworked.has(mark)
    )
      goal.given.add(mark);
    else if (goal.moved.has(mark)) goal.swept.add(mark);
}

export interface Landing {
  /** What of the review was to land. */
  parts: Review['parts'];
  /** What the person left out. */
  leftOut: Review['parts'];
  withMyEdits: boolean;
  before: Set<string>;
  after: Set<string>;
  /** Those of `after` that are in a file that was left out. */
  inLeftOut: Set<string>;
}

export function requireNoUnreviewedWork(
  world: World,
  goal: Goal,
  { parts, leftOut, after, inLeftOut }: Omit<Landing, 'withMyEdits' | 'before'>,
) {
  const reviewed = new Set([...effectOf(parts).added, ...effectOf(leftOut).added]);
  const isLeftAsItWas = (mark: string) =>
    inLeftOut.has(mark) && (goal.landed.has(mark) || goal.isCommittedByOthers);
  none(
    lacking(after, reviewed).filter(
      (mark) => authorOf(mark) === goal.name && !world.wasRemovedByOthers(mark, goal) && !isLeftAsItWas(mark),
    ),
    'The branch has work of the goal that the review did not show',
  );
}

export function requireGainedTheReview(
  world: World,
  goal: Goal,
  { parts, leftOut, withMyEdits, before, after, inLeftOut }: Landing,
) {
  const [{ added, removed }, aside] = [effectOf(parts), effectOf(leftOut)];
  const isOwn = (mark: string) => authorOf(mark) === goal.name;
  const isDisturbed = (mark: string) => world.wasRemovedByOthers(mark, goal);
  const isPrivate = (mark: string) => authorOf(mark) === 'private';
  // A follow-up takes back only the goal's own work, and none that has been left out since.
  const staysPushed = (mark: string) =>
    goal.askedFor.has(mark) || (goal.pushed.has(mark) && leftOut.length > 0);
  const present = marksOf(readFiles(goal.folder));
  const isBackByHand = (mark: string) => withMyEdits && present.has(mark);
  const isBackByOther = (mark: string) =>
    world.goals.some((other) => other !== goal && other.resolved.has(mark) && other.landed.has(mark));
  // Taking back the agent's commit of an unsure edit uncovers the line that it had written over.
  const isUnderUnsure = (mark: string) =>
    isDisturbed(mark) &&
    marksOf(goal.start).has(mark) &&
    lacking(before, after).some((gone) => authorOf(gone) === 'bystander');
  // A line comes back where an earlier commit of the goal's took it out, or a left-out file returns to what last landed.
  const mayCome = (mark: string) =>
    added.has(mark) ||
    aside.removed.has(mark) ||
    (inLeftOut.has(mark) && goal.landed.has(mark) && (isOwn(mark) || authorOf(mark) === 'bystander')) ||
    goal.dropped.has(mark) ||
    world.wasRemovedBy(mark, goal) ||
    isUnderUnsure(mark) ||
    goal.moved.has(mark) ||
    staysPushed(mark) ||
    (withMyEdits && !isPrivate(mark));
  // A new name that is taken back holds the last copy, once the person has deleted the file under the old one.
  const isLastCopy = (mark: string) =>
    goal.moved.has(mark) && !present.has(mark) && (isDisturbed(mark) || goal.reworked.has(mark));
  // A left-out file returns to what was last committed for the goal, which had written over that line.
  const isGoneAsCommitted = (mark: string) =>
    goal.isCommittedByOthers &&
    world.wasRemovedBy(mark, goal) &&
    leftOut.some(({ path }) => goal.start.get(path)?.text.includes(mark));
  const mayGo = (mark: string) =>
    removed.has(mark) ||
    isOwn(mark) ||
    isPrivate(mark) ||
    goal.given.has(mark) ||
    (goal.swept.has(mark) && present.has(mark)) ||
    isLastCopy(mark) ||
    isGoneAsCommitted(mark) ||
    (leftOut.length > 0 && goal.reworked.has(mark) && goal.landed.has(mark)) ||
    staysPushed(mark) ||
    authorOf(mark) === 'check' ||
    (withMyEdits && (isDisturbed(mark) || goal.moved.has(mark) || world.wasRemovedBy(mark, goal)));
  none(
    lacking(after, before).filter((mark) => !mayCome(mark)),
    'The branch gained what the review did not show',
  );
  none(
    lacking(before, after).filter((mark) => !mayGo(mark) && !mark.startsWith('<bystander')),
    'The branch lost what the review did not remove',
  );
  none(
    lacking(before, after).filter(
      (mark) => isOwn(mark) && goal.landed.has(mark) && aside.added.has(mark) && !goal.reworked.has(mark),
    ),
    'Leaving a file out took back what had landed',
  );
  none(
    lacking(added, after).filter((mark) => !isDisturbed(mark)),
    'Reviewed work did not land',
  );
  none(
    [...removed].filter(
      (mark) =>
        after.has(mark) &&
        !isDisturbed(mark) &&
        !isBackByHand(mark) &&
        !isBackByOther(mark) &&
        !aside.added.has(mark),
    ),
    'A reviewed removal did not land',
  );
  requireNoUnreviewedWork(world, goal, { parts, leftOut, after, inLeftOut });
  if (world.goals.length === 1)
    none([...after].filter(isPrivate), "The branch has the person's ignored file");
}

export async function requireNothingLeaked(world: World, goal: Goal, branch: string, withMyEdits: boolean) {
  const origin = join(world.project.home, 'origin.git');
  const log = (...flags: string[]) =>
    world.git(origin, ['log', '--format=', '--no-renames', ...flags, `main..${branch}`]);
  const paths = (await log('--name-only', '-z')).split('\0').filter(Boolean).map(shown);
  // Git takes an edit to a file that another goal has renamed, and not pushed, to the name that the remote knows.
  const isOldName = (path: string) =>
    world.goals.some((other) => other !== goal && [...other.renamed.keys()].map(shown).includes(path));
  const added = (await log('--name-only', '-z', '--diff-filter=A')).split('\0').map(shown);
  if (!withMyEdits)
    none(
      lacking(paths, goal.reviewed).filter((path) => added.includes(path) || !isOldName(path)),
      'The remote has files that no review showed',
    );
  must(!(await log('-p')).includes('<private'), "The remote has the person's ignored file");
}
