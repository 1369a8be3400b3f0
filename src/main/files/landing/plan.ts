import { Refusal } from '../../../shared/errors';
import type { LandOptions } from '../../../shared/landing';
import type { ChangedFile } from '../../../shared/proof';
import { listPaths } from '../../../shared/undo';
import { copyObjects, objectsIn } from '../../git/blobs';
import { treeOf } from '../../git/history';
import { Git } from '../../git/runner';
import { hasIdentity, headOf, layoutOf, unfinishedIn, unmergedIn, type Head } from '../../git/status';
import { STAND_IN, type Edit } from '../../git/trees';
import { landedOf } from '../../goals/files/landing';
import type { GoalRecord } from '../../goals/record/record';
import type { FileAccess } from '../../opencode/link';
import type { GoalStore } from '../../storage/goal-store';
import { withKeyRules } from '../../system/key-rules';
import type { Checkpoints } from '../checkpoints';
import { startOf, type BaseMerge } from './base-merge';
import { matcherOf, NO_CHOICES } from './choices';
import { combine, type Combined } from './combine';
import { listConflicts } from './conflicts';
import { keptCommitsProblem } from './kept-commits';
import { textKeyOf } from './material';
import { proposeMessage } from './message';
import { findDestination, findRoute, type Destination, type Route } from './pull-request';
import { unpushedEdits } from './push-guard';
import { readSource, type Source } from './source';

/** What landing a goal would do now, and what stands in its way. It changes nothing. */

export interface PlanParts {
  goals: Pick<GoalStore, 'summary' | 'record' | 'summaries'>;
  checkpoints: Checkpoints;
}

/** The work of a goal that this one follows, which has to land first. */
export interface Carried {
  title: string;
  tree: string;
  message: string;
  /** Made by a stand-in author, without hooks. */
  commit: string;
  /** Lets that goal know a commit of this work as its own. */
  onCommitted(commit: string): void;
}

export interface Plan {
  source: Source;
  /** The person's checkout. */
  checkout: Head;
  /** The commit that the work goes on top of. */
  onto: string | null;
  /** That is the tip of the goal's own branch on the remote. */
  isPushed: boolean;
  baseMerge: BaseMerge | null;
  destination: Destination | { problem: string };
  /** Null unless it is pushed. */
  route: Route | null;
  /** The branch that the work is for. */
  into: string | null;
  carried: Carried[];
  combined: Combined;
  message: string;
  description: string;
  textKey: string;
  /** Why it cannot land, apart from a conflict and the files that wait for the person's word. */
  problem: string | null;
}

export const filesIn = (edits: Edit[]): ChangedFile[] =>
  edits.map(({ path, before, after }) => ({
    path: path.toWellFormed(),
    change: !before ? 'added' : after ? 'modified' : 'deleted',
  }));

