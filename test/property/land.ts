import { existsSync } from 'node:fs';
import { whileStashed } from './actors';
import { run } from './commands';
import { lacking, marksOf, readFiles, shown } from './disk';
import {
  applied,
  effectOf,
  marksAt,
  marksLeftOutAt,
  marksStaged,
  noteGiven,
  readReview,
  requireGainedTheReview,
  requireHonestReview,
  requireNothingLeaked,
  requireNoUnreviewedWork,
  type Review,
} from './landing-oracle';
import { authorOf, must, none, UPSTREAM, type Goal, type World } from './world';

/** Lands a goal as the person would, and holds the result against the oracle. */

const CAUSES = [
  'nothing to land',
  'has uncommitted work',
  'cannot be parted',
  'none of the agent',
  'has this work already',
  'worktree stands on',
];

/** All of the person's that a landing can touch. */
async function checkoutOf(world: World) {
  const refs = await world.git(world.root, ['show-ref', '--head', '--heads']);
  const index = await world.git(world.root, ['ls-files', '--stage']);
  return {
    refs,
    index,
    tip: refs.slice(0, 40),
    staged: await marksStaged(world),
    files: readFiles(world.root),
  };
}

/** Whether work from a worktree would have to overwrite something uncommitted. */
async function isInTheWay(world: World, goal: Goal) {
  const status = await world.git(world.root, [
    'status',
    '--porcelain',
    '-z',
    '--no-renames',
    '-uall',
    '--ignored',
  ]);
  const dirty = status.split('\0').map((line) => shown(line.slice(3)));
  const meets = (a: string, b: string) => `${a}/`.startsWith(`${b}/`) || b.startsWith(`${a}/`);
  const files = readFiles(world.root);
  const hasFilter = files.get('.gitattributes')?.text.includes('filter');
  const hasOutputs = (path: string) => hasFilter && files.get(path)?.text.includes('OUTPUT');
  return [...goal.reviewed].some((path) => hasOutputs(path) || dirty.some((each) => meets(path, each)));
}

/** Whether the worktree has a commit of another branch that the person's lacks. */
async function standsOnOthers(world: World, { folder, name }: Goal) {
  const tip = await world.git(world.root, ['rev-parse', 'HEAD']);
  const subjects = await world.git(folder, ['log', '--no-merges', '--format=%s', 'HEAD', `^${tip}`]);
  return subjects.split('\n').some((subject) => subject && subject !== `Agent ${name}`);
}

export async function land(world: World, goal: Goal): Promise<'landed' | 'conflict' | 'other'> {
  const review = await readReview(world, goal);
  world.tell(
    `The review of ${goal.name} shows ${JSON.stringify(review.paths)}, of which unsure: ${JSON.stringify(review.unsure)}.`,
  );
  requireHonestReview(world, goal, review);
  for (const path of review.paths) goal.reviewed.add(path);
  if (goal.api.view().landed) {
    const { added } = effectOf(review.parts);
    none(
      [...lacking(added, goal.shownAtLanding), ...lacking(goal.shownAtLanding, added)].filter(
        (mark) => authorOf(mark) === goal.name && !world.wasRemovedByOthers(mark, goal),
      ),
      'The goal counts as landed, though its change is another by now',
    );
    return 'other';
  }
  if (review.unsure.length > 0) {
    const outcome = await landWith(world, goal, review, { pr: world.hasOrigin, without: [] });
    if (goal.api.view().landed) return outcome;
  }
  const word =
    review.unsure.length > 0 ? world.pick(['without', 'mine']) : world.weighted({ none: 8, mine: 1, one: 2 });
  const single = review.parts.map(({ path }) => path);
  const options = {
    pr: world.hasOrigin,
    keep: goal.isWorktree && world.chance(0.4),
    keepCommits: goal.isWorktree && !world.hasOrigin && world.chance(0.2),
    withMyEdits: word === 'mine',
    without: word === 'without' ? review.unsure : word === 'one' && single[0] ? [world.pick(single)] : [],
  };
  const landing = () => landWith(world, goal, review, options);
  return world.chance(0.1) && !options.withMyEdits ? whileStashed(world, landing) : landing();
}

