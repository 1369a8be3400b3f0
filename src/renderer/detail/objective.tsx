import type { ReactNode } from 'react';
import type { Goal } from '../../shared/goal';
import { runtime, useHome, useSettings } from '../state/runtime';
import { useStore } from '../state/store';
import { useQuery } from '../state/use-query';
import { Facts } from '../ui/facts';
import { Markdown } from '../ui/markdown';
import { formatDate, shortenPath } from '../ui/words';

/** The objective, and everything else that was chosen for the goal. */
export function Objective({ goal }: { goal: Goal }): ReactNode {
  const home = useHome();
  const { auditor } = useSettings();
  const file = useQuery('getObjectiveFile', goal.status === 'complete' ? null : { id: goal.id }).data;
  const server = useStore(
    runtime,
    ({ connections }) => connections.find(({ id }) => id === goal.connectionId)?.name,
  );
  const after = useStore(runtime, ({ goals }) => goals.get(goal.after ?? '')?.title);
  const facts = {
    Folder: shortenPath(goal.directory, home),
    Server: server,
    Agent: goal.agent,
    Model: goal.variant ? `${goal.model} (${goal.variant})` : goal.model,
    'Fallback models': goal.fallbackModels.join(', '),
    Unattended: goal.unattended ? 'Yes' : 'No',
    'Allowed folders': goal.allowedDirectories.map((path) => shortenPath(path, home)).join(', '),
    Auditor: goal.auditor ?? auditor ?? 'automatic',
    Protected: goal.protect.join(', '),
    'Starts after': after,
    Created: formatDate(goal.createdAt) + (goal.scheduleId ? ', by a schedule' : ''),
    'Goal id': goal.id,
    Session: goal.sessionId,
    'Objective file': file && shortenPath(file, home),
  };
  return (
    <>
      <div className="card padded">
        <Markdown text={goal.objective} />
      </div>
      <Facts facts={facts} />
    </>
  );
}
