import type { Folder } from '../state/connections';
import { recall, remember } from '../state/memory';
import { show } from '../state/navigation';
import { createStore } from '../state/store';
import { withChecks } from '../terms/terms';
import { BLANK_CHOICES, BLANK_FORM, type Choices, type GoalForm } from './form';

const DRAFT = 'draft';
const RECENT = 'recent-projects';
const MAX_RECENT = 8;

const projectKey = ({ connectionId, directory }: Folder): string => `project:${connectionId}:${directory}`;

/** The new goal as it is being written. It outlives the screen, and the window. */
export const draft = createStore<GoalForm>(recall(DRAFT, BLANK_FORM));
draft.subscribe(() => remember(DRAFT, draft.get()));

export function choose(patch: Partial<Choices>): void {
  draft.set({ choices: { ...draft.get().choices, ...patch }, chosen: true });
}

export function moveTo(folder: Folder): void {
  const form = draft.get();
  if (projectKey(form) === projectKey(folder)) return;
  const choices = form.chosen ? form.choices : recall(projectKey(folder), BLANK_CHOICES);
  draft.set({ ...folder, choices, sessionId: '', sourceSession: '', messageId: '', command: '' });
}

/** Empties the draft, but stays in its project. */
export function discardDraft(): void {
  const { connectionId, directory } = draft.get();
  const folder = { connectionId, directory };
  draft.set({ ...BLANK_FORM, ...folder, choices: recall(projectKey(folder), BLANK_CHOICES) });
}

export function rememberProject({ connectionId, directory, choices }: GoalForm): void {
  const folder = { connectionId, directory };
  const checks = withChecks(choices.checks, [choices.nextCheck]);
  remember(projectKey(folder), { ...choices, checks, nextCheck: '' });
  remember(RECENT, { folders: recentProjects([folder], []) });
}

/** The folders that goals were started in from this window, then those of other goals. */
export function recentProjects(first: Folder[], others: Folder[]): Folder[] {
  const all = [...first, ...recall(RECENT, { folders: [] as Folder[] }).folders, ...others];
  const unique = new Map(
    all.map(({ connectionId, directory }) => [
      projectKey({ connectionId, directory }),
      { connectionId, directory },
    ]),
  );
  return [...unique.values()].slice(0, MAX_RECENT);
}

export function newSchedule(): void {
  draft.set({ scheduled: true });
  show({ name: 'new-goal' });
}
