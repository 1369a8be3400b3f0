import type { LandingPreview } from '../../../shared/commands/landing';
import type { LandOptions } from '../../../shared/landing';
import { vetoingFindings } from '../../../shared/review';
import { listPaths } from '../../../shared/undo';
import { commitsIn } from '../../git/history';
import { isUndoneSince } from '../../goals/files/checkpoints';
import { hasOpenTry } from '../../goals/metric/standing';
import { fromFolder } from '../change/change';
import { isGenerated } from '../checkpoints/limits';
import { treeIn } from '../checkpoints/store';
import { addedKeys } from './added-keys';
import { describeConflicts } from './conflicts';
import { aboutHistory } from './in-history';
import { describeLeftOut, describeStaying, filesIn, type Plan, type PlanParts } from './plan';
import type { Source } from './source';

/** A plan in words for the person. */

const MAX_FILES_SHOWN = 300;
const MAX_NEIGHBOURS = 20;

export async function previewOf(
  parts: PlanParts,
  plan: Plan,
  options: LandOptions,
): Promise<Omit<LandingPreview, 'isRunning'>> {
  const { source, combined, destination, into, onto } = plan;
  const { mixed, unsure, secrets, conflicts, held } = combined;
  const waiting = new Set([...mixed, ...unsure]);
  const undecided = [...waiting].map((path) => {
    const { base = null, now = null } = source.change.git.tracks.get(path) ?? {};
    return { path, before: base, after: now };
  });
  const files = [...undecided, ...combined.edits];
  const head = source.goal.worktree && options.keepCommits && source.last.head?.commit;
  const { keys } = await addedKeys(source.git, options.pr ? combined.edits : []);
  const isHeld = (path: string): boolean => held.has(path);
  const isEdited = new Set(combined.edits.map(({ path }) => path).filter(isHeld));
  const isListed = new Set(source.change.listed.flatMap((change) => change.keys.filter(isHeld)));
  const committed = [...held].filter(
    ([path]) => !isEdited.has(path) && !waiting.has(path) && isListed.has(path),
  );
  const shown = (paths: string[]): string[] => paths.map((path) => path.toWellFormed());
  return {
    message: plan.message,
    description: plan.description,
    into,
    files: filesIn(files.slice(0, MAX_FILES_SHOWN)),
    fileCount: files.length,
    commits: head ? (await commitsIn(source.git, [head], onto ? [onto] : [])).length : 0,
    mixed: shown(mixed),
    unsure: shown(unsure),
    secrets: shown(secrets),
    keys: keys.slice(0, MAX_FILES_SHOWN).map(({ edit, line }) => ({ path: edit.path.toWellFormed(), line })),
    renamed: source.change.listed.flatMap(({ path, from }) => (from ? [shown([from, path])] : [])),
    takenBack: shown([...held.keys()].filter((path) => isEdited.has(path) && !isListed.has(path))),
    committed: shown(committed.flatMap(([path, { byAgent }]) => (byAgent ? [] : path))),
    committedByAgent: filesIn(
      committed.flatMap(([path, { byAgent, base, result }]) =>
        byAgent ? { path, before: base, after: result } : [],
      ),
    ).slice(0, MAX_FILES_SHOWN),
    problem: plan.problem,
    warnings: [
      ...(conflicts.length > 0 ? [await describeConflicts(plan)] : []),
      ...(await warningsOf(parts, plan)),
      ...(await aboutHistory(plan, options)),
    ],
    pullRequest:
      'problem' in destination ? destination : { remote: destination.remote, branch: destination.branch },
  };
}

/** What the agent wrote where git ignores it, apart from what a set-up or a build makes. */
export function ignoredWorkOf({ store }: Source): string[] {
  return store.notes
    .get()
    .ignored.flatMap(([path, by]) => (by === 'agent' && !isGenerated(path) ? path : []));
}

/** Where the branch will differ from the goal's files. */
export function notesOf({ source, combined }: Plan): string[] {
  const isNamed = (entry: string): boolean =>
    combined.leftOut.has(entry) || combined.edits.some(({ path }) => path.startsWith(entry));
  const ignored = ignoredWorkOf(source).flatMap((path): [string, string][] =>
    isNamed(path) ? [] : [[path, 'git ignores it']],
  );
  return [...describeLeftOut(new Map([...combined.leftOut, ...ignored])), ...describeStaying(combined)];
}

async function warningsOf(parts: PlanParts, plan: Plan): Promise<string[]> {
  const { source, carried, combined } = plan;
  const { goal, store, last, now } = source;
  const { state, proving } = goal;
  const vetoed = proving.review ? vetoingFindings(proving.review).map(({ path }) => path) : [];
  const later = (await store.editsBetween(treeIn('git', last), treeIn('git', now))).map(({ path }) => path);
  const edited = later.filter((path) => source.change.git.tracks.has(path));
  return [
    state.status !== 'complete' &&
      'The goal is not complete, so its work may be unfinished. Landing marks it as done.',
    hasOpenTry(goal) &&
      'The files hold a try that was not measured, so they may be worse than the best state.',
    state.status === 'complete' &&
      isUndoneSince(goal, state.checkpointCount) &&
      'You undid some of the work, and what is left has not been judged.',
    vetoed.length > 0 &&
      `It changed ${listPaths(vetoed, 5)}, which is guarded, and you have not accepted that.`,
    edited.length > 0 &&
      `${listPaths(edited, 5)} changed after the goal left it. What lands is what the review shows, unless you include your edits.`,
    aboutNeighbours(parts, source, [...combined.mixed, ...combined.unsure]),
    ...carried.map(({ title }) => `It builds on "${title}", which has not landed, and lands that work too.`),
    ...notesOf(plan),
  ].filter((warning) => typeof warning === 'string');
}

/** Checkpoints cannot tell another goal's work in the folder from the person's, but its own record can. */
export function aboutNeighbours(
  { goals }: PlanParts,
  { goal, store }: Source,
  paths: string[],
): string | null {
  if (paths.length === 0 || goal.worktree) return null;
  const others = goals
    .summaries()
    .filter(
      (other) =>
        other.id !== goal.id && other.connectionId === goal.connectionId && !other.worktree && !other.landed,
    )
    .slice(0, MAX_NEIGHBOURS)
    .map(({ id }) => goals.record(id));
  const sentences = others.flatMap(({ brief, files, proving }) => {
    const { top, prefix } = files.history?.store ?? {};
    const theirs = new Set(
      proving.review?.guard.changedFiles.flatMap(({ path, unsure }) => (unsure ? [] : path)),
    );
    const shared =
      top === store.info.top ? paths.filter((path) => theirs.has(fromFolder(String(prefix), path))) : [];
    return shared.length > 0
      ? `"${brief.title}" changed ${listPaths(shared, 5)} too, and has not landed. Land that goal first.`
      : [];
  });
  return sentences.join(' ') || null;
}
