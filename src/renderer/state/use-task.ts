import { useRef, useState } from 'react';
import type { Failure } from '../../shared/errors';
import { asFailure } from './bridge';

/** Something that the person asked for, with the reason if it was refused. */
export interface Task {
  busy: boolean;
  failure: Failure | null;
  /** Does nothing while the last run is under way, so a double click acts once. */
  run: (work: () => Promise<unknown>) => void;
  dismiss: () => void;
}

export function useTask(): Task {
  const [busy, setBusy] = useState(false);
  const [failure, setFailure] = useState<Failure | null>(null);
  const running = useRef(false);

  async function attempt(work: () => Promise<unknown>): Promise<void> {
    running.current = true;
    setBusy(true);
    setFailure(null);
    try {
      await work();
    } catch (error) {
      setFailure(asFailure(error));
    }
    running.current = false;
    setBusy(false);
  }

  return {
    busy,
    failure,
    run: (work) => void (running.current || attempt(work)),
    dismiss: () => setFailure(null),
  };
}
