import type { InputOf } from '../../shared/commands';
import type { Metric } from '../../shared/metric';
import { formatTarget, parseTarget } from '../../shared/metric-target';
import { DURATION, readField } from './quantity';

/** A metric as it is typed. With no command there is none. */
export interface MetricText {
  command: string;
  /** Empty until it is chosen: a guess would make the agent work the wrong way all night. */
  better: Metric['better'] | '';
  target: string;
  /** Empty for the default. */
  timeout: string;
}

export const BLANK_METRIC: MetricText = { command: '', better: '', target: '', timeout: '' };

export function metricTextOf(metric: Metric | null | undefined): MetricText {
  if (!metric) return BLANK_METRIC;
  const { command, better, target, timeoutMs } = metric;
  return { command, better, target: target ? formatTarget(target) : '', timeout: DURATION.write(timeoutMs) };
}

export function readMetricCommand({ command, timeout }: MetricText): { command: string; timeoutMs?: number } {
  return { command, ...(timeout.trim() !== '' && { timeoutMs: readField('Time-out', timeout, DURATION) }) };
}

/** Throws where a field cannot be read. */
export function readMetric(text: MetricText): InputOf<'startGoal'>['metric'] {
  const hasTarget = text.target.trim() !== '';
  if (text.command.trim() === '') {
    if (hasTarget) throw new Error('The target has no metric. Give a command that prints the number.');
    return null;
  }
  if (text.better === '') throw new Error('Choose whether a lower or a higher number is better.');
  const target = hasTarget ? readField('Target', text.target, { parse: parseTarget }) : null;
  return { ...readMetricCommand(text), better: text.better, target };
}
