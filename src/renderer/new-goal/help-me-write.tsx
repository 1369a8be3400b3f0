import { PenLine } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { Draft } from '../../shared/commands/sources';
import { send } from '../state/bridge';
import { useTask } from '../state/use-task';
import { linesOf, withChecks } from '../terms/terms';
import { Button } from '../ui/button';
import { CheckField } from '../ui/fields';
import { Markdown } from '../ui/markdown';
import { Loading, Refused } from '../ui/notice';
import type { FormProps } from './form';

export function HelpMeWrite(props: FormProps): ReactNode {
  const { connectionId, directory, objective, choices } = props.form;
  const task = useTask();
  const [proposal, setProposal] = useState<Draft | null>(null);

  async function ask(): Promise<void> {
    if (objective.trim() === '') throw new Error('Write a rough idea first. A few words are enough.');
    if (directory === '') throw new Error('Choose the folder to work in.');
    setProposal(
      await send('draftGoal', {
        connectionId,
        directory,
        idea: objective,
        model: choices.model || undefined,
      }),
    );
  }

  if (proposal) return <Proposal {...props} proposal={proposal} onClose={() => setProposal(null)} />;
  return (
    <>
      <div className="row">
        <Button look="quiet" icon={PenLine} busy={task.busy} onClick={() => task.run(ask)}>
          Help me write it
        </Button>
        {task.busy && <Loading>A read-only agent is looking at the project…</Loading>}
      </div>
      <Refused failure={task.failure} />
    </>
  );
}

/** A model's checks would run with the person's rights, so each one has to be ticked. */
function Proposal({
  form,
  onChange,
  onChoose,
  proposal,
  onClose,
}: FormProps & { proposal: Draft; onClose: () => void }): ReactNode {
  const [kept, setKept] = useState<string[]>([]);
  function adopt(): void {
    const protect = new Set([...linesOf(form.choices.protect), ...proposal.protect]);
    onChange({ objective: proposal.objective });
    onChoose({ checks: withChecks(form.choices.checks, kept), protect: [...protect].join('\n') });
    onClose();
  }
  return (
    <section className="card padded stack" aria-label="Proposed goal">
      <Markdown text={proposal.objective} />
      {proposal.checks.length > 0 && (
        <p className="hint">Proposed checks. Tick those that may run on your machine.</p>
      )}
      {proposal.checks.map((command) => (
        <div key={command} className="code">
          <CheckField
            label={command}
            value={kept.includes(command)}
            onChange={(keep) =>
              setKept(keep ? [...kept, command] : kept.filter((other) => other !== command))
            }
          />
        </div>
      ))}
      {proposal.protect.length > 0 && <p className="hint">Protects {proposal.protect.join(', ')}</p>}
      <div className="row end">
        <Button onClick={onClose}>Keep my text</Button>
        <Button look="primary" onClick={adopt}>
          Use this draft
        </Button>
      </div>
    </section>
  );
}
