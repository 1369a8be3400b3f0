import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { clip, counted, formatClockTime, oneLine } from '../../shared/format';
import type { Goal } from '../../shared/goal';
import { send } from '../state/bridge';
import { useNow } from '../state/use-now';
import { useTask } from '../state/use-task';
import { IconButton } from '../ui/button';
import { Disclosure } from '../ui/disclosure';
import { Refused } from '../ui/notice';

/** What the person has said so far. It opens by itself on a message that the agent has not got yet. */
export function Instructions({ goal: { id, revision, instructions, actions } }: { goal: Goal }): ReactNode {
  const task = useTask();
  const now = useNow();
  if (instructions.length === 0) return null;
  const kept = instructions.findLast(({ pending }) => pending);
  const summary = (
    <>
      <span className="fixed">{counted(instructions.length, 'standing instruction')}</span>
      <span className="muted truncate">The agent and the judges follow them in every round.</span>
    </>
  );
  return (
    <section className="instructions" aria-label="Standing instructions">
      <Disclosure key={kept?.id} summary={summary} open={kept !== undefined}>
        <ul tabIndex={0} aria-live="polite">
          {instructions.toReversed().map(({ id: instructionId, text, at, pending }) => (
            <li key={instructionId}>
              <p className="grow as-typed" dir="auto">
                {text}
              </p>
              {pending && <span className="tag">Kept for the next round</span>}
              <span className="when">{formatClockTime(at, now)}</span>
              {actions.offered.includes('edit') && (
                <IconButton
                  icon={X}
                  label={`Remove the instruction “${clip(oneLine(text), 40)}”`}
                  onClick={() => task.run(() => send('removeInstruction', { id, revision, instructionId }))}
                />
              )}
            </li>
          ))}
        </ul>
        <Refused failure={task.failure} />
      </Disclosure>
    </section>
  );
}
