import { aborted } from 'node:util';
import { Refusal } from '../../../shared/errors';
import { clip } from '../../../shared/format';
import type { LandOptions } from '../../../shared/landing';
import { NOTHING_COMMITTED } from '../../../shared/landing-words';
import type { Check, CheckResult } from '../../../shared/proof';
import { listPaths } from '../../../shared/undo';
import { contains, treeOf } from '../../git/history';
import type { LeasedGit } from '../../git/runner';
import { statusOf } from '../../git/status';
import { diffTrees, isSame, listTree } from '../../git/trees';
import { isUndoneSince } from '../../goals/files/checkpoints';
import type { LandingAt } from '../../goals/files/operation-state';
import { describeFailure } from '../../goals/judging/verdict';
import { withKeyRules } from '../../system/key-rules';
import type { Job, Preparation, WriteText } from '../api';
import { treeIn, treesOf } from '../checkpoints/store';
import type { Workspace } from '../checkpoints/workspace';
import { TrialVoid, withTrial, type Trial, type TrialRequest } from '../trial/trial';
import { requireSameCi } from './ci-definition';
import { combine } from './combine';
import { commitTree, handOver, hasCommitHooks, hooksFolderOf, throughHooks, type Draft } from './commit';
import { LandingFailed } from './failure';
import { describeConflicts } from './conflicts';
import { aboutHistory } from './in-history';
import { subjectLine } from './message';
import { requireMovable } from './move';
import { readPlan, type Plan, type PlanParts } from './plan';
import { aboutNeighbours, ignoredWorkOf, notesOf } from './preview';
import { requireNoSecrets } from './push-guard';
import { gitIn, readSource } from './source';
import { draftText } from './text';

/** From the goal's change to a commit that has passed the hooks and the checks. No ref moves. */

export interface LandingParts extends PlanParts {
  writeText: WriteText;
  runCheck(check: Check, workspace: Workspace, signal: AbortSignal): Promise<CheckResult>;
}

interface Run extends Preparation {
  parts: LandingParts;
  job: Job;
  plan: Plan;
  options: LandOptions;
  /** In the person's checkout. */
  git: LeasedGit;
}

export async function prepareLanding(
  parts: LandingParts,
  job: Job,
  options: LandOptions,
  preparation: Preparation,
): Promise<LandingAt<'move' | 'push' | 'clean'>> {
  const plan = await readPlan(parts, job.goal, job.access, options, preparation.signal);
  const { source, combined, checkout, route, onto } = plan;
  const git = gitIn(job, source.store, source.git.place.cwd, preparation.signal);
  const run = { ...preparation, parts, job, plan, options, git };
  await requireDecided(run);
  const made = {
    notes: [...notesOf(plan), ...(await aboutHistory(plan, options))],
    leftOut: [...combined.leftOut.keys()],
    branch: checkout.branch ?? '',
  };
  const isThere =
    !plan.baseMerge &&
    combined.edits.length === 0 &&
    plan.carried.length === 0 &&
    !(await hasCommitsToKeep(run));
  if (isThere && onto && !plan.isPushed) {
    if (options.pr)
      throw new Refusal('conflict', 'The branch that a pull request would go into has this work already.');
    // No branch has to move, but "landed" still says that the checks pass there.
    const checks = await checksFor(run, combined.tree);
    if (checks.length > 0) await tried(run, onto, { tree: combined.tree, message: '' }, false, checks);
    const unused = options.message === undefined ? [] : ['Your message was not used.'];
    const notes = [[NOTHING_COMMITTED, ...unused].join(' '), ...made.notes];
    return {
      name: 'clean',
      ...made,
      notes,
      commit: combined.heldBy ?? (await lastToChange(run, onto)),
      pullRequest: null,
      isEmpty: true,
    };
  }
  if (!options.pr) await requireMovable(job, source, git, combined.edits);
  const { message, description } = await untilAborted(draftText(parts, plan, options), preparation.signal);
  const commit = isThere && onto ? onto : await commitOf({ ...run, plan: { ...plan, message } });
  if (!route) return { name: 'move', ...made, commit, from: onto };
  if (preparation.isAlone) await requireSameCi(git, commit, route);
  await requireNoSecrets(source, commit, route, options);
  const { remote, branch, base, forge, beganOnBase } = route;
  const leavesFolder = beganOnBase && !job.goal.worktree;
  // The last commit may be a merge, or someone else's.
  const title =
    options.keepCommits || plan.isPushed
      ? (await withKeyRules(source.store.redact))(subjectLine(message))
      : undefined;
  return { name: 'push', ...made, commit, remote, branch, base, forge, description, title, leavesFolder };
}

/** The draft goes on, so that what it costs is counted. */
async function untilAborted<Result>(work: Promise<Result>, signal: AbortSignal): Promise<Result> {
  return Promise.race([work, aborted(signal, work).then(() => Promise.reject(signal.reason))]);
}

