import { differing, lacking, marksIn, marksOf, shown, type Files } from './disk';
import { authorOf, none, type Goal, type World } from './world';

/** What must hold of the files after a revert, a restore or a discard. */

export interface Rewrite {
  before: Files;
  after: Files;
  /** What the command said that it changed, and left. Null where it was killed before it could say. */
  told: { files: { path: string }[]; kept: string[] } | null;
}

export function requireNothingLost(
  world: World,
  goal: Goal,
  { before, after, told }: Rewrite,
  takenByGoal: Set<string>,
) {
  const gone = lacking(marksOf(before), marksOf(after));
  // What the agent itself once took out may go again, as when a restore takes back a revert.
  const isOthers = (mark: string) => ![goal.name, 'check'].includes(authorOf(mark)) && !takenByGoal.has(mark);
  // The copy that the agent renamed can be the last with a line that upstream has replaced.
  const isStaleCopy = (mark: string) =>
    authorOf(mark) === 'start' && goal.moved.has(mark) && goal.shared.size > 0;
  // So can a file that was deleted on the branch, and that the agent kept in a conflict.
  const wasKept = (mark: string) => goal.resolved.has(mark) && world.wasRemovedByOthers(mark, goal);
  none(
    gone.filter((mark) => isOthers(mark) && !isStaleCopy(mark) && !wasKept(mark)),
    "Work that is not the goal's was lost",
  );
  if (!told) return;
  const [changed, named] = [differing(before, after).map(shown), told.files.map(({ path }) => path)];
  none(lacking(changed, new Set(named)), 'Files were changed and not named');
  none(lacking(named, new Set(changed)), 'Files were named and not changed');
  if (told.kept.length > 0) world.reach('an undo left a file, and named it');
}

/** Each file that nobody else has touched is as it was, to the byte and the bit. */
export function requireAsItWas(earlier: Files, { after }: Rewrite, shared: Set<string>) {
  none(lacking(differing(earlier, after), shared), 'Files did not come back as they were');
}

export function requireTakenOut(marks: string[], { after, told }: Rewrite, excused = new Set<string>()) {
  const left = [...after].flatMap(([path, { text }]) =>
    excused.has(path) || told?.kept.includes(shown(path)) ? [] : marksIn(text),
  );
  none(
    marks.filter((mark) => left.includes(mark)),
    'Work that was undone is still there',
  );
}
