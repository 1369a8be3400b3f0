import type { ReactNode } from 'react';
import { formatRunTime } from '../../shared/run-time';
import { useQuery } from '../state/use-query';
import { SelectField, TextField } from '../ui/fields';
import { Refused } from '../ui/notice';
import { DAY_NAMES, missingFrom, readTiming, WEEK, type TimingForm } from './timing';

const KINDS: Record<TimingForm['kind'], string> = {
  once: 'Once',
  daily: 'Daily',
  weekly: 'Weekly',
  cron: 'Cron',
};
const ZONES = Intl.supportedValuesOf('timeZone');
const SYSTEM_ZONE = new Intl.DateTimeFormat().resolvedOptions().timeZone;

export function TimingFields({
  timing,
  onChange,
}: {
  timing: TimingForm;
  onChange: (timing: TimingForm) => void;
}): ReactNode {
  const set = (patch: Partial<TimingForm>): void => onChange({ ...timing, ...patch });
  const { kind, days } = timing;
  const missing = missingFrom(timing);
  const preview = useQuery('previewSchedule', missing ? null : readTiming(timing));
  const toggle = (day: number): void =>
    set({ days: days.includes(day) ? days.filter((other) => other !== day) : [...days, day] });
  return (
    <div className="card padded stack" role="group" aria-label="When">
      <div className="columns">
        <SelectField
          label="Repeat"
          value={kind}
          onChange={(value) => set({ kind: value as TimingForm['kind'] })}
        >
          {Object.entries(KINDS).map(([value, label]) => (
            <option key={value} value={value}>
              {label}
            </option>
          ))}
        </SelectField>
        {kind === 'once' && (
          <TextField
            label="Date and time"
            type="datetime-local"
            value={timing.at}
            onChange={(at) => set({ at })}
          />
        )}
        {kind === 'cron' && (
          <TextField
            label="Cron pattern"
            className="code"
            value={timing.pattern}
            onChange={(pattern) => set({ pattern })}
          />
        )}
        {(kind === 'daily' || kind === 'weekly') && (
          <TextField label="Time" type="time" value={timing.time} onChange={(time) => set({ time })} />
        )}
        <SelectField label="Time zone" value={timing.timeZone} onChange={(timeZone) => set({ timeZone })}>
          <option value="">System ({SYSTEM_ZONE})</option>
          {[...new Set([...ZONES, timing.timeZone])].filter(Boolean).map((zone) => (
            <option key={zone}>{zone}</option>
          ))}
        </SelectField>
      </div>
      {kind === 'weekly' && (
        <div className="row wrap" role="group" aria-label="Days">
          {WEEK.map((day) => (
            <button
              key={day}
              type="button"
              className="chip"
              aria-pressed={days.includes(day)}
              onClick={() => toggle(day)}
            >
              {DAY_NAMES[day]}
            </button>
          ))}
        </div>
      )}
      {missing && <p className="hint">{missing}</p>}
      <Refused failure={preview.failure} />
      {preview.data && <NextRuns runs={preview.data} timeZone={timing.timeZone || undefined} />}
    </div>
  );
}

export function NextRuns({ runs, timeZone }: { runs: number[]; timeZone: string | undefined }): ReactNode {
  if (runs.length === 0) return <p className="hint">No run lies ahead.</p>;
  return (
    <div className="row wrap small">
      <span className="muted">Next</span>
      <ul className="row wrap" aria-label="Next runs">
        {runs.slice(0, 3).map((run) => (
          <li key={run} className="tag">
            {formatRunTime(run, timeZone)}
          </li>
        ))}
      </ul>
    </div>
  );
}
