import { PenLine } from 'lucide-react';
import type { ReactNode } from 'react';
import { send } from '../state/bridge';
import { replaceWithUndo } from '../state/undo';
import { useTask } from '../state/use-task';
import { linesOf, withChecks } from '../terms/terms';
import { Button } from '../ui/button';
import { CheckField } from '../ui/fields';
import { Markdown } from '../ui/markdown';
import { Loading, Refused } from '../ui/notice';
import { draft, replaceObjective } from './draft';
import type { FormProps, Proposal } from './form';

async function askForProposal(): Promise<void> {
  const { id, connectionId, directory, objective: idea, choices } = draft.get();
  if (idea.trim() === '') throw new Error('Write a rough idea first. A few words are enough.');
  if (directory === '') throw new Error('Choose the folder to work in.');
  const proposed = await send('draftGoal', {
    connectionId,
    directory,
    idea,
    model: choices.model || undefined,
  });
  // The draft may have been started or discarded meanwhile.
  if (draft.get().id === id) draft.set({ proposal: { ...proposed, ticked: [] } });
}

/** `children` share its row. */
export function HelpMeWrite({ children, ...props }: FormProps & { children: ReactNode }): ReactNode {
  const { id, proposal, source } = props.form;
  const task = useTask(`help-me-write:${id}`);
  return (
    <>
      <div className="row">
        {source === 'text' && !proposal && (
          <Button look="quiet" icon={PenLine} busy={task.busy} onClick={() => task.run(askForProposal)}>
            Help me write it
          </Button>
        )}
        {children}
      </div>
      {task.busy && <Loading>A read-only agent is looking at the project…</Loading>}
      {proposal && <ProposalCard {...props} proposal={proposal} />}
      <Refused failure={task.failure} />
    </>
  );
}

/** A model's checks would run with the person's rights, so each one has to be ticked. */
function ProposalCard({
  form: { choices },
  onChange,
  proposal,
}: FormProps & { proposal: Proposal }): ReactNode {
  const { ticked } = proposal;
  function adopt(): void {
    const protect = [...new Set([...linesOf(choices.protect), ...proposal.protect])].join('\n');
    const checks = withChecks(choices.checks, ticked);
    replaceObjective(proposal.objective, { choices: { ...choices, checks, protect }, proposal: null });
  }
  function tick(command: string, on: boolean): void {
    const others = ticked.filter((other) => other !== command);
    onChange({ proposal: { ...proposal, ticked: on ? [...others, command] : others } });
  }
  return (
    <section className="card padded stack" aria-label="Proposed goal">
      <Markdown text={proposal.objective} />
      {proposal.checks.length > 0 && (
        <p className="hint">Proposed checks. Tick those that may run on your machine.</p>
      )}
      {proposal.checks.map((command) => (
        <div key={command} className="code">
          <CheckField label={command} value={ticked.includes(command)} onChange={(on) => tick(command, on)} />
        </div>
      ))}
      {proposal.protect.length > 0 && <p className="hint">Protects {proposal.protect.join(', ')}</p>}
      <div className="row end">
        <Button onClick={() => replaceWithUndo(draft, { proposal: null }, 'Proposal discarded')}>
          Keep my text
        </Button>
        <Button look="primary" onClick={adopt}>
          Use this proposal
        </Button>
      </div>
    </section>
  );
}
