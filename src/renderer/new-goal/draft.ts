import type { Folder } from '../state/connections';
import { draftStore } from '../state/drafts';
import { isSame } from '../state/merge';
import { show } from '../state/navigation';
import { replaceWithUndo } from '../state/undo';
import { rebaseTerms } from '../terms/rebase-terms';
import { BLANK_DRAFT, type Choices, type GoalDraft } from './form';
import { choicesOf } from './projects';

/** The new goal as it is being written. */
export const draft = draftStore('draft', BLANK_DRAFT);

export function choose(patch: Partial<Choices>): void {
  draft.set({ choices: { ...draft.get().choices, ...patch } });
}

/** The draft takes that project's own choices. Only what the person changed comes along. */
export function moveTo(folder: Folder): void {
  const from = draft.get();
  if (from.connectionId === folder.connectionId && from.directory === folder.directory) return;
  const choices = rebaseTerms(from.choices, choicesOf(from), choicesOf(folder));
  draft.set({ ...folder, choices, sessionId: '', sourceSession: '', messageId: '', command: '' });
}

/** A draft with nothing written, in the same project. */
export function blankDraft({ connectionId, directory }: Folder): GoalDraft {
  const folder = { connectionId, directory };
  return { ...BLANK_DRAFT, ...folder, choices: choicesOf(folder), id: crypto.randomUUID() };
}

export function isBlank(written: GoalDraft): boolean {
  return isSame(written, { ...blankDraft(written), id: written.id });
}

export function discardDraft(): void {
  replaceWithUndo(draft, blankDraft(draft.get()), 'Draft discarded');
}

/** Puts a plan, an answer or a proposal in place of what was typed. */
export function replaceObjective(objective: string, more: Partial<GoalDraft> = {}): void {
  if (draft.get().objective.trim() === '') draft.set({ objective, ...more });
  else replaceWithUndo(draft, { objective, ...more }, 'Your objective was replaced');
}

/** Opens the form filled in, such as from an earlier goal. A draft in progress can be had back with Undo. */
export function openFilledIn(filled: Folder & Partial<GoalDraft>): void {
  const next = { ...blankDraft(filled), ...filled };
  show({ name: 'new-goal' });
  if (isBlank(draft.get())) draft.set(next);
  else replaceWithUndo(draft, next, 'Your draft was replaced');
}

export function newSchedule(): void {
  show({ name: 'new-goal', scheduled: true });
}
