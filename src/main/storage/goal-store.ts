import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { messageOf, parseInput, Refusal } from '../../shared/errors';
import { goalIdSchema, type Goal, type GoalSummary } from '../../shared/goal';
import type { TimelineEntry } from '../../shared/timeline';
import type { Moment } from '../goals/commands';
import { overOperation } from '../goals/files/operation';
import { isWatched } from '../goals/following/rules';
import { dayOf } from '../goals/record/day';
import { costOn, type DailyBudget } from '../goals/record/ledger';
import { goalRecordSchema, type Change, type GoalRecord } from '../goals/record/record';
import { requireRevision } from '../goals/record/revision';
import { summaryOf, viewOf } from '../goals/record/view';
import type { Clock } from '../system/clock';
import { Emitter } from '../system/emitter';
import type { DataFolder, Document } from './data-folder';
import { FinishedIndex, type Row } from './finished-index';
import { appendLines, readLines } from './json-lines';
import { repairGoal } from './repair-goal';
import { inOrderOfSending, storedEntrySchema, type StoredEntry } from './timeline';

const SOON_MS = 1_000;

const clearedSchema = z.object({ day: z.string(), costs: z.record(z.string(), z.number()) });

function isArchived(goal: GoalRecord): boolean {
  const { state, notice } = goal;
  return (
    state.status === 'complete' &&
    state.aftermath.kind === 'idle' &&
    notice?.told !== false &&
    !isWatched(goal)
  );
}

/** `before` is null for a new goal, `after` for one that is removed. */
export interface GoalChange {
  before: GoalRecord | null;
  after: GoalRecord | null;
  byCommand: boolean;
}

export type Command = (goal: GoalRecord, moment: Moment) => Change;

/** The goal that a command is for, and the revision that its sender saw. */
export interface Target {
  id: string;
  revision?: number;
}

/** All goals, one folder each. Those with nothing left to do are held only as summaries, in an index that can be rebuilt. */
export class GoalStore {
  readonly changed = new Emitter<GoalChange>();
  private readonly open = new Map<string, GoalRecord>();
  /** Goals whose last change the disk refused, with the timeline that waits for it. */
  private readonly unsaved = new Map<string, { why: string; entries: StoredEntry[] }>();
  /** Goals whose last change is about to be written, likewise. */
  private readonly soon = new Map<string, StoredEntry[]>();
  private readonly archived: FinishedIndex;
  private readonly clearedDocument: Document<z.infer<typeof clearedSchema>>;
  /** Clearing a goal must not hand its cost back to the daily budget. */
  private cleared: z.infer<typeof clearedSchema>;

  constructor(
    private readonly folder: DataFolder,
    private readonly clock: Clock,
    private readonly dailyLimit: () => number | null = () => null,
  ) {
    this.clearedDocument = folder.document('cleared-today', clearedSchema);
    this.cleared = this.clearedDocument.load() ?? { day: '', costs: {} };
    const ids = new Set(folder.disk.list(folder.path('goals')));
    const path = folder.path('finished-index.jsonl');
    this.archived = new FinishedIndex(
      {
        disk: folder.disk,
        path,
        append: (rows) => this.appendOrReport(path, rows),
        load: (id) => {
          const goal = this.loadOrReport(id);
          return goal && this.rowOf(goal);
        },
      },
      ids,
    );
    const loaded = [...ids]
      .filter((id) => !this.archived.has(id) && goalIdSchema.safeParse(id).success)
      .flatMap((id) => this.loadOrReport(id) ?? []);
    // The index is in the order of the goals' last change.
    for (const goal of loaded.filter(isArchived).sort((a, b) => a.updatedAt - b.updatedAt)) this.keep(goal);
    for (const goal of loaded) if (!isArchived(goal)) this.keep(goal);
  }

  /** The goals that the loop may still have to look at, cleared ones included. */
  unarchived(): GoalRecord[] {
    return [...this.open.values()];
  }

  unfinishedRecords(): GoalRecord[] {
    return this.unarchived().filter(({ state }) => state.status === 'active' || state.status === 'stopped');
  }

  unfinished(): Goal[] {
    return this.unfinishedRecords().map((goal) => this.view(goal));
  }

  /** Newest first. Of the archived goals, it holds the `mostArchived` that changed last. */
  summaries(mostArchived = Infinity): GoalSummary[] {
    const open = [...this.open.keys()].flatMap((id) => this.summary(id) ?? []);
    const archived = this.archived.latest(mostArchived).map((row) => row.summary);
    return [...open, ...archived].sort((a, b) => b.createdAt - a.createdAt);
  }

