import type { ReactNode } from 'react';
import { clip } from '../../shared/format';
import { send } from '../state/bridge';
import { showGoal } from '../state/navigation';
import { useQuery } from '../state/use-query';
import type { Task } from '../state/use-task';
import { Button } from '../ui/button';
import { Notice } from '../ui/notice';
import { discardDraft, rememberProject } from './draft';
import { canChooseSession, folderOf, readForm, type FormProps, type GoalForm } from './form';

async function takeOver(form: GoalForm, nativeObjective: string): Promise<void> {
  const objective = form.objective.trim() === '' ? nativeObjective : form.objective;
  const started = await send('startGoal', readForm({ ...form, objective }));
  rememberProject(form);
  discardDraft();
  try {
    const { id, revision } = await send('getGoal', { id: started.id });
    await send('takeOverGoal', { id, revision });
  } finally {
    // If that was refused, the goal's own screen offers it again.
    showGoal(started.id);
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
        <Button busy={task.busy} onClick={() => task.run(() => takeOver(form, objective))}>
          Take it over
        </Button>
      }
    >
      OpenCode’s own /goal drives this session: “{clip(objective, 200)}”. Taking it over ends that one and
      starts this, with your checks and limits. With no objective of yours, it keeps that one.
    </Notice>
  );
}
