import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { messageOf, parseInput, Refusal } from '../../shared/errors';
import { goalIdSchema, type GoalSummary } from '../../shared/goal';
import { timelineEntrySchema, type TimelineEntry } from '../../shared/timeline';
import { dayOf } from '../goals/day';
import { goalRecordSchema, summaryOf, type Change, type GoalRecord } from '../goals/record';
import type { Clock } from '../system/clock';
import { Emitter } from '../system/emitter';
import type { DataFolder, Document } from './data-folder';
import { FinishedIndex } from './finished-index';
import { appendLines, readLines } from './json-lines';

const clearedSchema = z.object({ day: z.string(), costs: z.record(z.string(), z.number()) });

const isArchived = (goal: GoalRecord): boolean =>
  goal.status === 'complete' && goal.loop.tidy && !goal.loop.cleared && goal.notice?.told !== false;

/** All goals, one folder each. Those with nothing left to do are held only as summaries, in an index that can be rebuilt. */
export class GoalStore {
  /** `before` is null for a new goal, `after` for one that is removed. */
  readonly changed = new Emitter<{ before: GoalRecord | null; after: GoalRecord | null }>();
  private readonly open = new Map<string, GoalRecord>();
  private readonly archived: FinishedIndex;
  private readonly clearedDocument: Document<z.infer<typeof clearedSchema>>;
  /** Clearing a goal must not hand its cost back to the daily budget. */
  private cleared: z.infer<typeof clearedSchema>;

  constructor(
    private readonly folder: DataFolder,
    private readonly clock: Clock,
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
        load: (id) => this.loadOrReport(id),
      },
      ids,
    );
    for (const id of ids) {
      const goal = !this.archived.has(id) && goalIdSchema.safeParse(id).success && this.loadOrReport(id);
      if (goal) this.hold(goal);
    }
  }

  /** The goals that the loop may still have to look at, cleared ones included. */
  unarchived(): GoalRecord[] {
    return [...this.open.values()];
  }

  unfinished(): GoalRecord[] {
    return this.unarchived().filter((goal) => goal.status !== 'complete' && !goal.loop.cleared);
  }

  /** Newest first. Of the archived goals, it holds the `mostArchived` that changed last. */
  summaries(mostArchived = Infinity): GoalSummary[] {
    const open = this.unarchived().filter((goal) => !goal.loop.cleared);
    const archived = this.archived.latest(mostArchived).map((row) => row.summary);
    return [...open.map(summaryOf), ...archived].sort((a, b) => b.createdAt - a.createdAt);
  }

  get count(): number {
    return this.open.size + this.archived.size;
  }

  summary(id: string): GoalSummary | null {
    const goal = this.open.get(id);
    if (goal) return goal.loop.cleared ? null : summaryOf(goal);
    return this.archived.get(id)?.summary ?? null;
  }

  /** Never reads the disk, and so misses archived goals. */
  peek(id: string): GoalRecord | null {
    return this.open.get(id) ?? null;
  }

  find(id: string): GoalRecord | null {
    const goal = this.open.get(id) ?? (this.archived.has(id) ? this.document(id).load() : null);
    return goal && !goal.loop.cleared ? goal : null;
  }

  get(id: string): GoalRecord {
    const goal = this.find(id);
    if (goal) return goal;
    throw new Refusal('not-found', `There is no goal ${id}. "goalkeeper list" shows the ids.`);
  }

  /** Stores the change, or throws and leaves the goal as it was. Never pass a goal read before an await. */
  commit({ goal, happenings }: Change): GoalRecord {
    const before = this.open.get(goal.id) ?? (this.archived.has(goal.id) ? this.get(goal.id) : null);
    if (before && happenings.length === 0 && isDeepStrictEqual(before, goal)) return before;
    const at = this.clock.now();
    const after = { ...goal, updatedAt: before?.status === 'complete' ? before.updatedAt : at };
    if (!isArchived(after)) this.archived.markReopened(goal.id);
    this.document(goal.id).save(after);
    this.hold(after);
    const entries = happenings.map((happening) => ({
      at,
      round: goal.rounds,
      spend: goal.spend,
      ...happening,
    }));
    this.appendOrReport(this.pathOf(goal.id, 'timeline.jsonl'), entries);
    this.changed.emit({ before, after });
    return after;
  }

  remove(goal: GoalRecord): void {
    const { day, cost } = goal.loop.today;
    if (day === dayOf(this.clock.now()) && cost > 0) {
      const costs = { ...(this.cleared.day === day && this.cleared.costs), [goal.id]: cost };
      this.clearedDocument.save({ day, costs });
      this.cleared = { day, costs };
    }
    // The last good copy goes first: left alone by a crash, it would bring the goal back.
    this.folder.disk.remove(this.pathOf(goal.id, 'goal.last.json'));
    this.folder.disk.remove(this.pathOf(goal.id));
    this.open.delete(goal.id);
    this.archived.forget(goal.id);
    this.changed.emit({ before: goal, after: null });
  }

  timeline(id: string): TimelineEntry[] {
    return readLines(this.folder.disk, this.pathOf(id, 'timeline.jsonl'), timelineEntrySchema);
  }

  costToday(): number {
    const day = dayOf(this.clock.now());
    const costs = new Map(this.cleared.day === day ? Object.entries(this.cleared.costs) : []);
    for (const { summary, today } of this.archived.spentOn(day)) costs.set(summary.id, today.cost);
    for (const [id, { loop }] of this.open) if (loop.today.day === day) costs.set(id, loop.today.cost);
    return [...costs.values()].reduce((sum, cost) => sum + cost, 0);
  }

  pathOf(id: string, ...file: string[]): string {
    return this.folder.path('goals', parseInput(goalIdSchema, id), ...file);
  }

  private document(id: string): Document<GoalRecord> {
    return this.folder.document(`goals/${parseInput(goalIdSchema, id)}/goal`, goalRecordSchema);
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

  private hold(goal: GoalRecord): void {
    if (isArchived(goal)) {
      this.open.delete(goal.id);
      this.archived.put(goal);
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