async function requireDecided({ parts, plan, options }: Run): Promise<void> {
  const { problem, destination, combined, source } = plan;
  const { unsure, mixed, conflicts } = combined;
  if (problem) throw new Refusal('conflict', problem);
  if (options.pr && 'problem' in destination) throw new Refusal('conflict', destination.problem);
  if (unsure.length + mixed.length > 0) {
    const neighbours = aboutNeighbours(parts, source, [...mixed, ...unsure]);
    const sentences = [
      neighbours,
      mixed.length > 0 &&
        `In ${listPaths(mixed)}, the goal's lines cannot be parted from ${neighbours ? 'other' : 'your own'} uncommitted work.`,
      unsure.length > 0 &&
        `${listPaths(unsure)} changed while none of the agent's tools was writing, so that may be ${neighbours ? 'other work' : 'your own edit'}.`,
      'Land it all with --with-my-edits, or decide for each file with --with PATH or --without PATH. Nothing has changed.',
    ];
    throw new Refusal('conflict', sentences.filter(Boolean).join(' '));
  }
  if (conflicts.length > 0) throw new LandingFailed('conflict', await describeConflicts(plan));
}

async function lastToChange({ plan: { source } }: Run, onto: string): Promise<string> {
  const paths = source.change.listed
    .slice(0, 100)
    .flatMap(({ path }) => (path.isWellFormed() ? `:(literal)${path}` : []));
  return (await source.git.line(['rev-list', '-1', onto, '--', ...paths])) || onto;
}

const keptHead = ({ options, plan: { source } }: Run): string | null =>
  (options.keepCommits && source.goal.worktree && source.last.head?.commit) || null;

async function hasCommitsToKeep(run: Run): Promise<boolean> {
  const [head, { onto }] = [keptHead(run), run.plan];
  return head !== null && onto !== null && !(await contains(run.git, onto, head));
}

async function commitOf(run: Run): Promise<string> {
  const { plan, git, job } = run;
  const { source, combined, onto, message, baseMerge, route } = plan;
  for (const { tree } of [...(baseMerge ? [baseMerge] : []), ...plan.carried, combined])
    await handOver(source, tree, onto);
  const hasHooks = await hasCommitHooks(git);
  let draft: Draft = { tree: combined.tree, message };
  if (hasHooks && !job.goal.worktree) draft = await hooksInFolder(run, draft);
  const checks = await checksFor(run, draft.tree);
  if (onto && (checks.length > 0 || (hasHooks && job.goal.worktree)))
    draft = await tried(run, baseMerge && route ? route.baseTip : onto, draft, hasHooks, checks);

  let parent = onto;
  if (baseMerge && route) {
    const merge = { tree: baseMerge.tree, message: `Merge ${route.base} into ${route.branch}` };
    parent = await commitTree(git, merge, [onto, route.baseTip]);
    if (draft.tree === merge.tree) return parent;
  }
  const head = keptHead(run);
  if (head) {
    const tip = await onTopOfAgents(run, head, parent, draft);
    for (const earlier of plan.carried) earlier.onCommitted(tip);
    return tip;
  }
  for (const earlier of plan.carried) {
    parent = await commitTree(git, earlier, [parent]);
    earlier.onCommitted(parent);
  }
  return commitTree(git, draft, [parent]);
}

/** One more commit brings the agent's to the result, and a merge brings that to the branch. */
async function onTopOfAgents(
  { plan, git, options }: Run,
  head: string,
  onto: string | null,
  draft: Draft,
): Promise<string> {
  const { source, into } = plan;
  const merging = source.last.head?.merging;
  const isAhead =
    onto === null ||
    (await contains(git, head, onto)) ||
    (merging !== undefined && (await contains(git, merging, onto)));
  if (isAhead)
    return !merging && (await treeOf(git, head)) === draft.tree
      ? head
      : commitTree(git, draft, [head, merging ?? null]);
  const own = await combine(source, head, options);
  const needsCommit = own.edits.length > 0 && own.conflicts.length === 0 && !merging;
  if (needsCommit) await handOver(source, own.tree, head);
  const tip = needsCommit ? await commitTree(git, { ...draft, tree: own.tree }, [head]) : head;
  return commitTree(git, { ...draft, message: `Merge "${subjectLine(draft.message)}" into ${into}` }, [
    onto,
    tip,
  ]);
}