export async function readPlan(
  parts: PlanParts,
  goal: GoalRecord,
  access: FileAccess,
  options: LandOptions,
  signal?: AbortSignal,
): Promise<Plan> {
  if (goal.files.holder === 'nobody')
    throw new Refusal(
      'conflict',
      `The goal's ${goal.worktree ? 'worktree has been removed' : 'work has left the folder'}. Reopen the goal to bring its work back.`,
    );
  if (!(await access.folderExists(goal.directory)))
    throw new Refusal(
      'not-found',
      `There is no folder ${goal.directory}.${goal.worktree ? ' Reopen the goal to bring the worktree back.' : ''}`,
    );
  const source = await readSource(parts.checkpoints, goal, access, signal);
  const plain = new Git(access, { cwd: source.git.place.cwd, signal, redact: source.store.redact });
  const brief = plain.with({ isBrief: true });
  const checkout = await headOf(brief);
  const destination = await findDestination(plain, goal);
  const opens = options.pr && !('problem' in destination) ? await findRoute(plain, goal, options.base) : null;
  const { onto, isPushed, baseMerge } = opens
    ? await startOf(source, opens)
    : { onto: checkout.commit, isPushed: false, baseMerge: null };
  const { carried, tip } = await carriedBy(parts, source, access, baseMerge?.commit ?? onto);
  const own = await combine(
    source,
    tip,
    options,
    opens && isPushed ? { kind: 'pushed', baseTip: opens.baseTip } : { kind: opens ? 'base' : 'local' },
  );
  const combined = baseMerge?.conflicts.length ? { ...own, conflicts: baseMerge.conflicts } : own;
  const textKey = textKeyOf(source, combined);
  const drafted = goal.landingText?.key === textKey ? goal.landingText : null;
  const description = options.description ?? goal.failedLanding?.description ?? drafted?.description ?? '';
  const message =
    options.message ??
    goal.failedLanding?.message ??
    drafted?.message ??
    proposeMessage(goal, filesIn(combined.edits), await withKeyRules(source.store.redact));
  // A file that only an earlier commit holds can stop a push, so it can be named too.
  const tips = [tip, options.keepCommits && source.last.head?.commit].filter((id) => typeof id === 'string');
  const unpushed = opens && options.with.length > 0 ? await unpushedEdits(source, tips, opens.remote) : [];
  const into = opens?.base ?? checkout.branch;
  const target = [onto, opens?.baseTip].filter((id) => typeof id === 'string');
  const problem =
    (await checkoutProblem(brief, source, checkout, options)) ??
    (await markerProblem(source, combined, baseMerge?.resolved ?? [])) ??
    (await workProblem(source, combined, unpushed, options)) ??
    (options.keepCommits ? await keptCommitsProblem(source, target, into, options) : null);
  return {
    source,
    checkout,
    onto,
    isPushed,
    baseMerge,
    route: opens,
    into,
    destination,
    carried,
    combined,
    message,
    description,
    textKey,
    problem,
  };
}

/** The goal whose result this one's worktree began from. */
export function followed({ goals }: Pick<PlanParts, 'goals'>, { worktree }: GoalRecord): GoalRecord | null {
  return worktree?.follows && goals.summary(worktree.follows) ? goals.record(worktree.follows) : null;
}

/** `first` as it stands now, and not as it stood when the follower began, so that nothing lands that was reverted since. */
export async function carriedBy(
  parts: PlanParts,
  follower: Pick<Source, 'git' | 'goal'>,
  access: FileAccess,
  onto: string | null,
  first = followed(parts, follower.goal),
): Promise<{ carried: Carried[]; tip: string | null }> {
  const isThrownAway = first?.files.holder === 'nobody' && !landedOf(first);
  if (!first?.files.history || isThrownAway) return { carried: [], tip: onto };
  const read = await readSource(
    parts.checkpoints,
    { ...first, files: { ...first.files, holder: 'nobody' } },
    access,
  );
  // It reads both stores, and writes to the follower's.
  const { GIT_OBJECT_DIRECTORY: own, GIT_ALTERNATE_OBJECT_DIRECTORIES: shared } =
    follower.git.place.env ?? {};
  const separator = process.platform === 'win32' && !access.remote ? ';' : ':';
  const objects = [shared, `"${read.store.info.path}/objects"`].filter(Boolean).join(separator);
  const source = { ...read, git: follower.git.with({ env: { GIT_ALTERNATE_OBJECT_DIRECTORIES: objects } }) };
  const { carried, tip } = await carriedBy(parts, source, access, onto);
  const landed = landedOf(first);
  if (landed && !landed.pullRequest && !landed.pushed) return { carried, tip };
  const { tree, edits, conflicts } = await combine(source, tip, NO_CHOICES);
  const { title } = first.brief;
  if (conflicts.length > 0)
    throw new Refusal(
      'conflict',
      `It builds on "${title}", which conflicts with your branch in ${listConflicts(conflicts)}. Land that first.`,
    );
  if (edits.length === 0) return { carried, tip };
  const message = proposeMessage(first, filesIn(edits), await withKeyRules(read.store.redact));
  const known = tip ? [`^${await treeOf(source.git, tip)}`] : [];
  await copyObjects(
    source.git,
    await objectsIn(source.git, [tree, ...known]),
    own ?? read.store.info.repository?.objects ?? '',
  );
  const commit = await source.git
    .with({ env: STAND_IN })
    .line(['commit-tree', ...(tip ? ['-p', tip] : []), tree], message);
  const { notes } = read.store;
  const onCommitted = (id: string): void => notes.update({ carriedIn: [...notes.get().carriedIn, id] });
  return { carried: [...carried, { title, tree, message, commit, onCommitted }], tip: commit };
}

