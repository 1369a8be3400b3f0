import type { ReactNode } from 'react';
import type { Goal } from '../../shared/goal';
import { send } from '../state/bridge';
import { useTask } from '../state/use-task';
import { Button } from '../ui/button';
import { Refused } from '../ui/notice';
import { Section } from '../ui/page';

export function ProposedChecks({
  goal: { id, revision, checks, proposedChecks },
}: {
  goal: Goal;
}): ReactNode {
  const task = useTask();
  const adopt = (command: string): void =>
    task.run(() => send('editGoal', { id, revision, checks: [...checks, { command }] }));
  return (
    <Section
      title="Proposed checks"
      aside={
        <span className="small muted">From a model. One runs, with your rights, only if you adopt it.</span>
      }
    >
      <ul className="card divided">
        {proposedChecks.map((command) => (
          <li key={command} className="item">
            <code className="grow as-typed">{command}</code>
            <Button busy={task.busy} onClick={() => adopt(command)}>
              Adopt
            </Button>
          </li>
        ))}
      </ul>
      <Refused failure={task.failure} />
    </Section>
  );
}
