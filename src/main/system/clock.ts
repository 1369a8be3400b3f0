export interface Clock {
  /** Wall time, in milliseconds since 1970. It can jump. */
  now(): number;
  /** Grows only while the machine is awake, and never jumps. */
  awakeMs(): number;
  /** Returns a function that cancels the timer. */
  after(delayMs: number, run: () => void): () => void;
}

export function sleep(clock: Clock, delayMs: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const abort = (): void => {
      cancel();
      reject(signal?.reason);
    };
    const cancel = clock.after(delayMs, () => {
      signal?.removeEventListener('abort', abort);
      resolve();
    });
    signal?.addEventListener('abort', abort, { once: true });
  });
}
