import type { Step } from '../support/morning';
import {
  agentActs,
  branchMoved,
  checkRuns,
  keepBoth,
  personActs,
  personAddsLine,
  personEdits,
  personKeepsPrivate,
} from './actors';
import { discardTry, removeWorktree, reopen, undo } from './commands';
import { lacking, marksIn, marksOf, readFiles } from './disk';
import { land } from './land';
import { effectOf, marksAt, readReview, type Review } from './landing-oracle';
import { authorOf, none, SETTINGS, type Goal, type World } from './world';

/** Draws who acts next. */

function roundOf(world: World, goal: Goal, act = () => agentActs(world, goal)): Step {
  return [
    'agent',
    async () => {
      world.tell(`Round ${goal.rounds.length + 1} of ${goal.name}:`);
      const [before, renamedEarlier] = [readFiles(goal.folder), new Map(goal.renamed)];
      await act();
      const after = readFiles(goal.folder);
      // A merge can bring the old name back.
      for (const [path, marks] of goal.renamed)
        if (after.has(path) && (renamedEarlier.get(path) !== marks || !before.has(path)))
          for (const mark of marks) goal.reworked.add(mark);
      const written = lacking(marksOf(after), marksOf(before));
      const texts = new Set([...before.values()].map(({ text }) => text));
      for (const [path, { text }] of after)
        if (!texts.has(text) || before.has(path))
          for (const mark of marksIn(text))
            if (goal.moved.has(mark) && !before.get(path)?.text.includes(mark)) goal.reworked.add(mark);
      goal.rounds.push(written.filter((mark) => authorOf(mark) === goal.name));
    },
  ];
}

/** What else happens while a goal runs. */
function meanwhile(world: World, goal: Goal): Step[] {
  const kind = world.weighted({ nothing: 6, check: 2, bystander: goal.isWorktree ? 0 : 2 });
  if (kind === 'check') return [['check', () => checkRuns(world, goal)]];
  return kind === 'bystander' ? [['bystander', () => personEdits(world, goal.folder, 'bystander')]] : [];
}

const roundsOf = (world: World, goal: Goal, count: number) =>
  Array.from({ length: count }, () => [roundOf(world, goal), ...meanwhile(world, goal)]).flat();

async function startGoal(world: World) {
  const name = ['ann', 'bob'][world.goals.length];
  const isWorktree = world.chance(0.4);
  const goal = {
    name,
    isWorktree,
    commitsEachRound: world.chance(0.35),
    rounds: [],
    moved: new Set(),
    resolved: new Set(),
    reworked: new Set(),
    renamed: new Map(),
    shared: new Set(),
    askedFor: new Set(),
    leftOut: new Set(),
    pushed: new Set(),
    landed: new Set(),
    given: new Set(),
    swept: new Set(),
    dropped: new Set(),
    reviewed: new Set(),
  } as Goal;
  goal.without = await world.git(world.root, ['rev-parse', 'HEAD']);
  world.tell(`The goal ${name} starts in ${isWorktree ? 'a worktree' : 'the folder'}.`);
  const [[who, first], ...rest] = roundsOf(world, goal, 1 + world.below(2));
  const begin: Step[1] = (record) => {
    world.goals.push(Object.assign(goal, { folder: record.directory, start: readFiles(record.directory) }));
    return first(record);
  };
  goal.api = await world.project.night({
    work: [],
    steps: [[who, begin], ...rest],
    worktree: isWorktree,
    objective: `Be ${name}.`,
  });
}

async function goOn(world: World, goal: Goal) {
  if (await reopen(world, goal)) await goal.api.goesOn(...roundsOf(world, goal, 1));
}

async function tryAndDiscard(world: World, goal: Goal, ...last: Step[]) {
  await reopen(world, goal);
  let best = '';
  const files = readFiles(goal.folder);
  const [who, act] = roundOf(world, goal, () => agentActs(world, goal, { usesGit: false }));
  const begin: Step[1] = (record) => ((best = record.files.history.checkpoints.at(-1).tree), act(record));
  const earlier = goal.shared;
  goal.shared = new Set();
  await goal.api.goesOn([who, begin], ...meanwhile(world, goal), ...last);
  await discardTry(world, goal, best, files);
  goal.shared = new Set([...earlier, ...goal.shared]);
}

/** The branch's lines leave the files again, and so the change is what it was before the merge. */
async function giveUpMerge(world: World, goal: Goal, earlier: Review) {
  const abort = async () => {
    await world.watch(goal.folder, 'upstream', () => world.git(goal.folder, ['merge', '--abort']));
    world.tell(`  ${goal.name} aborts the merge`);
  };
  await goal.api.goesOn(roundOf(world, goal, abort));
  // The earlier review did not yet know what the person had since taken out of the worktree.
  const present = marksOf(readFiles(goal.folder));
  const isTakenOut = (mark: string) => !present.has(mark) && world.removers.get(mark)?.has('person');
  const stale = earlier.parts.filter((part) => [...effectOf([part]).added].some(isTakenOut));
  const [then, now] = [earlier, await readReview(world, goal)].map(({ parts }) =>
    effectOf(parts.filter(({ path }) => !stale.some((part) => part.path === path))),
  );
  for (const side of ['added', 'removed'] as const)
    none(
      [...lacking(then[side], now[side]), ...lacking(now[side], then[side])],
      'An aborted merge changed the review',
    );
  world.reach('gave up a merge');
  if ((await land(world, goal)) === 'landed') await branchMoved(world, goal);
}

