import { isDeepStrictEqual } from 'node:util';
import type { Catalog } from '../../shared/catalog';
import { dayOf } from '../goals/day';
import { costOn, type DailyBudget } from '../goals/ledger';
import type { Change, GoalRecord } from '../goals/record';
import type { Link, Links } from '../opencode/link';
import type { Prover } from '../proof/prover';
import type { DataFolder } from '../storage/data-folder';
import type { GoalStore } from '../storage/goal-store';
import type { SettingsStore } from '../storage/settings-store';
import type { Clock } from '../system/clock';
import type { Log } from '../system/log';
import type { Memory } from './memory';

export interface LoopParts {
  folder: DataFolder;
  goals: GoalStore;
  settings: SettingsStore;
  connections: Links;
  prover: Prover;
  clock: Clock;
  log: Log;
}

/** A command came first, so whatever the look had in mind is void. */
export class Superseded extends Error {}

const CATALOG_FRESH_MS = 5 * 60_000;
const UNBOOKED_MS = 10_000;
const WORKING = new Set(['working', 'checking', 'auditing']);

export function dailyBudget(
  { goals, settings, clock }: Pick<LoopParts, 'goals' | 'settings' | 'clock'>,
  goal: GoalRecord,
): DailyBudget {
  const limit = settings.get().dailyCostBudget;
  return { limit, othersCost: limit === null ? 0 : goals.costToday() - costOn(dayOf(clock.now()), goal) };
}

/** One look's hold on one goal. Every read of the goal goes through it, and so through the revision check. */
export class Pass {
  private readonly id: string;
  private revision: number;

  constructor(
    readonly parts: LoopParts,
    goal: GoalRecord,
    readonly memory: Memory,
    readonly signal: AbortSignal,
  ) {
    this.id = goal.id;
    this.revision = goal.revision;
  }

  /** The goal as stored now. Read it anew after every await. */
  get goal(): GoalRecord {
    const goal = this.parts.goals.peek(this.id);
    if (!goal || goal.revision !== this.revision || this.signal.aborted) throw new Superseded();
    return goal;
  }

  /** The goal with its working time brought up to date. Store it with `commit(change, true)`. */
  get metered(): GoalRecord {
    const { goal } = this;
    const since = this.memory.workingSince;
    return since === null
      ? goal
      : { ...goal, workingMs: goal.workingMs + Math.round(this.parts.clock.awakeMs() - since) };
  }

  /** What is left of the time budget. */
  get timeLeftMs(): number {
    const { limits, workingMs } = this.metered;
    return (limits.timeMs ?? Infinity) - workingMs;
  }

  commit(change: Change, metered = false): GoalRecord {
    if (metered && this.isOnlyALittleTime(change)) return this.goal;
    const goal = this.parts.goals.commit(change);
    this.revision = goal.revision;
    const works = WORKING.has(goal.activity?.kind ?? '');
    if (metered || !works || this.memory.workingSince === null)
      this.memory.workingSince = works ? this.parts.clock.awakeMs() : null;
    return goal;
  }

  /** Most looks find the agent still at work. That alone is not worth a write each time. */
  private isOnlyALittleTime({ goal, happenings }: Change): boolean {
    const stored = this.goal;
    const unbookedMs = goal.workingMs - stored.workingMs;
    const isRoutine = happenings.length === 0 && unbookedMs > 0 && unbookedMs < UNBOOKED_MS;
    return isRoutine && isDeepStrictEqual({ ...goal, workingMs: stored.workingMs }, stored);
  }

  async catalog({ opencode }: Link): Promise<Catalog> {
    const at = this.parts.clock.awakeMs();
    const known = this.memory.catalog;
    if (known?.revision === this.revision && at - known.at < CATALOG_FRESH_MS) return known.value;
    const value = await opencode.catalog(this.goal.directory);
    this.memory.catalog = { value, at, revision: this.revision };
    return value;
  }
}
