import type { Goal } from '../../shared/goal';
import { describeMetric, METRIC_COLUMNS, metricRows } from '../../shared/metric-words';
import { lines, table, type Style } from './style';

/** Empty for a goal without a metric. */
export function metricLines({ metric }: Goal, style: Style): string {
  if (!metric) return '';
  const rows = metricRows(metric);
  return lines(
    describeMetric(metric),
    ...(rows.length > 0 ? table([METRIC_COLUMNS.map((name) => style.dim(name)), ...rows]) : []),
  );
}
