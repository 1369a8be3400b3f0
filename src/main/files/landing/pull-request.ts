import { Refusal } from '../../../shared/errors';
import type { PullRequest, Repository } from '../../../shared/pull-request';
import { findPullRequest, openPullRequest, readPullRequest, type Standing } from '../../forge/pull-requests';
import { placeOf, remotesOf, repositoryOf, requireSignedIn } from '../../forge/repository';
import { fetchBranch } from '../../git/remotes';
import type { Git, LeasedGit } from '../../git/runner';
import { push } from '../../git/writing';
import type { LandingAt } from '../../goals/files/operation-state';
import type { GoalRecord } from '../../goals/record/record';
import { branchName } from '../worktree/branch-name';
import { NEEDS_PASSPHRASE } from './commit';
import { LandingFailed } from './failure';

/** Where a goal's pull request goes, and sending it there. */

const NO_REMOTE = 'The repository has no remote to push to. Add one with "git remote add".';
/** Git's words for a network that is down, and for a branch that someone has just pushed to. No branch's name has them. */
const MAY_PASS =
  /resolve host|(to|not|n't) connect|connect to|connection (closed|refused|reset)|timed out|hung up|error: 5\d\d|fetch first|\(non-fast-forward/i;

export interface Destination {
  remote: string;
  /** The branch to push. */
  branch: string;
}

export interface Base {
  base: string;
  baseTip: string;
  /** Null where the remote is not on GitHub. `head` is the owner of the pushed branch. */
  forge: { repository: Repository; head: string } | null;
  /** The work began on the branch that it goes into, or on the default one. */
  beganOnBase: boolean;
}

/** A destination as its remotes have it now. */
export interface Route extends Destination, Base {
  pushedTip: string | null;
}

const startBranchOf = ({ worktree, files }: GoalRecord): string | null =>
  (worktree ? worktree.from : files.history?.checkpoints[0]?.head?.branch) ?? null;

const lastPush = ({ landings }: GoalRecord): GoalRecord['landings'][number] | undefined =>
  landings.findLast(({ pullRequest, pushed }) => pullRequest ?? pushed);

/** It asks no remote. */
export async function findDestination(
  git: Git,
  goal: GoalRecord,
): Promise<Destination | { problem: string }> {
  const remotes = await remotesOf(git, startBranchOf(goal));
  if (!remotes) return { problem: NO_REMOTE };
  const own =
    lastPush(goal)?.branch ??
    goal.worktree?.branch ??
    (await branchName(goal.brief.title, goal.id, git.place.redact));
  // What follows a merged pull request needs a new one, and no push is forced.
  const isSpent = goal.pullRequest?.state === 'merged';
  return { remote: remotes.push, branch: isSpent ? `${own}-${goal.landings.length + 1}` : own };
}

/** Fetches the branch that is `named`, or else the one that the work began on, or else the default. Refuses what would fail later. */
export async function findBase(git: Git, from: string | null, named: string | null): Promise<Base> {
  const remotes = await remotesOf(git, from);
  if (!remotes) throw new Refusal('conflict', NO_REMOTE);
  const repository = await repositoryOf(git, remotes.base, 'fetch');
  if (repository) await requireSignedIn(placeOf(git), repository);
  const fork = repository && (await repositoryOf(git, remotes.push, 'push'));
  const asked = named?.startsWith(`${remotes.base}/`) ? named.slice(remotes.base.length + 1) : named;
  const { defaultBranch, found } = await fetchBranch(git, remotes.base, (head) =>
    asked === null ? [from, head] : [asked],
  );
  if (!found)
    throw new Refusal(
      'conflict',
      `${remotes.base} has no branch ${asked ?? from ?? ''} for the work to go into. Push it, or name another with --base.`,
    );
  return {
    base: found.branch,
    baseTip: found.tip,
    forge: repository && fork && { repository, head: fork.name.split('/')[0] ?? '' },
    beganOnBase: from === found.branch || from === defaultBranch,
  };
}

export async function findRoute(git: Git, goal: GoalRecord, asked: string | undefined): Promise<Route> {
  const destination = await findDestination(git, goal);
  if ('problem' in destination) throw new Refusal('conflict', destination.problem);
  const open = goal.pullRequest?.state === 'open' ? goal.pullRequest : null;
  const named = asked ?? open?.base ?? lastPush(goal)?.pushed?.base ?? goal.brief.base;
  const base = await findBase(git, startBranchOf(goal), named);
  if (open && open.base !== base.base)
    throw new Refusal('conflict', `${open.url} goes into ${open.base}. Change its base there first.`);
  const { found } = await fetchBranch(git, destination.remote, () => [destination.branch]);
  return { ...destination, ...base, pushedTip: found?.tip ?? null };
}

/** The pull request that the work was for has been merged or closed without it. Only the person asks for another. */
export class PullRequestEnded extends LandingFailed {
  constructor(
    url: string,
    readonly state: PullRequest['state'],
  ) {
    super('other', `${url} was ${state} before this work reached it. Land it again for a new pull request.`);
  }
}

/**
 * Resolves to the pull request's address, or to null where the remote is not on GitHub. One that is open is left as it
 * is, with whatever the person has edited. `write` is given the closed one that a new one replaces. Run again,
 * it does nothing twice.
 */
export async function sendBranch(
  git: LeasedGit,
  { remote, branch, commit, base, forge }: LandingAt<'push'>,
  earlier: PullRequest | null,
  write: (closed: Standing | null) => Promise<{ title: string; body: string; draft: boolean }>,
): Promise<string | null> {
  const place = placeOf(git);
  const failsAs =
    (what: string) =>
    (error: unknown): never => {
      if (!(error instanceof Refusal)) throw error;
      throw new LandingFailed('other', `${what} ${error.message}`, '', error.code === 'unavailable');
    };
  /** Its address, if it ended with this commit in it. */
  async function ended(): Promise<string | null> {
    if (!forge || earlier?.state !== 'open') return null;
    const now = await readPullRequest(place, earlier.url);
    if (!now || now.state === 'open') return null;
    if (now.head !== commit) throw new PullRequestEnded(earlier.url, now.state);
    return earlier.url;
  }

  const reached = await ended().catch(failsAs('The pull request could not be read.'));
  if (reached) return reached;
  const pushed = await push(git, remote, commit, branch);
  if (pushed.exitCode !== 0) {
    const advice = /publickey|passphrase|askpass/i.test(pushed.stderr) ? ` ${NEEDS_PASSPHRASE}` : '';
    const why = `The work could not be pushed to ${remote}.${advice}`;
    throw new LandingFailed('other', why, git.causeOf(pushed), MAY_PASS.test(pushed.stderr));
  }
  if (!forge || !base) return null;
  const head = `${forge.head}:${branch}`;
  const open = async (): Promise<string> => {
    const known = (await findPullRequest(place, forge.repository, head)) ?? (await ended());
    if (known) return known;
    const closed = earlier?.state === 'closed' ? await readPullRequest(place, earlier.url) : null;
    return openPullRequest(place, forge.repository, { ...(await write(closed)), base, head });
  };
  return open().catch(failsAs(`${branch} is pushed, but no pull request was opened.`));
}
