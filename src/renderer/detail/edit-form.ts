import type { InputOf } from '../../shared/commands';
import type { Goal } from '../../shared/goal';
import { readTerms, termsOf, type TermsForm } from '../terms/terms';

/** What the Edit dialog holds, as it is typed. */
export interface EditForm extends TermsForm {
  objective: string;
  after: string;
  shareFolder: boolean;
}

export function editFormOf(goal: Goal): EditForm {
  return {
    ...termsOf(goal),
    objective: goal.objective,
    after: goal.after ?? '',
    shareFolder: goal.shareFolder,
  };
}

/** Only what differs from `before`, so it cannot undo an edit of another field made meanwhile. */
export function readEdit(form: EditForm, before: EditForm): Omit<InputOf<'editGoal'>, 'id' | 'revision'> {
  const { objective, after, shareFolder } = form;
  return {
    ...readTerms(form, before),
    ...(objective !== before.objective && { objective }),
    ...(after !== before.after && { after: after || null }),
    ...(shareFolder !== before.shareFolder && { shareFolder }),
  };
}