  get count(): number {
    return this.open.size + this.archived.size;
  }

  summary(id: string): GoalSummary | null {
    const goal = this.open.get(id);
    if (goal) return goal.state.status === 'cleared' ? null : summaryOf(this.view(goal));
    return this.archived.get(id)?.summary ?? null;
  }

  /** Never reads the disk, and so misses archived goals. */
  peek(id: string): GoalRecord | null {
    return this.open.get(id) ?? null;
  }

  record(id: string): GoalRecord {
    const goal = this.findRecord(id);
    if (goal) return goal;
    throw new Refusal('not-found', `There is no goal ${id}. "goalkeeper list" shows the ids.`);
  }

  find(id: string): Goal | null {
    const goal = this.findRecord(id);
    return goal && this.view(goal);
  }

  get(id: string): Goal {
    return this.view(this.record(id));
  }

  view(goal: GoalRecord): Goal {
    // Only a stopped goal's view depends on the day's cost, which takes a pass over all goals.
    const daily = goal.state.status === 'stopped' ? this.dailyBudget(goal) : { limit: null, othersCost: 0 };
    return viewOf(goal, { daily, now: this.clock.now() }, this.whyUnsaved(goal.id));
  }

  /** The goal, unless it has changed since the revision that the target names. */
  at(target: Target): GoalRecord {
    const goal = this.record(target.id);
    requireRevision(goal, target.revision ?? goal.revision);
    return goal;
  }

  /** The one way for anyone but the loop to change a goal. With `mayHold`, a full disk does not refuse it. */
  command(target: Target, command: Command, { mayHold = false } = {}): Goal {
    const goal = this.at(target);
    const moment = { now: this.clock.now(), daily: this.dailyBudget(goal) };
    const change = overOperation(goal, (latest) => command(latest, moment));
    return this.view(this.store(change, mayHold ? 'or-hold' : 'or-throw', true));
  }

  /** Stores the change, or throws and leaves the goal as it was. Never pass a goal read before an await. */
  commit(change: Change): GoalRecord {
    return this.store(change, 'or-throw');
  }

  /** Where the disk refuses the change, it holds in memory until `saveHeld` succeeds. */
  commitOrHold(change: Change): GoalRecord {
    return this.store(change, 'or-hold');
  }

  /**
   * For a result that a crash only makes the loop find again. A write blocks for milliseconds, so this one joins the
   * next, unless a moment passes first or `flush` is called.
   */
  commitSoon(change: Change): GoalRecord {
    const isSameRevision = this.open.get(change.goal.id)?.revision === change.goal.revision;
    return this.store(change, isSameRevision ? 'soon' : 'or-hold');
  }

  flush(id: string): void {
    const goal = this.open.get(id);
    if (goal && this.soon.has(id)) this.save(goal, [], true);
  }

  saveHeld(id: string): void {
    const goal = this.open.get(id);
    if (!goal || !this.unsaved.has(id)) return;
    this.save(goal, [], true);
    if (!this.unsaved.has(id)) this.changed.emit({ before: goal, after: goal, byCommand: false });
  }

  whyUnsaved(id: string): string | null {
    return this.unsaved.get(id)?.why ?? null;
  }

  dailyBudget(goal: GoalRecord): DailyBudget {
    const limit = this.dailyLimit();
    return {
      limit,
      othersCost: limit === null ? 0 : this.costToday() - costOn(dayOf(this.clock.now()), goal),
    };
  }

  remove(goal: GoalRecord): void {
    const { day, cost } = goal.ledger.today;
    if (day === dayOf(this.clock.now()) && cost > 0) {
      const costs = { ...(this.cleared.day === day && this.cleared.costs), [goal.id]: cost };
      this.clearedDocument.save({ day, costs });
      this.cleared = { day, costs };
    }
    // The last good copy goes first: left alone by a crash, it would bring the goal back.
    this.folder.disk.remove(this.pathOf(goal.id, 'goal.last.json'));
    this.folder.disk.remove(this.pathOf(goal.id));
    this.open.delete(goal.id);
    this.unsaved.delete(goal.id);
    this.archived.forget(goal.id);
    this.changed.emit({ before: goal, after: null, byCommand: false });
  }

