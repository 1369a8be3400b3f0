import { Refusal } from '../../../shared/errors';
import { listPaths } from '../../../shared/undo';
import { mergeVersions } from '../../git/blobs';
import { contains } from '../../git/history';
import { statusOf } from '../../git/status';
import { isSame, setEntries, type Edit, type Entry, type Placed } from '../../git/trees';
import type { LandingAt } from '../../goals/files/operation-state';
import type { Job } from '../api';
import { withEditsOf, type Moved } from '../change/authorship';
import type { Checkpoints } from '../checkpoints';
import { workspaceOf } from '../workspace';
import { handOverFiles } from './commit';
import { agentsCommitsIn, gitIn, readSource, type Source } from './source';
import { stagedInTurns, unstagingOf } from './staged-in-turns';

/**
 * Moves pushed work out of the person's folder, and back in when the goal goes on. Neither leaves a checkpoint, since
 * the goal's change stays what it was. Each merges by three ways, so it keeps other edits and can run twice.
 */

/** Resolves to why the work stays, or to null once it is out. */
export async function takeOut(
  service: Checkpoints,
  job: Job,
  step: LandingAt<'clean'>,
): Promise<string | null> {
  const source = await sourceOf(service, job);
  const git = gitIn(job, source.store, source.git.place.cwd);
  const { commit: head, dirty } = await statusOf(git);
  const inIndex = [...dirty].flatMap(([path, { inHead: before, inIndex: after }]) =>
    isSame(before, after) ? [] : { path, before, after },
  );
  await setEntries(git, await unstagingOf(source, inIndex, step.leftOut), step.commit);
  for (const commit of agentsCommitsIn(source.checkpoints))
    if (head && (await contains(git, head, commit)))
      return 'The agent committed on your branch, so the work is still there too.';
  for (const { commit } of job.goal.landings)
    if (head && (await contains(git, head, commit)))
      return 'The work stays in your folder too, since the branch that you are on has some of it.';
  const { edits, conflicts } = await plan(source, 'now', 'base', step.leftOut);
  if (conflicts.length > 0)
    return `The work is still in your folder too, since its lines in ${listPaths(conflicts)} have changed since.`;
  const isWritten = new Set(edits.map(({ path }) => path));
  const staged = await withoutWork(
    source,
    inIndex.filter(({ path }) => isWritten.has(path)),
  );
  await write(service, job, source, edits);
  await handOverFiles(source, git, staged);
  await setEntries(git, staged, step.commit);
  return null;
}

/** What is left of those staged versions that hold the goal's work, once that is out. */
async function withoutWork(source: Source, staged: Placed[]): Promise<Placed[]> {
  const { when } = source.change.git;
  const drafts = await stagedInTurns(
    source,
    staged.filter(({ path, after }) => !when(path, after)),
  );
  const left = new Map<string, Entry | null>();
  const moves: Moved[] = [];
  for (const { path, after } of staged) {
    const known = when(path, drafts.has(path) ? (drafts.get(path) ?? null) : after);
    if (!known?.agent) continue;
    left.set(path, known.moved ? null : known.base);
    if (known.moved) moves.push(known.moved);
  }
  // The person's staged edits to a renamed file go back to its old name.
  for (const moved of moves) {
    const old = left.get(moved.from);
    if (old) left.set(moved.from, (await withEditsOf(source.store, moved, old)) ?? moved.base);
    else if (!staged.some(({ path }) => path === moved.from)) left.set(moved.from, moved.base);
  }
  return [...left].map(([path, after]) => ({ path, after }));
}

export async function putBack(service: Checkpoints, job: Job): Promise<void> {
  const source = await sourceOf(service, job);
  const { edits, conflicts } = await plan(source, 'base', 'now', job.goal.landings.at(-1)?.leftOut ?? []);
  if (conflicts.length > 0) throw new Refusal('conflict', `It conflicts with your ${listPaths(conflicts)}`);
  await write(service, job, source, edits);
}

const sourceOf = (service: Checkpoints, { goal, access }: Job): Promise<Source> =>
  readSource(service, { ...goal, files: { ...goal.files, holder: 'person' } }, access);

async function plan(
  { store, change, now }: Source,
  from: 'base' | 'now',
  to: 'base' | 'now',
  leftOut: string[],
): Promise<{ edits: Edit[]; conflicts: string[] }> {
  const tracks = [...change.disk.tracks].filter(
    ([path]) => change.git.tracks.has(path) && path.startsWith(store.info.scope) && !leftOut.includes(path),
  );
  const present = await store.list(
    now.tree,
    tracks.map(([path]) => path),
  );
  const [edits, conflicts]: [Edit[], string[]] = [[], []];
  for (const [path, track] of tracks) {
    const versions = { base: track[from], ours: present.get(path) ?? null, theirs: track[to] };
    const after = await mergeVersions(store.git, store.info.path, versions);
    if (after === undefined) conflicts.push(path);
    else edits.push({ path, before: versions.ours, after });
  }
  return { edits, conflicts };
}

async function write(service: Checkpoints, job: Job, source: Source, edits: Edit[]): Promise<void> {
  const { store, checkpoints, now } = source;
  const history = { store: job.goal.files.history?.store ?? {}, checkpoints: [...checkpoints, now] };
  const [workspace, target] = [workspaceOf(job.goal, job.access), await store.amend(now.tree, edits)];
  const { failure } = await service.rewrite(job.lease, workspace, history, target, {
    round: now.round,
    at: now.at,
  });
  if (failure) throw failure;
}
