import type { Goal } from '../../shared/goal';
import { readTiming } from '../schedules/timing';
import { send } from '../state/bridge';
import { isSame } from '../state/merge';
import { navigation, show, type View } from '../state/navigation';
import { showToast } from '../state/toast';
import { blankDraft, draft } from './draft';
import { readForm, type GoalDraft } from './form';
import { rememberProject } from './projects';

const isFormOpen = (): boolean => navigation.get().view.name === 'new-goal';

/** `objectiveIfNone` stands in for an empty objective. */
export async function startDraft(objectiveIfNone = ''): Promise<Goal> {
  const sent = draft.get();
  const objective = sent.objective.trim() === '' ? objectiveIfNone : sent.objective;
  const input = readForm({ ...sent, objective, scheduled: false });
  const goal = await send('startGoal', input).catch(reportIfAway('The goal was not started', false));
  finish(sent, `Started “${goal.title}”`, { name: 'goal', goalId: goal.id });
  return goal;
}

export async function scheduleDraft(): Promise<void> {
  const sent = draft.get();
  const input = { goal: readForm({ ...sent, scheduled: true }), ...readTiming(sent.timing) };
  const { title } = await send('addSchedule', input).catch(reportIfAway('The schedule was not saved', true));
  finish(sent, `Scheduled “${title}”`, { name: 'schedules' });
}

/** The runtime can be slow. Whoever has typed on or gone elsewhere by now keeps their text and their screen. */
function finish(sent: GoalDraft, text: string, result: View): void {
  rememberProject(sent);
  const untouched = isSame(draft.get(), sent);
  if (untouched) draft.set(blankDraft(sent));
  if (untouched && isFormOpen()) show(result);
  else showToast({ text, action: { label: 'Show', run: () => show(result) } });
}

function reportIfAway(text: string, scheduled: boolean): (error: unknown) => never {
  return (error) => {
    if (!isFormOpen())
      showToast({ text, action: { label: 'See why', run: () => show({ name: 'new-goal', scheduled }) } });
    throw error;
  };
}
