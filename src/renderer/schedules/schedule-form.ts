import type { InputOf } from '../../shared/commands';
import type { Schedule } from '../../shared/schedule';
import { DURATION, LIMIT_FIELDS, writeLimit } from '../terms/quantity';
import { BLANK_TERMS, LIMIT_NAMES, readTerms, type TermsForm } from '../terms/terms';

type ScheduledGoal = Schedule['goal'];

/** A schedule's goal, as it is typed. */
export interface ScheduleForm extends TermsForm {
  objective: string;
  agent: string;
  model: string;
  worktree: boolean;
  setup: string;
}

export function formOf(goal: ScheduledGoal): ScheduleForm {
  const limits = { ...BLANK_TERMS.limits };
  for (const name of LIMIT_NAMES) {
    const limit = goal.limits?.[name];
    if (limit !== undefined) limits[name] = writeLimit(limit, LIMIT_FIELDS[name].quantity) || 'none';
  }
  return {
    ...BLANK_TERMS,
    objective: goal.objective,
    checks: (goal.checks ?? []).map(({ command, timeoutMs }) => ({
      command,
      timeout: DURATION.write(timeoutMs),
    })),
    protect: goal.protect?.join('\n') ?? '',
    limits,
    auditor: goal.auditor ?? '',
    autoContinue: goal.autoContinue ?? null,
    agent: goal.agent ?? '',
    model: goal.model ?? '',
    worktree: Boolean(goal.worktree),
    setup: goal.worktree?.setup ?? '',
  };
}

/** What was not changed stays exactly as it was stored. An emptied limit goes back to the settings. */
export function goalOf(
  form: ScheduleForm,
  stored: ScheduledGoal,
): NonNullable<InputOf<'editSchedule'>['goal']> {
  const before = formOf(stored);
  const emptied = LIMIT_NAMES.filter((name) => form.limits[name].trim() === '');
  const unread = Object.fromEntries(emptied.map((name) => [name, '']));
  const changed = readTerms(form, { ...before, limits: { ...before.limits, ...unread } });
  const limits = { ...stored.limits, ...changed.limits };
  for (const name of emptied) delete limits[name];
  return {
    ...stored,
    ...changed,
    limits,
    objective: form.objective,
    ...(form.model !== before.model && { model: form.model || undefined, variant: undefined }),
    worktree: form.worktree ? { setup: form.setup.trim() || undefined } : undefined,
  };
}