  timeline(id: string): TimelineEntry[] {
    this.flush(id);
    return inOrderOfSending(
      readLines(this.folder.disk, this.pathOf(id, 'timeline.jsonl'), storedEntrySchema),
    );
  }

  costToday(): number {
    const day = dayOf(this.clock.now());
    const costs = new Map(this.cleared.day === day ? Object.entries(this.cleared.costs) : []);
    for (const { summary, today } of this.archived.spentOn(day)) costs.set(summary.id, today.cost);
    for (const [id, goal] of this.open) costs.set(id, costOn(day, goal));
    return [...costs.values()].reduce((sum, cost) => sum + cost, 0);
  }

  pathOf(id: string, ...file: string[]): string {
    return this.folder.path('goals', parseInput(goalIdSchema, id), ...file);
  }

  private store(
    { goal, events }: Change,
    write: 'or-throw' | 'or-hold' | 'soon',
    byCommand = false,
  ): GoalRecord {
    const before = this.open.get(goal.id) ?? this.findRecord(goal.id);
    if (before && events.length === 0 && isDeepStrictEqual(before, goal)) {
      if (write !== 'soon') this.flush(goal.id);
      return before;
    }
    const at = this.clock.now();
    // Reading a complete goal does not move it in the lists.
    const isAsItWas = before?.state.status === 'complete' && before.revision === goal.revision;
    const after = { ...goal, updatedAt: isAsItWas ? before.updatedAt : at };
    const totals = { at, round: goal.progress.rounds, spend: goal.ledger.spend };
    const entries = events.map((event) => ({ ...totals, ...event }));
    if (write === 'soon' && !this.unsaved.has(goal.id)) this.saveSoon(after, entries);
    else this.save(after, entries, write !== 'or-throw');
    this.changed.emit({ before, after, byCommand });
    return after;
  }

  private saveSoon(goal: GoalRecord, added: StoredEntry[]): void {
    const waiting = this.soon.get(goal.id);
    if (!waiting) this.clock.after(SOON_MS, () => this.flush(goal.id));
    this.soon.set(goal.id, [...(waiting ?? []), ...added]);
    this.open.set(goal.id, goal);
  }

  private save(goal: GoalRecord, added: StoredEntry[], mayHold: boolean): void {
    const held = this.unsaved.get(goal.id);
    const entries = [...(held?.entries ?? this.soon.get(goal.id) ?? []), ...added];
    try {
      if (!isArchived(goal)) this.archived.markReopened(goal.id);
      this.document(goal.id).save(goal);
    } catch (error) {
      if (!mayHold) throw error;
      const why = held?.why ?? messageOf(error);
      this.unsaved.set(goal.id, { why, entries });
      this.keep(goal);
      this.folder.report(why);
      return;
    }
    this.unsaved.delete(goal.id);
    this.keep(goal);
    if (held) this.folder.withdraw(held.why);
    this.appendOrReport(this.pathOf(goal.id, 'timeline.jsonl'), entries);
  }

  private findRecord(id: string): GoalRecord | null {
    const goal = this.open.get(id) ?? (this.archived.has(id) ? this.document(id).load() : null);
    return goal?.state.status === 'cleared' ? null : goal;
  }

  private rowOf(goal: GoalRecord): Row {
    return { summary: summaryOf(this.view(goal)), today: goal.ledger.today };
  }

  private document(id: string): Document<GoalRecord> {
    return this.folder.document(`goals/${parseInput(goalIdSchema, id)}/goal`, goalRecordSchema, (stored) =>
      repairGoal(stored, this.clock.now()),
    );
  }

  private loadOrReport(id: string): GoalRecord | null {
    try {
      const goal = this.document(id).load();
      return goal?.id === id ? goal : null;
    } catch (error) {
      this.folder.report(messageOf(error));
      return null;
    }
  }

  private keep(goal: GoalRecord): void {
    this.soon.delete(goal.id);
    if (isArchived(goal) && !this.unsaved.has(goal.id)) {
      this.open.delete(goal.id);
      this.archived.put(this.rowOf(goal));
    } else {
      this.archived.forget(goal.id);
      this.open.set(goal.id, goal);
    }
  }

  /** The goal itself is stored by now, so a lost line must not undo the change. */
  private appendOrReport(path: string, values: unknown[]): void {
    try {
      appendLines(this.folder.disk, path, values);
    } catch (error) {
      this.folder.report(`Could not add to ${path}: ${messageOf(error)}`);
    }
  }
}
