import { partsOf, type Hunk } from '../../git/hunks';
import { isSame, type Edit, type Entry } from '../../git/trees';
import { lastTakenBack, stepsOf } from '../checkpoints/steps';
import type { Held, Holdings } from './held';
import type { Made } from './replays';
import type { Source } from './source';

/** By path, the hunks of landed work that were taken back, and that others had committed before it landed. */
export async function madeFirstByOthers(
  { git, store, checkpoints, change }: Source,
  held: Map<string, Held>,
  edits: Holdings['edits'],
  cameFromGoal: (commit: string, edit: Edit) => Promise<boolean>,
): Promise<Map<string, Held>> {
  const nowOf = (path: string): Entry | null => change.git.tracks.get(path)?.now ?? null;
  /** Newest first, from the commit that holds the work. */
  const stories = new Map<string, Made[]>();
  for (const [commit, made] of edits)
    for (const edit of made) {
      const part = held.get(edit.path);
      if (part?.commit === commit && !isSame(part.result, nowOf(edit.path))) stories.set(edit.path, []);
      stories.get(edit.path)?.push({ ...edit, commit });
    }

  const found = new Map<string, Held>();
  const takenBack = lastTakenBack(stories.size > 0 ? await stepsOf(store, 'git', checkpoints) : [], stories);
  for (const [path, story] of stories) {
    if (!takenBack.has(path)) continue;
    const others = new Set<Made>();
    for (const made of story) if (!(await cameFromGoal(made.commit, made))) others.add(made);
    const part = held.get(path);
    if (!part || others.size === 0) continue;
    const parts = await partsOf(git, { before: part.base, after: part.result });
    const lackingIn = async (version: Entry | null): Promise<Set<Hunk>> => {
      const present = await parts.tracesIn(version);
      return new Set(parts.traces.flatMap((trace) => (present.has(trace) ? [] : trace.hunk)));
    };
    const [untraced, theirs] = [await lackingIn(nowOf(path)), new Set<Hunk>()];
    for (const made of story) {
      const [before, after] = await Promise.all([lackingIn(made.before), lackingIn(made.after)]);
      for (const hunk of before)
        if (untraced.delete(hunk) && others.has(made) && !after.has(hunk)) theirs.add(hunk);
    }
    const own = new Set(parts.traces.flatMap(({ hunk }) => (theirs.has(hunk) ? [] : hunk)));
    if (theirs.size > 0) found.set(path, { ...part, result: await parts.without(own) });
  }
  return found;
}
