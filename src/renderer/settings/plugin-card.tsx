import type { ReactNode } from 'react';
import { send } from '../state/bridge';
import { useQuery } from '../state/use-query';
import { useTask } from '../state/use-task';
import { Button } from '../ui/button';
import { Refused } from '../ui/notice';
import { Section } from '../ui/page';

export function PluginCard(): ReactNode {
  const { data: status, failure, refresh } = useQuery('getPluginStatus', {});
  const task = useTask();
  const toggle = (): void =>
    task.run(() => send(status?.installed ? 'removePlugin' : 'installPlugin', {}).then(refresh));
  return (
    <Section title="Inside OpenCode">
      <div className="card item">
        <div className="grow">
          <p className="strong">
            {status?.installed ? 'The plugin is installed' : 'Start goals from OpenCode'}
          </p>
          <p className="hint">
            {status?.installed ? 'Restart OpenCode, then type ' : 'A small plugin adds '}
            <code>/goal</code> (<code>/keep</code> on OpenCode 2).
            {!status?.installed && ' The rest of your configuration stays as it is.'}
          </p>
        </div>
        <Button disabled={!status} busy={task.busy} onClick={toggle}>
          {status?.installed ? 'Remove plugin' : 'Install plugin'}
        </Button>
      </div>
      <Refused failure={task.failure ?? failure} />
    </Section>
  );
}
