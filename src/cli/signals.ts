import { constants } from 'node:os';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
export type StopSignal = (typeof SIGNALS)[number];

/** npm and the store's library each pass a signal on again, which must not count as a second Ctrl-C. */
const ECHO_MS = 1_000;

/** Resolves at the first signal, so that the command can end in order. A later one ends the process at once. */
export function stopRequested(): Promise<StopSignal> {
  let firstAt: number | undefined;
  return new Promise((resolve) => {
    for (const signal of SIGNALS)
      process.on(signal, () => {
        // As under nohup, whose own protection Node drops at start-up.
        if (signal === 'SIGHUP' && !process.stdout.isTTY && !process.stderr.isTTY) return;
        firstAt ??= performance.now();
        if (performance.now() - firstAt > ECHO_MS) process.exit(128 + constants.signals[signal]);
        resolve(signal);
      });
  });
}
