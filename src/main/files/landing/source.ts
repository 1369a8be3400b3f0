import type { Checkpoint } from '../../../shared/checkpoint';
import { Refusal } from '../../../shared/errors';
import { exists } from '../../git/history';
import { Git, type LeasedGit } from '../../git/runner';
import { listTree, type Entry } from '../../git/trees';
import { blindShift } from '../../goals/files/checkpoints';
import { checkoutOf } from '../../goals/files/lease';
import type { GoalRecord } from '../../goals/record/record';
import type { FileAccess } from '../../opencode/link';
import type { Job } from '../api';
import type { Track } from '../change/authorship';
import { changeIn, type GoalChange } from '../change/change';
import type { Checkpoints } from '../checkpoints';
import { tipsOf } from '../checkpoints/commits-since';
import { isAmong, personsIgnored } from '../checkpoints/ignored-files';
import type { Store } from '../checkpoints/store';
import { workspaceOf } from '../workspace';

/** A goal's change, and the folder that it was made in. */
export interface Source {
  goal: GoalRecord;
  store: Store;
  /** Those that the review shows. */
  checkpoints: Checkpoint[];
  last: Checkpoint;
  change: GoalChange;
  /** The folder as it is now. Where that is gone, the last checkpoint. */
  now: Checkpoint;
  /** In the person's checkout. It reads the store too, and puts new objects there. */
  git: Git;
}

export async function readSource(
  service: Checkpoints,
  goal: GoalRecord,
  access: FileAccess,
  signal?: AbortSignal,
): Promise<Source> {
  const { history, holder } = goal.files;
  if (!history)
    throw new Refusal(
      'conflict',
      'The goal has no record of its start, so its change cannot be told from yours. Commit it by hand.',
    );
  const workspace = workspaceOf(goal, access);
  const store = service.open(workspace, history, signal);
  if (!store.info.repository)
    throw new Refusal(
      'conflict',
      `${goal.directory} is not in a git repository, so there is nothing to commit to. The goal's work is in the folder already.`,
    );
  const isThere = holder !== 'nobody' && (await access.folderExists(goal.directory));
  const shift = { ...blindShift(goal), round: goal.progress.rounds, at: 0, isPreview: true };
  const later = isThere ? (await service.take(workspace, history, shift, signal)).checkpoints : [];
  const checkpoints = shift.by === 'person' ? history.checkpoints : [...history.checkpoints, ...later];
  const last = checkpoints.at(-1);
  if (!last) throw new Error('A history begins with its start.');
  const git = new Git(access, {
    cwd: checkoutOf(goal),
    env: store.sharingObjects,
    signal,
    redact: store.redact,
    isBrief: true,
  });
  return {
    goal,
    store,
    checkpoints,
    last,
    change: await changeIn(store, checkpoints),
    now: later.at(-1) ?? last,
    git,
  };
}

/** The commits that the folder stood on at these checkpoints, or was merging. */
export const tipsIn = (checkpoints: Checkpoint[]): string[] => [
  ...new Set(checkpoints.flatMap(({ head }) => tipsOf(head))),
];

export const agentsCommitsIn = (checkpoints: Checkpoint[]): Set<string> =>
  new Set(checkpoints.flatMap(({ commits }) => commits ?? []));

/** Git as the person has it, in one of the folders that the job has the lease on. */
export function gitIn(
  { lease }: Pick<Job, 'lease'>,
  { redact }: Pick<Store, 'redact'>,
  cwd: string,
  signal?: AbortSignal,
): LeasedGit {
  return lease.git({ cwd, redact, signal });
}

/** Whether an ignore rule hid the person's file when the goal began, or while they made it. */
export function wasPersonsIgnored({ store, change }: Source, path: string): boolean {
  // One that git had at the start is not private, though the goal may have had it ignored since.
  return (
    !change.git.tracks.get(path)?.first &&
    isAmong([...personsIgnored(store), ...store.notes.get().lost], path)
  );
}

/** These files in the commit that the goal began on. Null where git no longer has that. */
export async function committedAtStart(
  { git, checkpoints }: Source,
  paths: string[],
): Promise<Map<string, Entry> | null> {
  const commit = checkpoints[0]?.head?.commit;
  return commit && paths.length > 0 && (await exists(git, commit)) ? listTree(git, commit, paths) : null;
}

/** The files that a landing of the goal put into the commit. None for any other commit. */
export async function landedBy(
  { goal, store, checkpoints }: Source,
  id: string,
): Promise<{ tracks: Map<string, Track>; leftOut: Set<string>; isPushed: boolean }> {
  const landing = goal.landings.findLast(({ commit }) => commit === id);
  const then = landing && (await changeIn(store, checkpoints.slice(0, landing.checkpointCount)));
  const tracks = new Map(then?.git.tracks);
  const leftOut = new Set(landing?.leftOut);
  for (const path of leftOut) tracks.delete(path);
  return { tracks, leftOut, isPushed: Boolean(landing?.pushed) };
}

/** Whether a landing came after that commit of the agent's, and did not leave the file out. */
export function hasLandedSince(
  { goal, checkpoints }: Source,
  commit: string | undefined,
  path: string,
  isLocal: boolean,
): boolean {
  const at = checkpoints.findIndex(({ commits }) => commit && commits?.includes(commit));
  return goal.landings.some(
    ({ pushed, checkpointCount, leftOut }) =>
      !pushed === isLocal && at < checkpointCount && !leftOut.includes(path),
  );
}