async function landOrResolve(world: World, goal: Goal) {
  const outcome = await land(world, goal);
  if (outcome === 'landed') await branchMoved(world, goal);
  if (outcome !== 'conflict' || !goal.isWorktree) return;
  const reviewed = await readReview(world, goal);
  world.tell(`The person has ${goal.name} resolve it.`);
  const { result: isMerged } = await world.watch(goal.folder, 'upstream', () =>
    goal.api.resolve().then(
      () => true,
      (error) =>
        error.code === 'conflict'
          ? (world.tell(`  Refused: ${error.message}`), false)
          : Promise.reject(error),
    ),
  );
  if (!isMerged) return;
  const isMerging = (await world.tryGit(goal.folder, ['rev-parse', '-q', '--verify', 'MERGE_HEAD'])) !== null;
  if (world.chance(0.3) && isMerging) return giveUpMerge(world, goal, reviewed);
  // What has landed comes back as the branch's.
  world.removed(
    [...goal.landed].filter((mark) => authorOf(mark) === goal.name),
    'a merge',
  );
  // Where one side deleted a file, the agent keeps the other's whole.
  const unmerged = await world.git(goal.folder, ['diff', '--name-only', '-z', '--diff-filter=U']);
  for (const [path, { text }] of readFiles(goal.folder)) {
    if (!unmerged.split('\0').includes(path) || /^<{7} /m.test(text)) continue;
    goal.shared.add(path);
    for (const mark of marksIn(text)) goal.resolved.add(mark);
  }
  await goal.api.goesOn(roundOf(world, goal, () => keepBoth(world, goal.folder)));
  const [here, theirs] = [marksOf(readFiles(goal.folder)), await marksAt(world, 'HEAD')];
  for (const mark of [...lacking(here, theirs), ...lacking(theirs, here)]) goal.resolved.add(mark);
  // Where a file meets a folder or a link, git copies one side to a new name, and the agent has left that there.
  for (const [path, { text }] of readFiles(goal.folder))
    if (/~[0-9a-f]{40}$/.test(path)) for (const mark of marksIn(text)) goal.resolved.add(mark);
  if ((await land(world, goal)) !== 'landed') return;
  world.reach('landed after a resolved conflict');
  await branchMoved(world, goal);
}

/** Chance alone seldom draws these in this order. It takes a goal for which git can say what the branch must become. */
async function undoLandedWork(world: World) {
  const goal = world.goals.find(({ away, without, api }) => !away && without && api.view().landed);
  if (!goal || !world.chance(0.4)) return;
  await undo(world, goal);
  if (goal.api.view().landed) return;
  await landOrResolve(world, goal);
  world.reach('undid landed work, and asked to land again');
}

export async function tellStory(world: World) {
  await world.furnish(world.pick([...Object.keys(SETTINGS), 'plain', 'plain']));
  if (world.chance(0.2)) await world.addOrigin();
  if (world.chance(0.6)) await personKeepsPrivate(world, world.root);
  if (world.chance(0.4)) await personActs(world);
  await startGoal(world);
  if (world.chance(world.goals[0].isWorktree ? 0.2 : 0.5))
    await personKeepsPrivate(world, world.goals[0].folder);
  const atHand = () => world.goals.filter(({ away }) => !away);
  for (let left = 2 + world.below(6); left > 0; left--) {
    const goal = world.pick(world.goals);
    const here = goal.away ? 0 : 1;
    const kind = world.weighted({
      person: 8,
      inWorktree: goal.isWorktree ? here : 0,
      undo: 5 * here,
      land: 4 * here,
      reopen: here ? 3 : 12,
      discard: here,
      remove: goal.isWorktree ? 2 * here : 0,
      second: world.goals.length < 2 ? 1 : 0,
    });
    if (kind === 'person') await personActs(world);
    else if (kind === 'inWorktree') await personEdits(world, goal.folder);
    else if (kind === 'undo') await undo(world, goal);
    else if (kind === 'land') await landOrResolve(world, goal);
    else if (kind === 'reopen') await goOn(world, goal);
    else if (kind === 'remove') await removeWorktree(world, goal);
    else if (kind === 'discard') await tryAndDiscard(world, goal, ...meanwhile(world, goal));
    else await startGoal(world);
  }
  for (const goal of world.chance(0.5) ? atHand() : atHand().reverse()) await landOrResolve(world, goal);
  // Nothing tells such a line from a formatter's, so a review may show it as the goal's. A discard has to leave it.
  const last = atHand().find(({ isWorktree }) => !isWorktree);
  if (last && world.chance(0.15))
    await tryAndDiscard(world, last, ['check', () => personAddsLine(world, last)]);
  else await undoLandedWork(world);
}
