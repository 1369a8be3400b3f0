import type { ReactNode } from 'react';
import { clip } from '../../shared/format';
import { runInBackground } from '../commands/actions';
import { runtime } from '../state/runtime';
import { send } from '../state/bridge';
import { useQuery } from '../state/use-query';
import type { Task } from '../state/use-task';
import { Button } from '../ui/button';
import { Notice } from '../ui/notice';
import { canChooseSession, folderOf, type FormProps } from './form';
import { startDraft } from './submit';

async function takeOver(nativeObjective: string): Promise<void> {
  takeOverOnceStoodDown((await startDraft(nativeObjective)).id);
}

/** A goal can take a session over only after it has stood down. Its own screen offers that too. */
function takeOverOnceStoodDown(id: string): void {
  const stop = runtime.subscribe(look);
  look();
  function look(): void {
    const goal = runtime.get().goals.get(id);
    if (!goal || (goal.status === 'active' && goal.rounds === 0)) return;
    stop();
    if (goal.reason === 'other-supervisor')
      runInBackground(send('takeOverGoal', { id, revision: goal.revision }));
  }
}

/** Shown where the chosen session runs OpenCode's own `/goal`. */
export function TakeOverOffer({ form, task }: FormProps & { task: Task }): ReactNode {
  const folder = folderOf(form);
  const { sessionId } = form;
  const { data: objective } = useQuery(
    'getNativeGoal',
    folder && sessionId && canChooseSession(form) ? { ...folder, sessionId } : null,
  );
  if (!objective) return null;
  return (
    <Notice
      tone="attention"
      action={
        <Button busy={task.busy} onClick={() => task.run(() => takeOver(objective))}>
          Take it over
        </Button>
      }
    >
      OpenCode’s own /goal drives this session: “{clip(objective, 200)}”. Taking it over ends that one and
      starts this, with your checks and limits. With no objective of yours, it keeps that one.
    </Notice>
  );
}
