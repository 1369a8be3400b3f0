import type { GoalEdit } from '../../shared/commands/goals';
import { clip } from '../../shared/format';
import type { Goal, Limits } from '../../shared/goal';
import type { Driver } from '../../shared/session';
import type { Settings } from '../../shared/settings';
import { NO_USAGE } from '../../shared/usage';
import { changed, NO_STREAKS, type Change, type LoopState } from './record';

type Given = 'id' | 'connectionId' | 'sessionId' | 'directory' | 'objective' | 'unpriced' | 'position';

export interface NewGoal extends Pick<Goal, Given>, Omit<GoalEdit, 'objective'> {
  driver: Driver;
  /** What an existing session ran on until now. */
  sessionDriver: Driver | null;
  /** Nobody else runs a new fork, even where it was copied in mid-turn. */
  forked?: boolean;
  worktree?: Goal['worktree'];
  scheduleId?: string;
  proposedChecks?: string[];
}

export function titleOf(objective: string): string {
  const firstLine = /[^\s#>*-].*/.exec(objective)?.[0] ?? objective;
  return clip(firstLine.trim(), 120);
}

export function mergeLimits(base: Limits, given: Partial<Limits> = {}): Limits {
  const { maxRounds = base.maxRounds, tokens = base.tokens, cost = base.cost, timeMs = base.timeMs } = given;
  return { maxRounds, tokens, cost, timeMs };
}

export function defaultLimits(settings: Settings): Limits {
  const { maxRounds, tokenBudget, costBudget, timeBudget } = settings;
  return { maxRounds, tokens: tokenBudget, cost: costBudget, timeMs: timeBudget };
}

export function createGoal(given: NewGoal, settings: Settings, now: number): Change {
  const { id, connectionId, sessionId, directory, objective, unpriced, position, driver } = given;
  return changed(
    {
      id,
      revision: 1,
      connectionId,
      sessionId,
      directory,
      title: titleOf(objective),
      objective,
      status: 'active',
      reason: null,
      activity: { kind: 'queued' },
      rounds: 0,
      roundsAtResume: 0,
      note: '',
      proof: null,
      usage: NO_USAGE,
      spend: { worker: NO_USAGE, subagents: NO_USAGE, judges: NO_USAGE },
      unpriced,
      workingMs: 0,
      limits: mergeLimits(defaultLimits(settings), given.limits),
      checks: given.checks ?? [],
      proposedChecks: given.proposedChecks ?? [],
      protect: given.protect ?? [],
      ...driver,
      auditor: given.auditor ?? null,
      autoContinue: given.autoContinue ?? settings.autoContinue,
      review: null,
      after: given.after ?? null,
      position,
      shareFolder: given.shareFolder ?? false,
      worktree: given.worktree ?? null,
      scheduleId: given.scheduleId ?? null,
      unread: false,
      createdAt: now,
      updatedAt: now,
      settledAt: null,
      notice: null,
      loop: { ...NEW_LOOP, seenDriver: given.sessionDriver, watched: given.forked ?? false },
    },
    { type: 'created', objective },
  );
}

const NEW_LOOP: LoopState = {
  admitted: false,
  baseline: null,
  counted: null,
  today: { day: '', cost: 0 },
  handledTurn: null,
  evidenceAfter: null,
  seenDriver: null,
  watched: false,
  quit: false,
  due: { cause: 'first', approved: true },
  wait: null,
  send: null,
  lastPromptAt: 0,
  abortOwedSince: null,
  takeOver: false,
  cleared: false,
  tidy: false,
  streaks: NO_STREAKS,
  trouble: null,
  seenStates: [],
  seenCalls: [],
  shells: { waitingSince: null, ignored: [] },
  accepted: [],
  claim: null,
  blockedOn: null,
  refuted: null,
  distilled: null,
  edited: false,
  fileStale: true,
};
