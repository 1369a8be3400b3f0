import { z } from 'zod';
import { messageOf, Refusal } from '../../shared/errors';
import { goalIdSchema } from '../../shared/goal';
import { recurrenceSchema, scheduledGoalSchema, type Schedule } from '../../shared/schedule';
import { newGoalId } from '../goals/id';
import type { DataFolder, Document } from '../storage/data-folder';
import type { Clock } from '../system/clock';
import { runsAfter, type Timing } from './recurrence';

const MAX_SCHEDULES = 200;
const RUNS_PREVIEWED = 5;
const FIRST_RETRY_MS = 30_000;
const LONGEST_SLEEP_MS = 3_600_000;

const entrySchema = z.object({
  id: z.string(),
  title: z.string(),
  when: recurrenceSchema,
  timeZone: z.string(),
  goal: scheduledGoalSchema,
  /** The run that is owed next. It moves on only once that run has started. */
  dueAt: z.number().nullable(),
  /** That run's goal id, chosen in advance so that starting it again after a crash makes no second goal. */
  nextGoalId: goalIdSchema,
  lastRun: z
    .object({ at: z.number(), goalId: z.string().nullable(), problem: z.string().nullable() })
    .nullable(),
});
type Entry = z.infer<typeof entrySchema>;

export interface TimetableParts {
  folder: DataFolder;
  clock: Clock;
  /** Returns the existing goal where `id` is taken. */
  startGoal: (goal: Schedule['goal'], ids: { id: string; scheduleId: string }) => Promise<unknown>;
  unfinishedGoals: () => { id: string; scheduleId: string | null }[];
  onChange: () => void;
}

/** The stored schedules. It starts nothing before `start`. */
export class Timetable {
  private readonly document: Document<{ schedules: Entry[] }>;
  private entries: Entry[];
  private readonly starting = new Set<string>();
  private readonly retries = new Map<string, { delayMs: number; atAwakeMs: number }>();
  private running = false;
  private cancelTimer: (() => void) | null = null;

  constructor(private readonly parts: TimetableParts) {
    this.document = parts.folder.document('schedules', z.object({ schedules: z.array(entrySchema) }));
    this.entries = this.document.load()?.schedules ?? [];
  }

  list(): Schedule[] {
    return this.entries.map((entry) => this.describe(entry));
  }

  preview(timing: Timing): number[] {
    const runs = runsAfter(timing, this.parts.clock.now(), RUNS_PREVIEWED);
    if (runs.length > 0) return runs;
    const cause =
      timing.when.kind === 'once' ? `That time has passed in ${timing.timeZone}` : 'That day never comes';
    throw new Refusal('invalid', `${cause}. Choose a time in the future.`);
  }

  add(schedule: Pick<Schedule, 'title' | 'when' | 'timeZone' | 'goal'>): Schedule {
    if (this.entries.length >= MAX_SCHEDULES) {
      throw new Refusal('invalid', `There are ${MAX_SCHEDULES} schedules already. Remove one first.`);
    }
    const [dueAt = null] = this.preview(schedule);
    const entry = { ...schedule, id: newGoalId(), dueAt, nextGoalId: newGoalId(), lastRun: null };
    this.store([...this.entries, entry]);
    this.look();
    return this.describe(entry);
  }

  remove(id: string): Schedule {
    const entry = this.entries.find((candidate) => candidate.id === id);
    if (!entry)
      throw new Refusal('not-found', `There is no schedule ${id}. "goalkeeper schedule list" shows them.`);
    this.store(this.entries.filter((other) => other !== entry));
    this.retries.delete(id);
    return this.describe(entry);
  }

  start(): void {
    this.running = true;
    this.look();
  }

  /** Starts what is due, and sets one timer for the rest. It writes nothing while nothing is due. */
  look(): void {
    this.cancelTimer?.();
    if (!this.running) return;
    let sleepMs = LONGEST_SLEEP_MS;
    for (const entry of this.entries) {
      const waitMs = this.waitMs(entry);
      if (waitMs > 0) sleepMs = Math.min(sleepMs, waitMs);
      else if (!this.starting.has(entry.id) && !this.earlierRun(entry)) this.launch(entry);
    }
    this.cancelTimer = this.parts.clock.after(sleepMs, () => this.look());
  }

  stop(): void {
    this.running = false;
    this.cancelTimer?.();
  }

  private waitMs({ id, dueAt }: Entry): number {
    const { clock } = this.parts;
    if (dueAt === null) return Infinity;
    return Math.max(dueAt - clock.now(), (this.retries.get(id)?.atAwakeMs ?? -Infinity) - clock.awakeMs());
  }

  /** A paused or blocked run counts too: resuming it would make two runs overlap. */
  private earlierRun({ id, nextGoalId }: Entry): string | undefined {
    return this.parts.unfinishedGoals().find((goal) => goal.scheduleId === id && goal.id !== nextGoalId)?.id;
  }

  private launch(entry: Entry): void {
    this.starting.add(entry.id);
    void this.run(entry)
      .catch((error: unknown) => this.retryLater(entry, messageOf(error)))
      .finally(() => {
        this.starting.delete(entry.id);
        this.look();
      });
  }

  private async run(entry: Entry): Promise<void> {
    await this.parts.startGoal(entry.goal, { id: entry.nextGoalId, scheduleId: entry.id });
    // The folder may have another owner by now, which will find the goal by its id.
    if (!this.running) return;
    const at = this.parts.clock.now();
    // However many runs were missed, this one stands for them all.
    const [dueAt = null] = runsAfter(entry, Math.max(at, entry.dueAt ?? at), 1);
    this.update(entry.id, {
      dueAt,
      nextGoalId: newGoalId(),
      lastRun: { at, goalId: entry.nextGoalId, problem: null },
    });
    this.retries.delete(entry.id);
  }

  private retryLater({ id, title, lastRun }: Entry, problem: string): void {
    if (!this.running) return;
    const { clock, folder } = this.parts;
    const last = this.retries.get(id);
    const delayMs = last ? Math.min(last.delayMs * 2, LONGEST_SLEEP_MS) : FIRST_RETRY_MS;
    this.retries.set(id, { delayMs, atAwakeMs: clock.awakeMs() + delayMs });
    if (lastRun?.problem === problem) return;
    folder.report(`The scheduled goal "${title}" could not start, and will be tried again. ${problem}`);
    try {
      this.update(id, { lastRun: { at: clock.now(), goalId: null, problem } });
    } catch (error) {
      folder.report(messageOf(error));
    }
  }

  private update(id: string, patch: Partial<Entry>): void {
    this.store(this.entries.map((entry) => (entry.id === id ? { ...entry, ...patch } : entry)));
  }

  private store(schedules: Entry[]): void {
    this.document.save({ schedules });
    this.entries = schedules;
    this.parts.onChange();
  }

  private describe(entry: Entry): Schedule {
    const { dueAt, nextGoalId: _nextGoalId, ...schedule } = entry;
    if (dueAt === null) return { ...schedule, nextRuns: [] };
    const now = this.parts.clock.now();
    const nextRuns = [dueAt, ...runsAfter(entry, Math.max(now, dueAt), RUNS_PREVIEWED - 1)];
    const holder = dueAt <= now ? this.earlierRun(entry) : undefined;
    if (!holder || !entry.lastRun) return { ...schedule, nextRuns };
    const problem = `The next run waits until goal ${holder} is complete or cleared.`;
    return { ...schedule, nextRuns, lastRun: { ...entry.lastRun, problem } };
  }
}
