import { existsSync, rmSync } from 'node:fs';
import { differing, lacking, marksIn, marksOf, readFiles, type Files } from './disk';
import { requireAsItWas, requireNothingLost, requireTakenOut, type Rewrite } from './undo-oracle';
import { authorOf, must, none, type Goal, type World } from './world';

/** Gives Goalkeeper a command as the person would, and holds the result against the oracle. */

/** With `killWithin`, Goalkeeper dies after one of that many programs, and the next start finishes the command. */
export async function run<Result>(world: World, goal: Goal, command: () => Promise<Result>, killWithin = 0) {
  const { project } = world;
  try {
    if (killWithin === 0) return { result: await command() };
    let left = 1 + world.below(killWithin);
    world.tell(`  Goalkeeper is to be killed after ${left} programs.`);
    const { death } = project.restart(() => --left === 0);
    const ended = await Promise.race([
      command().then((result) => ({ result })),
      death.then(() => null),
    ]).finally(() => project.restart());
    if (ended) return ended;
    world.reach('killed, and finished by the next start');
    await project.app().loop.resultOf(goal.api.id);
    return {};
  } catch (error) {
    if (!['conflict', 'not-found'].includes(error.code)) throw error;
    world.tell(`  Refused: ${error.message}`);
    return { refusal: error.message as string };
  }
}

const takenBy = (world: World, goal: Goal) =>
  new Set([...world.removers.keys()].filter((mark) => world.wasRemovedBy(mark, goal)));

export async function undo(world: World, goal: Goal) {
  const { rounds, folder, name, api } = goal;
  const kind = world.pick(['revert', 'restore'] as const);
  const round = world.below(rounds.length) + (kind === 'revert' ? 1 : 0);
  world.tell(`The person has ${name} ${kind} round ${round}.`);
  const taken = takenBy(world, goal);
  const killWithin = world.chance(0.15) ? 30 : 0;
  const {
    result: { result, refusal },
    before,
    after,
    changed,
  } = await world.watch(folder, name, () => run(world, goal, () => api.undo({ kind, round }), killWithin));
  if (refusal) {
    none(changed, 'A refused undo changed files');
    must(
      kind === 'revert' || goal.shared.size > 0,
      'A restore was refused, though nobody else changed a file',
    );
    return world.reach('an undo was refused');
  }
  world.tell(`  It changes ${JSON.stringify(changed)}, and keeps ${JSON.stringify(result?.kept)}.`);
  const rewrite: Rewrite = { before, after, told: result ?? null };
  requireNothingLost(world, goal, rewrite, taken);
  // Where git sees no rename, the file is a later round's copy.
  const isInCopy = (mark: string) => kind === 'revert' && goal.reworked.has(mark) && goal.shared.size > 0;
  requireTakenOut(
    (kind === 'revert' ? rounds[round - 1] : rounds.slice(round).flat()).filter(
      (mark) => !world.removers.get(mark)?.has('a stash') && !isInCopy(mark),
    ),
    rewrite,
    result ? undefined : goal.shared,
  );
  if (round === 0) requireAsItWas(goal.start, rewrite, goal.shared);
  if (round === 0 && goal.shared.size === 0) none(await api.files(), 'The review is not empty at the start');
  if (changed.length === 0) return;
  world.reach(
    round === 0 ? 'restored to the start' : kind === 'revert' ? 'reverted a round' : 'restored to a round',
  );
  for (const expected of [before, after].slice(0, world.pick([0, 0, 1, 2]))) {
    world.tell('The person undoes that.');
    const again = await world.watch(folder, name, () => api.undo({ kind: 'undo' }));
    none(differing(expected, again.after), 'An undo of an undo did not give the files back');
    world.reach('undid an undo');
  }
}

