import type { InputOf } from '../../shared/commands';
import type { Draft } from '../../shared/commands/sources';
import { BLANK_TIMING, type TimingForm } from '../schedules/timing';
import { LOCAL_CONNECTION_ID, type Folder } from '../state/connections';
import { BLANK_TERMS, readTerms, type TermsForm } from '../terms/terms';

/**
 * What is remembered for each project. A new term needs a field here, its default in `BLANK_CHOICES` and a line in
 * `readForm`; storing it, carrying it between projects and opening older drafts follow from those.
 */
export interface Choices extends TermsForm {
  agent: string;
  model: string;
  variant: string;
  shareFolder: boolean;
  worktree: boolean;
  setup: string;
}

/** What "Help me write it" came back with, until the person takes or leaves it. */
export interface Proposal extends Draft {
  ticked: string[];
}

/** What belongs to this one goal, beside its choices. */
export interface GoalDraft extends Folder {
  /** Tells a draft from the one before, for a reply that comes late. */
  id: string;
  objective: string;
  source: 'text' | 'plan' | 'fork' | 'command';
  /** The session to work in; empty for a new one. */
  sessionId: string;
  /** The session to fork, or to take a plan from. */
  sourceSession: string;
  /** The answer to fork at; empty for the last. */
  messageId: string;
  command: string;
  after: string;
  timing: TimingForm;
  choices: Choices;
  proposal: Proposal | null;
}

/** Whether it is a schedule depends on the way into the form, and is never kept. */
export type GoalForm = GoalDraft & { scheduled: boolean };

export interface FormProps {
  form: GoalForm;
  onChange: (patch: Partial<GoalDraft>) => void;
  onChoose: (patch: Partial<Choices>) => void;
}

export const BLANK_CHOICES: Choices = {
  ...BLANK_TERMS,
  agent: '',
  model: '',
  variant: '',
  shareFolder: false,
  worktree: false,
  setup: '',
};

export const BLANK_DRAFT: GoalDraft = {
  id: '',
  connectionId: LOCAL_CONNECTION_ID,
  directory: '',
  objective: '',
  source: 'text',
  sessionId: '',
  sourceSession: '',
  messageId: '',
  command: '',
  after: '',
  timing: BLANK_TIMING,
  choices: BLANK_CHOICES,
  proposal: null,
};

export function folderOf({ connectionId, directory }: Folder): Folder | null {
  return directory === '' ? null : { connectionId, directory };
}

/** A path as it is typed or pasted: with spaces or quotes around it, a slash at its end, or `~` for a home that is known. */
export function readPath(typed: string, home: string): string {
  const path = typed
    .trim()
    .replace(/^(["'])(.*)\1$/, '$2')
    .replace(/(?<=[^:\\/])[\\/]+$/, '');
  return home === '' ? path : path.replace(/^~(?=$|[\\/])/, () => home);
}

/** A schedule, a fork and a worktree each bring a session of their own. */
export function canChooseSession(form: GoalForm): boolean {
  return !form.scheduled && form.source !== 'fork' && !form.choices.worktree;
}

/** A fork stays in its session's folder. */
export function usesWorktree(form: GoalForm): boolean {
  return form.choices.worktree && form.source !== 'fork';
}

function readSource(form: GoalForm): Pick<InputOf<'startGoal'>, 'fork' | 'command'> {
  if (form.source === 'command') {
    if (form.command === '') throw new Error('Choose the slash command to run.');
    return { command: form.command };
  }
  if (form.source !== 'fork') return {};
  if (form.scheduled) throw new Error('A fork cannot be scheduled. Start it now, or write an objective.');
  if (form.sourceSession === '') throw new Error('Choose the session to fork.');
  if (form.objective.trim() === '')
    throw new Error('Write what the fork should achieve, or use the answer as its objective.');
  return { fork: { sessionId: form.sourceSession, messageId: form.messageId || undefined } };
}

/** The command that the form stands for. Throws where a field cannot be read. */
export function readForm(form: GoalForm): InputOf<'startGoal'> {
  const { connectionId, directory, objective, choices } = form;
  if (directory === '') throw new Error('Choose the folder to work in.');
  if (form.proposal)
    throw new Error('A proposal is waiting. Choose “Use this proposal” or “Keep my text” first.');
  return {
    connectionId,
    directory,
    objective,
    ...readSource(form),
    ...readTerms(choices),
    ...(canChooseSession(form) && form.sessionId && { sessionId: form.sessionId }),
    ...(!form.scheduled && form.after && { after: form.after }),
    ...(usesWorktree(form) && { worktree: { setup: choices.setup.trim() || undefined } }),
    agent: choices.agent || undefined,
    model: choices.model || undefined,
    variant: choices.variant || undefined,
    shareFolder: choices.shareFolder,
  };
}
