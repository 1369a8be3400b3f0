import type { ReactNode } from 'react';
import { counted } from '../../shared/format';
import type { Goal } from '../../shared/goal';
import { send } from '../state/bridge';
import { useTask } from '../state/use-task';
import { Button } from '../ui/button';
import { Disclosure } from '../ui/disclosure';
import { Refused } from '../ui/notice';

export function ProposedChecks({
  goal: { id, revision, checks, proposedChecks },
}: {
  goal: Goal;
}): ReactNode {
  const task = useTask();
  const adopt = (command: string): void =>
    task.run(() => send('editGoal', { id, revision, checks: [...checks, { command }] }));
  const summary = (
    <>
      <span className="strong fixed">{counted(proposedChecks.length, 'proposed check')}</span>
      <span className="muted truncate">From a model. One runs, with your rights, only if you adopt it.</span>
    </>
  );
  return (
    <section aria-label="Proposed checks">
      <Disclosure summary={summary}>
        <ul className="stack">
          {proposedChecks.map((command) => (
            <li key={command} className="row">
              <code className="grow as-typed">{command}</code>
              <Button busy={task.busy} onClick={() => adopt(command)}>
                Adopt
              </Button>
            </li>
          ))}
        </ul>
        <Refused failure={task.failure} />
      </Disclosure>
    </section>
  );
}