async function checkoutProblem(
  git: Git,
  { goal, store }: Source,
  checkout: Head,
  { pr }: LandOptions,
): Promise<string | null> {
  const root = git.place.cwd;
  if (goal.worktree) {
    // The merge that resolves a failed landing is the worktree's own.
    const unfinished = await unfinishedIn(
      git.with({ cwd: store.info.top }),
      store.info.repository?.gitDir ?? '',
    );
    if (unfinished && unfinished !== 'merge')
      return `${store.info.top} is in the middle of a ${unfinished}. Finish or abort it, then land.`;
  }
  if (!goal.worktree || !pr) {
    const unfinished = await unfinishedIn(git, (await layoutOf(git))?.gitDir ?? '');
    if (unfinished) return `${root} is in the middle of a ${unfinished}. Finish or abort it, then land.`;
    const unmerged = await unmergedIn(git);
    if (unmerged.length > 0)
      return `${listPaths(unmerged)} in ${root} has conflicts. Resolve them, then land.`;
    if (checkout.branch === null)
      return `${root} is on no branch (a detached HEAD). Switch to the branch that should get the work.`;
  }
  return (await hasIdentity(git))
    ? null
    : 'Git does not know who you are. Set user.name and user.email with "git config --global", then land.';
}

async function workProblem(
  source: Source,
  combined: Combined,
  unpushed: Edit[],
  options: LandOptions,
): Promise<string | null> {
  const { edits, leftOut, unsure, mixed, conflicts } = combined;
  const known = (): string[] => [
    ...[...edits, ...unpushed].map(({ path }) => path),
    ...leftOut.keys(),
    ...combined.swept,
    ...source.change.listed.flatMap(({ keys }) => keys),
  ];
  const stray = [...options.with, ...options.without].find(
    (typed) => !known().some(matcherOf(source, [typed])),
  );
  if (stray)
    return `"${stray}" is none of the goal's files. "goalkeeper diff ${source.goal.id} --stat" lists them.`;
  if (combined.hasWork || unsure.length + mixed.length + conflicts.length > 0) return null;
  return ['There is nothing to land.', ...describeLeftOut(leftOut), ...describeStaying(combined)].join(' ');
}

/** Of the files that a merge has touched. */
async function markerProblem(
  { store, change }: Source,
  combined: Combined,
  resolved: string[],
): Promise<string | null> {
  if (combined.conflicts.length > 0) return null;
  const merged = combined.edits.filter(({ path }) => change.git.merged.has(path)).map(({ path }) => path);
  const count = (text: string | null): number => text?.match(/^(<{7}|>{7}) /gm)?.length ?? 0;
  const marked: string[] = [];
  for (const path of new Set([...merged, ...resolved])) {
    const { base = null, now = null } = change.git.tracks.get(path) ?? {};
    if (count(await store.textOf(now)) > count(await store.textOf(base))) marked.push(path);
  }
  return marked.length > 0
    ? `Conflict markers are still in ${listPaths(marked)}. Reopen the goal to have them resolved.`
    : null;
}

export function describeLeftOut(leftOut: Map<string, string>): string[] {
  const byReason = new Map<string, string[]>();
  for (const [path, why] of leftOut) if (!byReason.get(why)?.push(path)) byReason.set(why, [path]);
  return [...byReason].map(
    ([why, paths]) => `Left out, since ${why}: ${listPaths(paths, 5).toWellFormed()}.`,
  );
}

export function describeStaying({ stays }: Combined): string[] {
  if (stays.length === 0) return [];
  return [
    `The branch keeps a change to ${listPaths(stays, 5).toWellFormed()} that the goal no longer has, since it came in a commit that is not the goal's.`,
  ];
}