/** What a hook rewrites in the goal's files is the goal's, as if a check had written it. */
async function hooksInFolder(
  { parts, job, plan, git, onRewritten, signal }: Run,
  draft: Draft,
): Promise<Draft> {
  const { store, last, now } = plan.source;
  // No checkpoint has an untracked file that is large, or lies outside the goal's folder.
  const untracked = new Set((await statusOf(git)).untracked.map((path) => path.replace(/\/$/, '')));
  const holdingMore = async (paths: string[]): Promise<string[]> => {
    const [here, committed] = await Promise.all([
      store.list(treeIn('git', now), paths),
      listTree(git, draft.tree, paths),
    ]);
    return paths.filter(
      (path) => !isSame(here.get(path), committed.get(path)) || (untracked.has(path) && !committed.has(path)),
    );
  };
  try {
    return await throughHooks({ git, scratch: store.info.path, holdingMore }, draft);
  } finally {
    const { now: after } = await readSource(parts.checkpoints, job.goal, job.access, signal);
    const own = new Set(plan.combined.edits.map(({ path }) => path));
    for (const { path } of await store.editsBetween(last.tree, now.tree)) own.delete(path);
    const [tree = '', gitTree = ''] = await Promise.all(
      (['disk', 'git'] as const).map(async (form) => {
        const edits = await store.editsBetween(treeIn(form, now), treeIn(form, after));
        return store.amend(
          treeIn(form, last),
          edits.filter(({ path }) => own.has(path)),
        );
      }),
    );
    const { round, at, readAt, head } = last;
    if (tree !== last.tree)
      onRewritten([{ ...treesOf(tree, gitTree), by: 'check', round, at, readAt, head }]);
  }
}

const checksFor = async (run: Run, tree: string): Promise<Check[]> =>
  (await needsChecks(run, tree)) ? run.job.goal.brief.checks : [];

/** In the person's folder the checks have passed on these very files, unless the commit lacks something that the folder has. */
async function needsChecks(
  { job: { goal }, options, plan: { source, combined } }: Run,
  tree: string,
): Promise<boolean> {
  if (!options.checks || goal.brief.checks.length === 0) return false;
  if (goal.worktree) return true;
  const { state } = goal;
  if (state.status !== 'complete' || state.evidence.byPerson || isUndoneSince(goal, state.checkpointCount))
    return false;
  const isOutput = new Set(source.change.listed.flatMap((one) => (one.isOutput ? one.path : [])));
  const differences = await diffTrees(source.git, tree, treeIn('git', source.last));
  const isPersonsNewFile = (path: string): boolean => !combined.leftOut.has(path) || isOutput.has(path);
  return (
    ignoredWorkOf(source).length > 0 ||
    differences.some(({ path, before }) => before || !isPersonsNewFile(path))
  );
}

async function tried(
  run: Run,
  onto: string,
  given: Draft,
  hasHooks: boolean,
  checks: Check[],
): Promise<Draft> {
  const { parts, job, plan, signal } = run;
  const { source, combined, into } = plan;
  const hasWork = given.tree === (await treeOf(run.git, onto));
  const what = hasWork
    ? `${into}, which has the work already. To call it landed anyway, use --no-checks.`
    : `the work merged with ${into}.`;
  run.onStep('merge');
  // The person's branch may need other dependencies than the goal's worktree has.
  const hasMoved = !(await contains(run.git, job.goal.worktree?.baseCommit ?? onto, onto));
  const request: TrialRequest = {
    commit: onto,
    tree: given.tree,
    withheld: [...combined.leftOut.keys()],
    signal,
    setUp: hasMoved ? 'always' : 'if-needed',
    isForHooksOnly: checks.length === 0,
  };
  const inTrial = async (trial: Trial): Promise<Draft> => {
    const holdingMore = async (paths: string[]): Promise<string[]> =>
      paths.filter((path) => trial.brought.has(path));
    // The person's own hooks, which may be links into their checkout.
    const hooks = (await run.git.ask(['config', 'core.hooksPath'])) ?? (await hooksFolderOf(run.git));
    const place = {
      git: trial.git.with({ config: [`core.hooksPath=${hooks}`] }),
      scratch: source.store.info.path,
      holdingMore,
    };
    const draft = hasHooks && job.goal.worktree ? await throughHooks(place, given) : given;
    if (draft.tree !== given.tree) await handOver({ git: trial.git, store: source.store }, draft.tree, onto);
    if (checks.length > 0) run.onStep('check');
    for (const check of checks) {
      const result = await parts.runCheck(check, trial.workspace, signal);
      if (result.outcome === 'passed') continue;
      const how =
        result.outcome === 'failed' && result.exitCode
          ? `failed with exit code ${result.exitCode}`
          : describeFailure(result);
      const why = `The check "${clip(check.command, 100)}" ${how} on ${what}`;
      throw new LandingFailed(
        'check',
        [why, ...notesOf(plan), ...aboutUnbuilt(trial)].join(' '),
        result.output,
      );
    }
    await trial.markPassed();
    return draft;
  };
  return withTrial(job, source.store, request, inTrial).catch((error: unknown) => {
    if (!(error instanceof TrialVoid)) throw error;
    const way = checks.length > 0 ? ' To land it without the checks, use --no-checks.' : '';
    const why = `${hasWork ? `The work on ${into}` : `The work merged with ${into}`} cannot be tried. ${error.message}${way}`;
    throw new LandingFailed('check', why, error.output);
  });
}

function aboutUnbuilt({ unbuilt }: Trial): string[] {
  if (unbuilt.length === 0) return [];
  return [
    `It began without the build output in ${listPaths(unbuilt, 3)}. That matters only if it does not build: then have it do so, or use --no-checks.`,
  ];
}
