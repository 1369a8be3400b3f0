import { useRef, useState } from 'react';
import type { Failure } from '../../shared/errors';
import { asFailure } from './bridge';

/** Something that the person asked for, with the reason if it was refused. */
export interface Task {
  busy: boolean;
  failure: Failure | null;
  /** Does nothing while a run of the same name is under way, so a double click acts once. */
  run: (work: () => Promise<unknown>, name?: string) => void;
  dismiss: () => void;
}

export function useTask(): Task {
  const [busy, setBusy] = useState(false);
  const [failure, setFailure] = useState<Failure | null>(null);
  const running = useRef(new Set<string>());

  async function attempt(work: () => Promise<unknown>, name: string): Promise<void> {
    running.current.add(name);
    setBusy(true);
    setFailure(null);
    try {
      await work();
    } catch (error) {
      setFailure(asFailure(error));
    }
    running.current.delete(name);
    setBusy(running.current.size > 0);
  }

  return {
    busy,
    failure,
    run: (work, name = '') => void (running.current.has(name) || attempt(work, name)),
    dismiss: () => setFailure(null),
  };
}
