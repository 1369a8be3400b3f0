import { useState, type ReactNode } from 'react';
import type { Reading } from '../../shared/metric';
import { formatValue } from '../../shared/metric-words';
import { send } from '../state/bridge';
import type { Folder } from '../state/connections';
import { useTask } from '../state/use-task';
import { Button } from '../ui/button';
import { SelectField, TextField } from '../ui/fields';
import { Notice, Refused } from '../ui/notice';
import { Output } from '../ui/output';
import { readMetricCommand, type MetricText } from './metric-text';
import type { TermsProps } from './terms';

export function MetricField({ terms, onChange, folder }: TermsProps & { folder: Folder | null }): ReactNode {
  const { metric } = terms;
  const task = useTask();
  const [trial, setTrial] = useState<{ subject: string; reading: Reading }>();
  const subject = JSON.stringify([folder, metric.command, metric.timeout]);
  const hasCommand = metric.command.trim() !== '';
  const set = (patch: Partial<MetricText>): void => onChange({ metric: { ...metric, ...patch } });
  const tryIt = (place: Folder): void =>
    task.run(async () =>
      setTrial({
        subject,
        reading: await send('tryMetric', { ...place, metric: readMetricCommand(metric) }),
      }),
    );
  return (
    <div className="stack" role="group" aria-label="Metric">
      <div className="row">
        <input
          className="code grow"
          aria-label="Metric command"
          placeholder="A command that prints a number, such as npm run bench"
          spellCheck={false}
          value={metric.command}
          onChange={(event) => set({ command: event.target.value })}
        />
        {hasCommand && (
          <Button disabled={!folder} busy={task.busy} onClick={() => folder && tryIt(folder)}>
            {task.busy ? 'Running…' : 'Try'}
          </Button>
        )}
      </div>
      <Refused failure={task.failure} />
      <div className="stack" role="status">
        {trial?.subject === subject && !task.busy && <Trial reading={trial.reading} />}
      </div>
      {(hasCommand || metric.target !== '') && (
        <div className="columns">
          <SelectField
            label="Better is"
            value={metric.better}
            onChange={(better) => set({ better: better as MetricText['better'] })}
          >
            <option value="" disabled>
              Choose…
            </option>
            <option value="lower">Lower</option>
            <option value="higher">Higher</option>
          </SelectField>
          <TextField
            label="Target"
            placeholder="None, 120 or 20%"
            value={metric.target}
            onChange={(target) => set({ target })}
          />
          <TextField
            label="Time-out of a run"
            placeholder="10m"
            value={metric.timeout}
            onChange={(timeout) => set({ timeout })}
          />
        </div>
      )}
      {hasCommand && (
        <p className="hint">
          A round is kept only if it improves the number and the checks pass. Any other is undone.
        </p>
      )}
    </div>
  );
}

function Trial({ reading: { value, problem, output } }: { reading: Reading }): ReactNode {
  return (
    <>
      {value === null ? (
        <Notice tone="attention">The metric {problem}. Fix the command.</Notice>
      ) : (
        <Notice tone="quiet">
          Read <strong>{formatValue(value)}</strong>, the last number in the output.
        </Notice>
      )}
      <Output text={output} />
    </>
  );
}
