import { messageOf, parseInput, Refusal } from '../../shared/errors';
import { objectiveSchema } from '../../shared/goal';
import { decodeText } from '../../shared/text';
import { edit } from '../goals/commands';
import { changed, withLoop, type GoalRecord } from '../goals/record';
import type { LoopParts } from './pass';

export const OBJECTIVE_FILE = 'objective.md';

/** Writes the file after a command changed the objective; otherwise takes a change to the file as an edit. */
export function syncObjectiveFile(
  { goals, folder }: Pick<LoopParts, 'goals' | 'folder'>,
  goal: GoalRecord,
): void {
  const path = goals.pathOf(goal.id, OBJECTIVE_FILE);
  const stored = Buffer.from(goal.objective);
  try {
    if (goal.loop.fileStale) {
      folder.disk.write(path, goal.objective);
      // A short write would pass for an edit at the next look.
      if (stored.equals(folder.disk.read(path) ?? Buffer.of()))
        goals.commit(changed(withLoop(goal, { fileStale: false })));
      return;
    }
    const bytes = folder.disk.read(path);
    // An editor may empty the file for a moment while it saves.
    if (!bytes?.length || stored.equals(bytes)) return;
    const edited = edit(goal, { objective: parseInput(objectiveSchema, decodeText(bytes)) });
    goals.commit({ ...edited, goal: withLoop(edited.goal, { fileStale: false }) });
  } catch (error) {
    if (error instanceof Refusal && error.code === 'storage') throw error;
    folder.report(`${path} cannot be used, so the stored objective holds. ${messageOf(error)}`);
  }
}
