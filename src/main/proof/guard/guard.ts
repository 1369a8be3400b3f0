import { isAbsolute, relative } from 'node:path';
import { Refusal } from '../../../shared/errors';
import type { Inspection } from '../../../shared/proof';
import type { DataFolder } from '../../storage/data-folder';
import type { Log } from '../../system/log';
import type { Baseline, Workspace } from '../prover';
import { digest, GoalGuard } from './goal-guard';
import { Snapshot, SnapshotError, snapshotSchema } from './snapshot';

const MAX_REMEMBERED_GOALS = 200;
const NOTHING_SEEN = { state: null, changedFiles: [], changedCount: 0, findings: [] };

/** The guards of all goals. A failure of git becomes a note or a finding; only a lost server rejects. */
export class Guard {
  private readonly guards = new Map<string, GoalGuard>();
  private readonly beforeChecks = new Map<string, Set<string>>();
  private readonly queues = new Map<string, Promise<unknown>>();

  constructor(
    private readonly folder: Pick<DataFolder, 'root' | 'path'>,
    private readonly log: Log,
  ) {}

  capture(workspace: Workspace, signal: AbortSignal): Promise<Baseline> {
    return this.inTurn(
      workspace,
      async () => {
        const { info } = await Snapshot.capture(workspace, this.placeFor(workspace), signal);
        this.guards.delete(workspace.goalId);
        const guard = this.guardOf(workspace, info);
        if (workspace.protect.length + workspace.checks.length > 0) await guard?.compare(workspace, signal);
        return info;
      },
      (cause): Baseline => ({ unavailable: cause }),
    );
  }

  release(workspace: Workspace, baseline: Baseline): Promise<void> {
    const { data: info } = snapshotSchema.safeParse(baseline);
    const release = async (): Promise<void> => {
      this.guards.delete(workspace.goalId);
      this.beforeChecks.delete(workspace.goalId);
      // The goal's own folder may be gone by now, as a worktree's is.
      const directory = info?.inRepository ? info.gitDir.replace(/\/worktrees\/[^/]+$/, '') : info?.store;
      if (info && directory)
        await new Snapshot({ ...workspace, directory }, { ...info, gitDir: directory }).release();
    };
    return this.inTurn(workspace, release, () => undefined);
  }

  /** Runs the checks between two looks, so that what they write does not pass for the agent's progress. */
  async around<Result>(
    workspace: Workspace,
    signal: AbortSignal,
    checks: () => Promise<Result>,
  ): Promise<Result> {
    const look = async (): Promise<Set<string> | undefined> =>
      this.guards.get(workspace.goalId)?.beforeChecks(workspace, signal);
    const before = await this.inTurn(workspace, look, () => undefined);
    const result = await checks();
    if (before) this.beforeChecks.set(workspace.goalId, before);
    return result;
  }

  inspect(workspace: Workspace, baseline: Baseline, signal: AbortSignal): Promise<Inspection> {
    const inspect = async (): Promise<Inspection> => {
      const before = this.beforeChecks.get(workspace.goalId);
      this.beforeChecks.delete(workspace.goalId);
      const guard = this.guardOf(workspace, baseline);
      return guard ? guard.inspect(workspace, signal, before) : { ...NOTHING_SEEN, note: offNote(baseline) };
    };
    return this.inTurn(workspace, inspect, (cause) => blinded(workspace, cause));
  }

  diff(workspace: Workspace, baseline: Baseline, path: string): Promise<string> {
    const refuse = (cause: string): never => {
      throw new Refusal('unavailable', `There is no diff to show: ${cause}.`);
    };
    const diff = async (): Promise<string> =>
      this.guardOf(workspace, baseline)?.diff(workspace, path) ?? refuse('the guard has no snapshot');
    return this.inTurn(workspace, diff, refuse);
  }

  private placeFor({ goalId, directory, remote }: Workspace): { store: string | null; ignored: string[] } {
    if (remote) return { store: null, ignored: [] };
    const dataFolder = relative(directory, this.folder.root).replaceAll('\\', '/');
    const isInside = !dataFolder.startsWith('../') && !isAbsolute(dataFolder);
    const store = this.folder.path('goals', goalId, 'guard').replaceAll('\\', '/');
    return { store, ignored: isInside ? [dataFolder || 'goals'] : [] };
  }

  private guardOf({ goalId }: Workspace, baseline: Baseline): GoalGuard | null {
    const { data: info } = snapshotSchema.safeParse(baseline);
    if (!info) return null;
    const guard = this.guards.get(goalId) ?? new GoalGuard(info);
    this.guards.delete(goalId);
    this.guards.set(goalId, guard);
    const [oldest = ''] = this.guards.keys();
    if (this.guards.size > MAX_REMEMBERED_GOALS) this.guards.delete(oldest);
    return guard;
  }

  /** A goal has one private index, so the loop and the window take turns. */
  private async inTurn<Result>(
    { goalId }: Workspace,
    work: () => Promise<Result>,
    onGitFailure: (cause: string) => Result,
  ): Promise<Result> {
    const turn = (this.queues.get(goalId) ?? Promise.resolve()).then(work, work);
    this.queues.set(goalId, turn);
    try {
      return await turn;
    } catch (error) {
      if (!(error instanceof SnapshotError)) throw error;
      this.log.warn(`The guard of goal ${goalId} failed: ${error.message}`);
      return onGitFailure(error.message);
    } finally {
      if (this.queues.get(goalId) === turn) this.queues.delete(goalId);
    }
  }
}

function offNote({ unavailable }: Baseline): string {
  const cause = typeof unavailable === 'string' ? unavailable : 'its record is unreadable';
  return `The guard has no snapshot of the start (${cause}). It sees no changes, and protects neither files nor check scripts.`;
}

/** Losing the snapshot must not be a way around it, so this holds completion back until the person accepts. */
function blinded({ protect, checks, accepted }: Workspace, cause: string): Inspection {
  const note = `The guard can no longer compare the workspace with its start (${cause}).`;
  const id = digest('blinded');
  const detail = `${note} Protected files and check scripts may have changed.`;
  const finding = {
    id,
    kind: 'protected',
    path: '.',
    detail,
    vetoes: true,
    accepted: accepted.includes(id),
  } as const;
  return { ...NOTHING_SEEN, note, findings: protect.length + checks.length > 0 ? [finding] : [] };
}
