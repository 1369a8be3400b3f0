import type { Recurrence, Schedule } from '../../shared/schedule';

/** Keeps what was typed for every kind, so that switching between them loses nothing. */
export interface TimingForm {
  kind: Recurrence['kind'];
  at: string;
  time: string;
  days: number[];
  pattern: string;
  /** Empty for the system's. */
  timeZone: string;
}

export const BLANK_TIMING: TimingForm = {
  kind: 'daily',
  at: '',
  time: '02:00',
  days: [1],
  pattern: '0 2 * * 1-5',
  timeZone: '',
};

export const DAY_NAMES = ['Sun', 'Mon', 'Tue', 'Wed', 'Thu', 'Fri', 'Sat'];
export const WEEK = [1, 2, 3, 4, 5, 6, 0];

export function timingOf({ when, timeZone }: Schedule): TimingForm {
  return { ...BLANK_TIMING, ...when, timeZone };
}

/** What is still to be filled in, if anything. */
export function missingFrom({ kind, at, time, days }: TimingForm): string | null {
  if (kind === 'once') return at ? null : 'Choose a date and a time.';
  if (kind === 'weekly' && days.length === 0) return 'Choose at least one day.';
  return kind === 'cron' || time ? null : 'Choose a time of day.';
}

export function readTiming(form: TimingForm): { when: Recurrence; timeZone?: string } {
  const missing = missingFrom(form);
  if (missing) throw new Error(missing);
  const { at, time, days, pattern } = form;
  const kinds: Record<Recurrence['kind'], Recurrence> = {
    once: { kind: 'once', at },
    daily: { kind: 'daily', time },
    weekly: { kind: 'weekly', days, time },
    cron: { kind: 'cron', pattern },
  };
  return { when: kinds[form.kind], timeZone: form.timeZone || undefined };
}

export function describeRecurrence(when: Recurrence): string {
  switch (when.kind) {
    case 'once':
      return `Once, on ${when.at.replace('T', ' at ')}`;
    case 'daily':
      return `Every day at ${when.time}`;
    case 'weekly':
      return `${WEEK.filter((day) => when.days.includes(day))
        .map((day) => DAY_NAMES[day])
        .join(', ')} at ${when.time}`;
    case 'cron':
      return `Cron: ${when.pattern}`;
  }
}
