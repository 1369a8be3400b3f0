import { rebase } from '../state/merge';
import { linesOf, type TermsForm } from './terms';

/** `rebase` for a form of terms, whose protected files are a list that is typed as lines. */
export function rebaseTerms<Form extends TermsForm>(edited: Form, base: Form, onto: Form): Form {
  const protect = rebase(linesOf(edited.protect), linesOf(base.protect), linesOf(onto.protect));
  return { ...rebase(edited, base, onto), protect: protect.join('\n') };
}
