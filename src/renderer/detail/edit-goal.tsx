import { useState, type ReactNode } from 'react';
import type { Goal } from '../../shared/goal';
import { asFailure, send } from '../state/bridge';
import { useQuery } from '../state/use-query';
import { AfterField } from '../terms/after-field';
import { ChecksEditor } from '../terms/checks-editor';
import { AuditorField, LimitFields, ProtectField } from '../terms/term-fields';
import { readTerms, termsOf, type TermsForm } from '../terms/terms';
import { Dialog } from '../ui/dialog';
import { CheckField, TextArea } from '../ui/fields';

/** Sends only what was changed in it, so it cannot undo an edit of another field made meanwhile. */
export function EditGoal({ goal, onClose }: { goal: Goal; onClose: () => void }): ReactNode {
  const [opened] = useState(goal);
  const [objective, setObjective] = useState(goal.objective);
  const [terms, setTerms] = useState(() => termsOf(goal));
  const [after, setAfter] = useState(goal.after ?? '');
  const [shareFolder, setShareFolder] = useState(goal.shareFolder);
  const [revision, setRevision] = useState(goal.revision);
  const folder = { connectionId: goal.connectionId, directory: goal.directory };
  const models = useQuery('getCatalog', folder).data?.models ?? [];
  const fields = { terms, onChange: (patch: Partial<TermsForm>) => setTerms({ ...terms, ...patch }) };

  async function save(): Promise<void> {
    try {
      await send('editGoal', {
        id: goal.id,
        revision,
        ...readTerms(terms, termsOf(opened)),
        ...(objective !== opened.objective && { objective }),
        ...(after !== (opened.after ?? '') && { after: after || null }),
        ...(shareFolder !== opened.shareFolder && { shareFolder }),
      });
    } catch (error) {
      if (asFailure(error).code !== 'stale') throw error;
      setRevision(goal.revision);
      throw new Error('The goal changed while you were editing. Save again to apply your changes on top.', {
        cause: error,
      });
    }
  }

  return (
    <Dialog title="Edit goal" wide confirm={{ label: 'Save', run: save }} onClose={onClose}>
      <TextArea
        label="Objective"
        className="objective"
        hint="The agent gets it in the next round. Usage so far is kept."
        value={objective}
        onChange={setObjective}
      />
      <div className="field">
        <p className="label">Checks</p>
        <ChecksEditor {...fields} folder={folder} />
      </div>
      <LimitFields {...fields} />
      <ProtectField {...fields} />
      <AuditorField {...fields} models={models} />
      {(opened.rounds === 0 || opened.activity?.kind === 'queued') && (
        <>
          <AfterField except={goal.id} value={after} onChange={setAfter} />
          <CheckField
            label="Share the folder with other goals"
            value={shareFolder}
            onChange={setShareFolder}
          />
        </>
      )}
    </Dialog>
  );
}
