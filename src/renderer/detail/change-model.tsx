import { useState, type ReactNode } from 'react';
import type { Goal } from '../../shared/goal';
import { send } from '../state/bridge';
import { useQuery } from '../state/use-query';
import { AuditorField, ModelField } from '../terms/term-fields';
import { readTerms, termsOf } from '../terms/terms';
import { Dialog } from '../ui/dialog';
import { CheckField } from '../ui/fields';
import { Refused } from '../ui/notice';

export function ChangeModel({ goal, onClose }: { goal: Goal; onClose: () => void }): ReactNode {
  const { id, revision, connectionId, directory, actions } = goal;
  const catalog = useQuery('getCatalog', { connectionId, directory });
  const models = catalog.data?.models ?? [];
  const [before] = useState(termsOf(goal));
  const [terms, setTerms] = useState(before);
  const [model, setModel] = useState(goal.model);
  const [fresh, setFresh] = useState(actions.main === 'resumeFresh');
  const resume = (): Promise<Goal> => {
    const edit = { ...readTerms(terms, before), ...(model !== goal.model && { model }) };
    return send('resumeGoal', { id, revision, edit, fresh });
  };
  return (
    <Dialog title="Resume with another model" confirm={{ label: 'Resume', run: resume }} onClose={onClose}>
      <ModelField label="Model" special={{}} models={models} value={model} onChange={setModel} />
      <AuditorField models={models} terms={terms} onChange={(patch) => setTerms({ ...terms, ...patch })} />
      <CheckField
        label="Go on in a fresh session"
        hint="The agent gets a summary of the work so far, in place of the whole history."
        value={fresh}
        onChange={setFresh}
      />
      <Refused failure={catalog.failure} />
    </Dialog>
  );
}
