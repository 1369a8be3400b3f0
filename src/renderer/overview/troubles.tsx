import type { ReactNode } from 'react';
import type { ConnectionInfo } from '../../shared/connection';
import { formatClockTime } from '../../shared/format';
import { actions, runInBackground } from '../commands/actions';
import { FailingSchedules } from '../schedules/failing-schedules';
import { send } from '../state/bridge';
import { navigation } from '../state/navigation';
import { runtime } from '../state/runtime';
import { useStore } from '../state/store';
import { useNow } from '../state/use-now';
import { useTask } from '../state/use-task';
import { Button } from '../ui/button';
import { Notice, Refused } from '../ui/notice';

/** Trouble that belongs to no one goal. It stands above every screen. */
export function Troubles(): ReactNode {
  const problems = useStore(runtime, (state) => state.problems);
  const connections = useStore(runtime, (state) => state.connections);
  const failure = useStore(actions, (state) => state.failure);
  const view = useStore(navigation, (state) => state.view);
  const goal = useStore(runtime, ({ goals }) => (view.name === 'goal' ? goals.get(view.goalId) : undefined));
  const saidBelow = (id: string): boolean =>
    view.name === 'settings'
      ? view.section === 'connections'
      : goal?.activity?.kind === 'offline' && goal.connectionId === id;
  const offline = connections.filter(({ id, health }) => health === 'offline' && !saidBelow(id));
  return (
    <div className="troubles">
      <Refused
        failure={failure}
        retry={<Button onClick={() => actions.set({ failure: null })}>Dismiss</Button>}
      />
      {problems.length > 0 && (
        <Notice
          tone="failed"
          action={
            <>
              <Button onClick={() => runInBackground(send('openLog', {}))}>Open log</Button>
              <Button onClick={() => runInBackground(send('dismissProblems', {}))}>Dismiss</Button>
            </>
          }
        >
          {problems.map((problem) => (
            <p key={problem}>{problem}</p>
          ))}
        </Notice>
      )}
      <FailingSchedules />
      {offline.map((connection) => (
        <Offline key={connection.id} connection={connection} />
      ))}
    </div>
  );
}

function Offline({ connection: { id, name, problem, retryAt } }: { connection: ConnectionInfo }): ReactNode {
  const task = useTask();
  const now = useNow();
  const retry = (
    <Button busy={task.busy} onClick={() => task.run(() => send('reconnect', { connectionId: id }))}>
      Try now
    </Button>
  );
  return (
    <Notice tone="attention" action={retry}>
      <span className="strong">{name} is offline.</span> {task.failure?.message ?? problem}
      {retryAt !== null && ` Next try at ${formatClockTime(retryAt, now)}.`}
    </Notice>
  );
}
