import type { InputOf } from '../../shared/commands';
import type { Goal } from '../../shared/goal';
import { newGoalId } from '../../shared/goal-id';
import { readTiming } from '../schedules/timing';
import { send } from '../state/bridge';
import { draftStore } from '../state/drafts';
import { homeOn } from '../state/home';
import { isSame } from '../state/merge';
import { navigation, show, type View } from '../state/navigation';
import { showToast } from '../state/toast';
import { contentOf } from './attached-files';
import { blankDraft, draft } from './draft';
import { readForm, type GoalDraft, type GoalForm } from './form';
import { rememberProject } from './projects';

const isFormOpen = (): boolean => navigation.get().view.name === 'new-goal';

/** The start whose reply has not come. If the window closes first, the same draft gets the same goal again. */
const unanswered = draftStore('unanswered-start', { goalId: '', sent: '' });

function goalIdFor(written: GoalDraft): string {
  const sent = JSON.stringify(written);
  if (unanswered.get().sent !== sent) unanswered.set({ goalId: newGoalId(), sent });
  return unanswered.get().goalId;
}

async function inputOf(form: GoalForm): Promise<InputOf<'startGoal'>> {
  const input = readForm(form, homeOn(form.connectionId));
  return form.attachments.length > 0 ? { ...input, attachments: await contentOf(form.attachments) } : input;
}

/** `objectiveIfNone` stands in for an empty objective. */
export async function startDraft(objectiveIfNone = ''): Promise<Goal> {
  const sent = draft.get();
  const objective = sent.objective.trim() === '' ? objectiveIfNone : sent.objective;
  const input = { ...(await inputOf({ ...sent, objective, scheduled: false })), id: goalIdFor(sent) };
  const goal = await send('startGoal', input).catch(reportIfAway('The goal was not started', false));
  unanswered.set({ goalId: '', sent: '' });
  rememberProject(sent, goal.id);
  finish(sent, `Started “${goal.title}”`, { name: 'goal', goalId: goal.id });
  return goal;
}

export async function scheduleDraft(): Promise<void> {
  const sent = draft.get();
  const input = { goal: await inputOf({ ...sent, scheduled: true }), ...readTiming(sent.timing) };
  const { title } = await send('addSchedule', input).catch(reportIfAway('The schedule was not saved', true));
  rememberProject(sent);
  finish(sent, `Scheduled “${title}”`, { name: 'schedules' });
}

/** The runtime can be slow. Whoever has typed on or gone elsewhere by now keeps their text and their screen. */
function finish(sent: GoalDraft, text: string, result: View): void {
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
