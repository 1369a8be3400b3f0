import { messageOf } from '../../shared/errors';
import { pause } from '../goals/commands';
import { holdsPlace, isQueued } from '../goals/queue';
import { changed, withLoop, type Change, type GoalRecord } from '../goals/record';
import type { ServerEvent } from '../opencode/api';
import { afterFailedLook } from './failure';
import { look, RESYNC_MS, routineDelayMs } from './look';
import { newMemory, type Memory } from './memory';
import { syncObjectiveFile } from './objective-file';
import { Pass, Superseded, type LoopParts } from './pass';
import { WorkQueue } from './work-queue';

const STREAMED_CHARS = 20_000;

/** Whether the loop has any business with a goal. A prompt that was never seen to arrive still may. */
function needsLooks({ status, reason, loop }: GoalRecord): boolean {
  return (
    status === 'active' ||
    !loop.tidy ||
    reason === 'needs-input' ||
    (status !== 'complete' && loop.send !== null)
  );
}

/** Turns everything that happens into marks on goals. What a mark leads to is up to the look. */
export class Loop {
  private readonly queue: WorkQueue;
  private readonly memories = new Map<string, Memory>();
  private subscriptions: (() => void)[] = [];

  constructor(
    private readonly parts: LoopParts,
    private readonly onLive: (goalId: string) => void,
  ) {
    this.queue = new WorkQueue(parts.clock, (id, signal) => this.work(id, signal));
  }

  start(): void {
    const { goals, settings, connections, clock } = this.parts;
    for (const goal of goals.unfinished().filter(({ status }) => status === 'active')) {
      if (settings.get().afterRestart === 'pause') this.tryCommit(pause(goal, 'restart', clock.now()));
      else if (goal.loop.admitted) this.tryCommit(changed(goal, { type: 'restarted' }));
    }
    this.subscriptions = [
      goals.changed.on(({ before, after }) => this.onGoalChanged(before, after)),
      settings.changed.on(() => this.markAll()),
      connections.onEvent((connectionId, event) => this.onEvent(connectionId, event)),
    ];
    this.queue.open();
    this.markAll();
  }

  markAll(where: (goal: GoalRecord) => boolean = needsLooks): void {
    for (const goal of this.parts.goals.unarchived()) if (where(goal)) this.queue.mark(goal.id);
  }

  /** Ends the checks and judges that a command has just made pointless. */
  interrupt(id: string): void {
    this.queue.interrupt(id);
  }

  hold<Result>(id: string, action: () => Promise<Result>): Promise<Result> {
    return this.queue.hold(id, action);
  }

  streaming(id: string): Memory['streaming'] {
    return this.memories.get(id)?.streaming ?? null;
  }

  async stop(): Promise<void> {
    for (const unsubscribe of this.subscriptions) unsubscribe();
    const stopped = this.queue.stop();
    // Nothing depends on this write: without it, a turn that the quit cuts counts as one error.
    if (this.subscriptions.length > 0)
      for (const goal of this.parts.goals.unfinished().filter(holdsPlace))
        this.tryCommit(changed(withLoop(goal, { quit: true })));
    await stopped;
  }

  private async work(id: string, signal: AbortSignal): Promise<number | null> {
    const { goals } = this.parts;
    const found = goals.peek(id);
    // Queued and stopped goals have their file too.
    if (found?.loop.fileStale) this.tryToStore(() => syncObjectiveFile(this.parts, found));
    const goal = goals.peek(id);
    if (!goal || !needsLooks(goal)) {
      this.memories.delete(id);
      return null;
    }
    const memory = this.memories.get(id) ?? newMemory(this.parts.clock.awakeMs());
    this.memories.set(id, memory);
    const pass = new Pass(this.parts, goal, memory, signal);
    const cancelCutOff = this.cutOffAtTimeBudget(pass);
    try {
      const delayMs = await look(pass);
      memory.failures = memory.unexpected = 0;
      if (delayMs === null) this.memories.delete(id);
      return delayMs;
    } catch (error) {
      if (error instanceof Superseded || signal.aborted) return 0;
      return afterFailedLook(pass, error).catch(() => RESYNC_MS);
    } finally {
      cancelCutOff?.();
    }
  }

  /** Checks, judges and a set-up command run inside a look, and their time counts too. */
  private cutOffAtTimeBudget({ goal, timeLeftMs }: Pass): (() => void) | null {
    if (goal.status !== 'active' || goal.limits.timeMs === null || timeLeftMs <= 0) return null;
    return this.parts.clock.after(timeLeftMs, () => this.interrupt(goal.id));
  }

  private onGoalChanged(before: GoalRecord | null, after: GoalRecord | null): void {
    if (after && before?.revision !== after.revision) this.queue.mark(after.id);
    const inQueue = (goal: GoalRecord | null): string =>
      JSON.stringify(goal && [goal.status, holdsPlace(goal), goal.loop.tidy, goal.position]);
    // A new goal joins the end of the queue, and changes nothing for those ahead.
    if (before && inQueue(before) !== inQueue(after)) this.markAll(isQueued);
  }

  private onEvent(connectionId: string, event: ServerEvent | { type: 'disconnected' }): void {
    if (event.type === 'connected' || event.type === 'disconnected') {
      this.markAll((goal) => goal.connectionId === connectionId && needsLooks(goal));
      return;
    }
    const sessions = [
      event.sessionId,
      ...(event.type === 'changed' && event.parentId ? [event.parentId] : []),
    ];
    for (const goal of this.parts.goals.unarchived()) {
      const memory = this.memories.get(goal.id);
      if (
        goal.connectionId !== connectionId ||
        !sessions.some((id) => id === goal.sessionId || memory?.members.has(id))
      )
        continue;
      if (event.type === 'progress' && memory) this.onProgress(goal, memory, event);
      if (event.type === 'changed') this.onChanged(goal, event.routine);
      this.onLive(goal.id);
    }
  }

  /** A step of a running turn changes only the figures on show, unless there is a budget to hold. */
  private onChanged({ id, activity, limits }: GoalRecord, routine = false): void {
    const budget = limits.tokens ?? limits.cost ?? this.parts.settings.get().dailyCostBudget;
    if (routine && budget === null && activity?.kind === 'working')
      this.queue.markWithin(id, routineDelayMs(this.memories.get(id)));
    else this.queue.mark(id);
  }

  private onProgress(
    goal: GoalRecord,
    memory: Memory,
    { sessionId, text }: Extract<ServerEvent, { type: 'progress' }>,
  ): void {
    memory.stillness.since = this.parts.clock.awakeMs();
    if (!text || sessionId !== goal.sessionId) return;
    const before = memory.streaming?.messageId === text.messageId ? memory.streaming.text : '';
    memory.streaming = { messageId: text.messageId, text: (before + text.delta).slice(-STREAMED_CHARS) };
  }

  private tryCommit(change: Change): void {
    this.tryToStore(() => this.parts.goals.commit(change));
  }

  private tryToStore(store: () => unknown): void {
    try {
      store();
    } catch (error) {
      this.parts.folder.report(messageOf(error));
    }
  }
}
