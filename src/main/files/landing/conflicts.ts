import { listPaths } from '../../../shared/undo';
import { editsOfOthers } from './others-commits';
import type { Plan } from './plan';

/** Where a file meets a folder or a link, git adds the id of a commit to its name. */
export const listConflicts = (paths: string[]): string =>
  listPaths([...new Set(paths.map((path) => path.replace(/~[0-9a-f]{40,64}$/, '')))]);

/** With the cause, where that is one that merging the branch into the goal would not remove. */
export async function describeConflicts({ source, combined, into, onto, route }: Plan): Promise<string> {
  const { conflicts } = combined;
  const known = [onto, route?.baseTip].filter((id) => typeof id === 'string');
  const [lacked] = await editsOfOthers(source, known, conflicts);
  const cause = lacked
    ? ` In ${lacked.path.toWellFormed()} it builds on commit ${lacked.commit.slice(0, 7)}, which ${into} lacks. Get that there first, or leave the file out.`
    : '';
  return `The work conflicts with ${into} in ${listConflicts(conflicts)}.${cause}`;
}