/** `goal.shared` has what others changed since the try began, when the files were `earlier`. */
export async function discardTry(world: World, goal: Goal, best: string, earlier: Files) {
  world.tell('The try is discarded.');
  const taken = takenBy(world, goal);
  const { result, before, after } = await world.watch(goal.folder, goal.name, () => goal.api.discard(best));
  const rewrite = { before, after, told: result };
  requireNothingLost(world, goal, rewrite, taken);
  if (result.conflicts.length > 0) {
    none(differing(before, after), 'A discard that met a conflict changed files');
    return must(goal.shared.size > 0, 'A discard met a conflict, though nobody else changed a file');
  }
  requireAsItWas(earlier, rewrite, goal.shared);
  // A revert leaves such a round alone.
  requireTakenOut(goal.rounds.splice(-1, 1, [])[0], rewrite, goal.shared);
  world.reach(goal.shared.size > 0 ? "discarded a try beside others' work" : 'discarded a try');
}

/** Resolves to whether the goal goes on. Work that had left comes back first. */
export async function reopen(world: World, goal: Goal) {
  world.tell(`The person reopens ${goal.name}.`);
  const { away, folder, name, isWorktree } = goal;
  if (!away) return goal.api.reopen().then(() => true);
  const before = readFiles(folder);
  const killWithin = world.chance(0.15) ? 30 : 0;
  const { refusal } = await run(world, goal, () => goal.api.reopen(), killWithin);
  const wasHalfMade = isWorktree && killWithin > 0 && refusal?.includes('is in the way');
  if (wasHalfMade) {
    world.tell('The person deletes what the kill left, and resumes.');
    rmSync(folder, { recursive: true });
    await world.project.app().resumeGoal(goal.api.at());
  }
  const after = readFiles(folder);
  if (refusal && !wasHalfMade) {
    must(!isWorktree && goal.shared.size > 0, 'Work could not come back, though nothing was in its way');
    none(differing(before, after), 'A refused reopening changed files');
    return false;
  }
  goal.away = undefined;
  const isOwn = (mark: string) => authorOf(mark) === name;
  const isUndisturbed = (mark: string) => isOwn(mark) && !world.wasRemovedByOthers(mark, goal);
  if (isWorktree) {
    // It may begin anew from the person's branch, which lacks what they left out.
    for (const path of differing(away, after)) goal.shared.add(path);
    world.removed(
      lacking(marksOf(away), marksOf(after)).filter((mark) => !isOwn(mark) || goal.leftOut.has(mark)),
      'person',
    );
  } else {
    // After a switch of branches, the folder had the lines that the goal takes out.
    const taken = takenBy(world, goal);
    const { gone } = world.note(folder, name, before);
    none(
      gone.filter((mark) => (marksOf(away).has(mark) && !taken.has(mark)) || authorOf(mark) === 'private'),
      "Work that came back took the place of others'",
    );
  }
  none(lacking(marksOf(away), marksOf(after)).filter(isUndisturbed), "The agent's work did not come back");
  world.reach('brought the work back to go on');
  return true;
}

/** Unless it is forced, a removal takes nothing that is nowhere else. */
export async function removeWorktree(world: World, goal: Goal) {
  const force = world.chance(0.5);
  world.tell(`The person removes the worktree of ${goal.name}${force ? ' by force' : ''}.`);
  const before = readFiles(goal.folder);
  const remove = () => world.project.app().removeWorktree({ id: goal.api.id, force });
  const { refusal } = await run(world, goal, remove, world.chance(0.3) ? 12 : 0);
  must(goal.api.view().worktree.removed === !refusal, 'The record is wrong about the worktree');
  if (refusal) {
    must(!force, 'A forced removal was refused');
    none(differing(before, readFiles(goal.folder)), 'A refused removal changed files');
    return world.reach('a removal was refused');
  }
  must(!existsSync(goal.folder), 'The worktree is still there');
  goal.away = before;
  const kept = new Set(marksIn(await world.git(world.root, ['log', '--all', '-p', '--text', '-m'])));
  const written = lacking(marksOf(before), marksOf(goal.start)).filter((mark) => authorOf(mark) !== 'check');
  if (!force) none(lacking(written, kept), 'Work that is in no commit went with the worktree');
  world.reach('removed a worktree');
}
