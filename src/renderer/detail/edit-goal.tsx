import { useState, type ReactNode } from 'react';
import type { Goal } from '../../shared/goal';
import { asFailure, send } from '../state/bridge';
import { draftStore } from '../state/drafts';
import { isSame, withDefaults } from '../state/merge';
import { useQuery } from '../state/use-query';
import { AfterField } from '../terms/after-field';
import { ChecksEditor } from '../terms/checks-editor';
import { rebaseTerms } from '../terms/rebase-terms';
import { AuditorField, LimitFields, ProtectField } from '../terms/term-fields';
import { Button } from '../ui/button';
import { Dialog } from '../ui/dialog';
import { CheckField, TextArea } from '../ui/fields';
import { Notice } from '../ui/notice';
import { editFormOf, readEdit, type EditForm } from './edit-form';

/** Changes that were typed and not saved, with the form that they were made to. */
interface Unsaved {
  unsaved: { form: EditForm; base: EditForm } | null;
}

/** Closing it keeps what was typed for the next time, on top of whatever the goal has become by then. */
export function EditGoal({ goal, onClose }: { goal: Goal; onClose: () => void }): ReactNode {
  const kept = draftStore<Unsaved>(`edit:${goal.id}`, { unsaved: null });
  const [opened] = useState(goal);
  const base = editFormOf(opened);
  const [restored] = useState(() => {
    const { unsaved } = kept.get();
    return unsaved && rebaseTerms(withDefaults(unsaved.form, base), withDefaults(unsaved.base, base), base);
  });
  const [form, setForm] = useState(restored ?? base);
  const [discarded, setDiscarded] = useState<EditForm | null>(null);
  const [revision, setRevision] = useState(goal.revision);
  const folder = { connectionId: goal.connectionId, directory: goal.directory };
  const models = useQuery('getCatalog', folder).data?.models ?? [];
  const fields = { terms: form, onChange: change };

  function change(patch: Partial<EditForm>): void {
    const changed = { ...form, ...patch };
    setForm(changed);
    setDiscarded(null);
    kept.set({ unsaved: isSame(changed, base) ? null : { form: changed, base } });
  }

  function discard(): void {
    change(base);
    setDiscarded(form);
  }

  async function save(): Promise<void> {
    try {
      await send('editGoal', { id: goal.id, revision, ...readEdit(form, base) });
      kept.set({ unsaved: null });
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
      {discarded && (
        <Notice tone="quiet" action={<Button onClick={() => change(discarded)}>Undo</Button>}>
          Your changes were discarded.
        </Notice>
      )}
      {restored && !isSame(form, base) && (
        <Notice tone="quiet" action={<Button onClick={discard}>Discard them</Button>}>
          Your unsaved changes from last time are back.
        </Notice>
      )}
      <TextArea
        label="Objective"
        className="objective"
        hint="The agent gets it in the next round. Usage so far is kept."
        value={form.objective}
        onChange={(objective) => change({ objective })}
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
          <AfterField except={goal.id} value={form.after} onChange={(after) => change({ after })} />
          <CheckField
            label="Share the folder with other goals"
            value={form.shareFolder}
            onChange={(shareFolder) => change({ shareFolder })}
          />
        </>
      )}
    </Dialog>
  );
}
