import { hasChange } from '../../git/blobs';
import { commitsIn, stampsOf, type Commit } from '../../git/history';
import { versionOf, type Edit, type Entry } from '../../git/trees';
import { treeIn } from '../checkpoints/store';
import { editsByPath, replayedIn, type Made } from './replays';
import { tipsIn, type Source } from './source';

/**
 * Anybody can make the change that the goal made, so content alone does not show whose a commit is. Only what came
 * out of the goal's folder is the goal's to take back.
 */

export interface Branch {
  /** Since the goal began, and what each changed. */
  commits: Commit[];
  edits: Map<string, Edit[]>;
  /** Commits that the goal's folder had, and the branch lacks. */
  dropped: Commit[];
}

/** Tells whether an edit that looks like the goal's work came from it. */
export function provenanceIn(
  source: Source,
  branch: Branch,
): (commit: string, edit: Edit) => Promise<boolean> {
  const { git, store, last, now } = source;
  let traced: Promise<Traced> | undefined;
  let later: Promise<Map<string, Edit>> | undefined;
  const readLater = async (): Promise<Map<string, Edit>> => {
    const edits = await store.editsBetween(treeIn('git', last), treeIn('git', now));
    return new Map(edits.map((edit) => [edit.path, edit]));
  };

  return async (commit, edit) => {
    const { fromFolder, inFolderNow, versions, rewritten } = await (traced ??= trace(source, branch));
    // A revert or a squash of the goal's commits leaves a version that one of them had.
    if (fromFolder.has(commit) || versions().has(keyOf(edit))) return true;
    if (await replayedIn(source, edit, rewritten.get(edit.path) ?? [])) return true;
    if (!inFolderNow.has(commit)) return false;
    // It is newer than the review. What the files have gained since then is somebody else's doing.
    const since = (await (later ??= readLater())).get(edit.path);
    const isIn = (version: Entry | null): Promise<boolean> => hasChange(git, store.info.path, version, edit);
    return !since || (await isIn(since.before)) || !(await isIn(since.after));
  };
}

interface Traced {
  /** Landings, commits that a checkpoint saw, and those that a rebase or a cherry-pick made of them. */
  fromFolder: Set<string>;
  inFolderNow: Set<string>;
  /** By path, the edits of landings that have left the branch. */
  rewritten: Map<string, Made[]>;
  versions: () => Set<string>;
}

const keyOf = ({ path, after }: Edit): string => `${versionOf(after)}\0${path}`;

async function trace(source: Source, { commits, edits, dropped }: Branch): Promise<Traced> {
  const { git, store, goal, checkpoints, now } = source;
  const ids = commits.map(({ id }) => id);
  const among = async (tips: string[]): Promise<Set<string>> => {
    const newer = await commitsIn(git, ids.slice(0, 1), [...tips, ...tipsIn(checkpoints.slice(0, 1))]);
    const lacking = new Set(newer.map(({ id }) => id));
    return new Set(ids.filter((id) => !lacking.has(id)));
  };
  const landings = new Set([...goal.landings.map(({ commit }) => commit), ...store.notes.get().carriedIn]);
  const [fromFolder, inFolderNow, left] = await Promise.all([
    among(tipsIn(checkpoints)),
    among(tipsIn([now])),
    commitsIn(
      git,
      [...landings].filter((id) => !edits.has(id)),
      [],
      ['--no-walk'],
    ),
  ]);
  const originals = [...dropped, ...left].map(({ id }) => id);
  const stamps = await stampsOf(git, originals.length > 0 ? [...originals, ...ids] : []);
  const known = new Set(originals.map((id) => stamps.get(id)));
  for (const id of ids) if (landings.has(id) || known.has(stamps.get(id))) fromFolder.add(id);

  const rewritten = await editsByPath(git, left);
  let versions: Set<string> | undefined;
  const readVersions = (): Set<string> =>
    new Set([...[...fromFolder].map((id) => edits.get(id) ?? []), ...rewritten.values()].flat().map(keyOf));
  return { fromFolder, inFolderNow, rewritten, versions: () => (versions ??= readVersions()) };
}
