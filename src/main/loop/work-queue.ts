import type { Clock } from '../system/clock';

/** Resolves to the delay before the next look, or to null for none. It handles its own failures. */
export type Work = (key: string, signal: AbortSignal) => Promise<number | null>;

interface Slot {
  marked: boolean;
  holds: number;
  running: { abort: AbortController; done: Promise<void> } | null;
  cancelTimer: (() => void) | null;
  cancelLazyMark: (() => void) | null;
}

function cancelTimers(slot: Slot): void {
  slot.cancelTimer?.();
  slot.cancelLazyMark?.();
  slot.cancelLazyMark = null;
}

/** Runs one look at a time for each key. Any number of marks during a look cause one more. */
export class WorkQueue {
  private readonly slots = new Map<string, Slot>();
  private stopped = true;

  constructor(
    private readonly clock: Clock,
    private readonly work: Work,
  ) {}

  /** Until then, marks cause no looks. */
  open(): void {
    this.stopped = false;
  }

  mark(key: string): void {
    const slot = this.slot(key);
    slot.marked = true;
    // Later, so that a look never begins inside the change that asked for it.
    queueMicrotask(() => this.start(key, slot));
  }

  /** Causes a look after the delay, unless one begins sooner anyway. */
  markWithin(key: string, delayMs: number): void {
    this.slot(key).cancelLazyMark ??= this.clock.after(delayMs, () => this.mark(key));
  }

  /** Cuts short the look under way, and causes another. */
  interrupt(key: string): void {
    this.slots.get(key)?.running?.abort.abort();
    this.mark(key);
  }

  /** Runs `action` while no look at the key does. */
  async hold<Result>(key: string, action: () => Promise<Result>): Promise<Result> {
    const slot = this.slot(key);
    slot.holds++;
    try {
      slot.running?.abort.abort();
      await slot.running?.done;
      return await action();
    } finally {
      slot.holds--;
      this.mark(key);
    }
  }

  async stop(): Promise<void> {
    this.stopped = true;
    const slots = [...this.slots.values()];
    for (const slot of slots) {
      cancelTimers(slot);
      slot.running?.abort.abort();
    }
    await Promise.all(slots.map(async (slot) => slot.running?.done));
  }

  private slot(key: string): Slot {
    const slot = this.slots.get(key) ?? {
      marked: false,
      holds: 0,
      running: null,
      cancelTimer: null,
      cancelLazyMark: null,
    };
    this.slots.set(key, slot);
    return slot;
  }

  private start(key: string, slot: Slot): void {
    if (this.stopped || !slot.marked || slot.running || slot.holds > 0) return;
    slot.marked = false;
    cancelTimers(slot);
    const abort = new AbortController();
    const done = this.work(key, abort.signal).then((delayMs) => {
      slot.running = null;
      if (this.stopped || slot.holds > 0) return;
      if (slot.marked) this.start(key, slot);
      else if (delayMs === null) this.slots.delete(key);
      else slot.cancelTimer = this.clock.after(delayMs, () => this.mark(key));
    });
    slot.running = { abort, done };
  }
}
