import { useState, type ReactNode } from 'react';
import { draftStore } from '../state/drafts';
import { isSame, withDefaults } from '../state/merge';
import { Button } from '../ui/button';
import { Notice } from '../ui/notice';
import { rebaseTerms } from './rebase-terms';
import type { TermsForm } from './terms';

interface KeptEdit<Form> {
  form: Form;
  change: (patch: Partial<Form>) => void;
  /** For once it is saved. */
  forget: () => void;
  /** Says that unsaved changes are back, with a way to drop them. */
  notice: ReactNode;
}

/** An edit of `base` that outlives its dialog. It comes back on top of whatever `base` has become by then. */
export function useKeptEdit<Form extends TermsForm>(key: string, base: Form): KeptEdit<Form> {
  const kept = draftStore<{ unsaved: { form: Form; base: Form } | null }>(key, { unsaved: null });
  const [restored] = useState(() => {
    const { unsaved } = kept.get();
    return unsaved && rebaseTerms(withDefaults(unsaved.form, base), withDefaults(unsaved.base, base), base);
  });
  const [form, setForm] = useState(restored ?? base);
  const [discarded, setDiscarded] = useState<Form | null>(null);

  function change(patch: Partial<Form>): void {
    const changed = { ...form, ...patch };
    setForm(changed);
    setDiscarded(null);
    kept.set({ unsaved: isSame(changed, base) ? null : { form: changed, base } });
  }

  function discard(): void {
    change(base);
    setDiscarded(form);
  }

  const notice = discarded ? (
    <Notice tone="quiet" action={<Button onClick={() => change(discarded)}>Undo</Button>}>
      Your changes were discarded.
    </Notice>
  ) : (
    restored &&
    !isSame(form, base) && (
      <Notice tone="quiet" action={<Button onClick={discard}>Discard them</Button>}>
        Your unsaved changes from last time are back.
      </Notice>
    )
  );
  return { form, change, forget: () => kept.set({ unsaved: null }), notice };
}