async function landWith(world: World, goal: Goal, review: Review, options) {
  const { root } = world;
  const { pr, withMyEdits, without } = options;
  world.tell(
    `The person lands ${goal.name} with ${JSON.stringify(options, (_, value) => value || undefined)}.`,
  );
  // A name also stands for the folder that had it.
  const leftOut = review.parts.filter(({ path }) =>
    without.some((name) => `${path}/`.startsWith(`${name}/`)),
  );
  const parts = review.parts.filter((part) => !leftOut.includes(part));
  const [before, inWorktree] = [await checkoutOf(world), readFiles(goal.folder)];
  const base = pr ? await world.git(root, ['rev-parse', 'origin/main']) : before.tip;
  const marksBefore = await marksAt(world, base);
  const expected = await expectedTree(world, goal, parts, options, base, marksBefore);

  const killWithin = world.chance(0.15) ? 70 : 0;
  const {
    result: { refusal },
    changed,
    gone,
  } = await world.watch(root, goal.name, () => run(world, goal, () => goal.api.land(options), killWithin));
  const after = await checkoutOf(world);
  if (refusal) {
    none(changed, 'A refused landing changed files');
    must(
      before.refs === after.refs && before.index === after.index,
      'A refused landing changed a ref or the index',
    );
    // Reverted work that the branch still has is something to land.
    if (refusal.includes('nothing to land')) {
      const inLeftOut = await marksLeftOutAt(world, base, leftOut);
      requireNoUnreviewedWork(world, goal, { parts, leftOut, after: marksBefore, inLeftOut });
    }
    // The person can save a file while a check runs, so in their folder such a change waits for their word.
    const isAskedOfCheck = (part: Review['parts'][number]) =>
      refusal.startsWith(`${part.path} changed while`) &&
      [...effectOf([part]).added].some((mark) => authorOf(mark) === 'check');
    const isUndecided =
      (review.unsure.length > 0 && without.length === 0) || (!goal.isWorktree && parts.some(isAskedOfCheck));
    const isClean =
      expected !== null &&
      !isUndecided &&
      !parts.some(({ text }) => /^\+<{7} /m.test(text)) &&
      expected !== (await world.git(root, ['rev-parse', `${base}^{tree}`]));
    if (refusal.includes('worktree stands on'))
      must(
        await standsOnOthers(world, goal),
        "The agent's commits were refused, though they stand on the branch",
      );
    else if (isClean)
      must(
        goal.isWorktree && !pr && (await isInTheWay(world, goal)),
        'A change that git can merge was refused',
      );
    if (expected === null && !isUndecided)
      world.reach('a landing was refused where git has no clean merge to show');
    const isConflict = refusal.startsWith('The work conflicts');
    world.reach(
      isUndecided
        ? 'a landing asked about an unsure file'
        : isConflict
          ? 'a landing met a conflict'
          : `a landing was refused: ${CAUSES.find((cause) => refusal.includes(cause)) ?? refusal}`,
    );
    return isConflict && !pr ? 'conflict' : 'other';
  }

  const { landed } = goal.api.view();
  must(landed, 'The landing ended, and the goal has not landed');
  world.tell(`  Landed. ${landed.notes.join(' ')}`);
  const tip = pr ? landed.commit : after.tip;
  const marksAfter = await marksAt(world, tip);
  // By subject and date, since a rebase leaves the same commit in the worktree under its old id.
  const commitsAt = async (at: string) => (await world.git(root, ['log', '--format=%s %at', at])).split('\n');
  none(
    lacking(await commitsAt(tip), new Set(await commitsAt(base))).filter((commit) =>
      [...UPSTREAM, 'Person'].includes(commit.split(' ')[0]),
    ),
    "The branch gained others' commits",
  );
  const differences = [...lacking(marksAfter, marksBefore), ...lacking(marksBefore, marksAfter)];
  if (withMyEdits && pr) for (const mark of differences) goal.askedFor.add(mark);
  none(
    lacking(lacking(marksAfter, marksBefore), new Set([...goal.askedFor, ...goal.landed])).filter(
      (mark) => !withMyEdits && authorOf(mark) === 'bystander' && !world.wasRemovedBy(mark, goal),
    ),
    'An unsure edit landed unasked',
  );
  requireGainedTheReview(world, goal, {
    parts,
    leftOut,
    withMyEdits,
    before: marksBefore,
    after: marksAfter,
    inLeftOut: await marksLeftOutAt(world, tip, leftOut),
  });
  goal.landed = marksAfter;
  goal.shownAtLanding = effectOf(review.parts).added;
  noteGiven(goal, lacking(marksAfter, marksBefore));
  if (pr) goal.pushed = new Set(differences);
  for (const mark of effectOf(leftOut).added) goal.leftOut.add(mark);
  if (without.length > 0) world.reach('left a file out');
  if (!goal.isCommittedByOthers && !withMyEdits)
    none(
      [...effectOf(leftOut).added].filter((mark) => marksAfter.has(mark) && authorOf(mark) === goal.name),
      'The branch has work that was left out',
    );
  goal.isCommittedByOthers = true;
  if (expected !== null) {
    none(
      (await world.git(root, ['diff-tree', '-r', '--name-only', expected, tip])).split('\n').filter(Boolean),
      "The branch differs from git's own merge of the review",
    );
    world.reach("landed as git's own merge would");
  }

  const removed = new Set([...effectOf(review.parts).removed, ...effectOf(parts).removed]);
  const isOthers = (mark: string) => authorOf(mark) !== goal.name && !removed.has(mark);
  // A renamed file catches up with the branch, where upstream may have replaced a line. A copy leaves with a push.
  const isStale = (mark: string) =>
    ['start', 'upstream'].includes(authorOf(mark)) &&
    goal.moved.has(mark) &&
    (!marksBefore.has(mark) || (pr && marksAfter.has(mark) && goal.reworked.has(mark)));
  // Under a stash, the old name of a renamed file is back, with lines that the person has written over.
  const hasStash = (await world.git(root, ['stash', 'list'])) !== '';
  // Or the new name is, as it was committed before upstream's line came.
  const isReplacedCopy = (mark: string) =>
    authorOf(mark) === 'start' && goal.moved.has(mark) && marksBefore.has(mark);
  const isUnderStash = (mark: string) =>
    hasStash && (marksAfter.has(mark) ? world.wasRemovedByOthers(mark, goal) : isReplacedCopy(mark));
  const taken = gone.filter((mark) => !isStale(mark) && !isUnderStash(mark) && !goal.given.has(mark));
  if (!withMyEdits) none(taken.filter(isOthers), "A landing took work out of the person's folder");
  none(
    (goal.isWorktree ? taken.filter(isOthers) : taken).filter(
      (mark) => !marksBefore.has(mark) && !(pr && marksAfter.has(mark)),
    ),
    'A landing took uncommitted work out of the folder',
  );
  const staged = lacking(before.staged, marksBefore).filter(isOthers);
  if (!withMyEdits) none(lacking(staged, after.staged), "A landing unstaged the person's work");
  // The person may have written over a line since the review, or deleted a file that is left out, and staged that.
  const inDeleted = effectOf(leftOut.filter(({ text }) => /^deleted file /m.test(text))).removed;
  const isStagedOver = (mark: string) =>
    (world.wasRemovedByOthers(mark, goal) || inDeleted.has(mark)) &&
    !before.staged.has(mark) &&
    !marksOf(before.files).has(mark);
  if (!pr)
    none(
      lacking(lacking(marksAfter, marksBefore), after.staged).filter(
        (mark) => goal.isWorktree || !isStagedOver(mark),
      ),
      'The index would take landed work out again',
    );
  const isAway = goal.api.record().files.holder === 'nobody';
  if (isAway) goal.away = inWorktree;
  must(!goal.isWorktree || isAway !== existsSync(goal.folder), 'The record is wrong about the worktree');
  if (goal.isWorktree && isAway) {
    const persons = [...marksOf(inWorktree)].filter(
      (mark) => /person|private/.test(mark) && !marksOf(goal.start).has(mark),
    );
    none(
      lacking(persons, new Set([...marksAfter, ...marksBefore, ...(await marksAt(world, before.tip))])),
      "The person's work went with the worktree",
    );
    world.reach('removed a worktree');
  }
  if (pr) {
    must(before.tip === after.tip, "A pull request moved the person's branch");
    const mayHaveMyEdits = withMyEdits || world.reached.has("landed with the person's edits");
    await requireNothingLeaked(world, goal, landed.branch, mayHaveMyEdits);
  }
  world.reach(
    pr ? 'pushed a pull request' : goal.isWorktree ? 'landed from a worktree' : 'landed in the folder',
  );
  if (goal.api.record().landings.length > 1) world.reach('landed again');
  if (world.goals.length > 1) world.reach('landed beside another goal');
  if (withMyEdits) world.reach("landed with the person's edits");
  if (withMyEdits || without.length > 0 || review.unsure.length > 0) goal.without = null;
  if (pr) return 'other';
  // With the person's edits, a file lands whole, and so with the lines of another goal.
  for (const { name } of world.goals)
    if (name === goal.name || (withMyEdits && differences.some((mark) => authorOf(mark) === name)))
      world.committed.add(name);
  return 'landed';
}

/** What git makes of the review on the branch as it would be without the goal. Null where that is not known, or conflicts. */
async function expectedTree(
  world: World,
  goal: Goal,
  parts: Review['parts'],
  options,
  base: string,
  marks: Set<string>,
) {
  const isFirstPush = options.pr && goal.api.record().landings.length === 0;
  const onto = options.pr ? isFirstPush && base : goal.without;
  if (!onto || options.withMyEdits || (options.without.length > 0 && onto !== base)) return null;
  if (onto !== base) {
    // The agent may have committed others' work with its own.
    const earlier = await marksAt(world, onto);
    const isOwn = (mark: string) =>
      !world.wasRemovedByOthers(mark, goal) &&
      (authorOf(mark) === goal.name || world.wasRemovedBy(mark, goal));
    const isWritten = (mark: string) => isOwn(mark) && authorOf(mark) === goal.name;
    if (!lacking(marks, earlier).every(isWritten) || !lacking(earlier, marks).every(isOwn)) return null;
  }
  return applied(world, onto, parts);
}
