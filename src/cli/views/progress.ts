import { FELL_BACK } from '../../shared/default-budget';
import { describeLanded } from '../../shared/landing-words';
import { formatClockTime } from '../../shared/format';
import type { Goal } from '../../shared/goal';
import { formatValue } from '../../shared/metric-words';
import type { ToolCall } from '../../shared/session';
import type { PromptCause, TimelineEntry } from '../../shared/timeline';
import { describeUndo } from '../../shared/undo';
import { checklistProgress } from './checklist';
import { statusLine } from './goal';
import { nextSteps, requestLines } from './next-steps';
import { baselineLines, evidenceLines } from './review';
import { indent, lines, type Style } from './style';

/** The width of the clock time and its gap. */
const MARGIN = 7;

const CAUSES: Record<PromptCause, string> = {
  first: '',
  continue: '',
  resume: ' resumed',
  waited: ' after the wait',
  compacted: ' after a compaction',
  recover: ' again, after an interruption',
};

export function entryLines(entry: TimelineEntry, style: Style): string {
  if (entry.type === 'prompted') {
    const time = style.dim(formatClockTime(entry.at, Date.now()));
    return `\n${time}  ${style.bold(`Round ${entry.round}`)}${style.dim(CAUSES[entry.cause])}`;
  }
  return indent(happening(entry, style), MARGIN);
}

function happening(entry: Exclude<TimelineEntry, { type: 'prompted' }>, style: Style): string {
  const said = (who: string, text: string): string =>
    text.trim() && `${style.dim(who)} ${style.fit(text, MARGIN + 10)}`;
  switch (entry.type) {
    case 'reviewed':
      return lines(
        said('Agent:', entry.reply),
        evidenceLines(entry.review, style),
        `${style.dim('Verdict:')} ${entry.review.verdict}. ${entry.review.note}`,
      );
    case 'messaged':
      return said('You:', entry.text);
    case 'interrupted':
      return style.marked('attention', entry.why);
    case 'compacted':
      return style.dim('OpenCode compacted the session.');
    case 'restarted':
      return style.dim('Goalkeeper restarted.');
    case 'edited':
      return style.dim(`Edited: ${entry.fields.join(', ')}.${entry.defaultBudget ? ` ${FELL_BACK}` : ''}`);
    case 'accepted':
      return style.dim(style.fit(`Accepted: ${[...(entry.tests ?? []), ...entry.paths].join(', ')}`, MARGIN));
    case 'answered':
      return said(`You (${entry.answer}):`, [entry.request, entry.text].filter(Boolean).join(' — '));
    case 'handled':
      return style.marked('attention', entry.text);
    case 'attempted':
      return style.dim(`Going on with ${entry.model}. ${entry.why}`);
    case 'undone':
      return style.dim(`You ${describeUndo(entry.undo)}.`);
    case 'landed':
      return describeLanded(entry);
    case 'reopened':
      return said('Reopened:', entry.feedback);
    // These show as the goal's state.
    case 'created':
    case 'waited':
    case 'resumed':
    case 'settled':
      return '';
  }
}

/** Only the states that would otherwise look like a hang. */
export function activityLines(goal: Goal, style: Style): string {
  const { activity } = goal;
  if (activity?.why && (activity.kind === 'checking' || activity.preparing === 'metric'))
    return indent(style.dim(activity.why), MARGIN);
  if (activity?.kind === 'checking' && goal.checks.length > 0)
    return indent(style.dim('Running the checks…'), MARGIN);
  if (activity?.preparing === 'baseline')
    return indent(style.dim('Running the checks, before any work…'), MARGIN);
  if (activity?.preparing === 'checkpoint' || (activity?.preparing && !goal.worktree?.setup)) return '';
  if (!activity || (!activity.why && !['waiting', 'offline', 'needs-you'].includes(activity.kind))) return '';
  const steps = activity.kind === 'needs-you' && lines(requestLines(goal, style), nextSteps(goal, style));
  return indent(lines(statusLine(goal, style), steps && indent(steps)), MARGIN);
}

export function toolLine({ tool, summary }: ToolCall, style: Style): string {
  return indent(style.dim(style.fit(`${tool} ${summary}`, MARGIN)), MARGIN);
}

export function baselineProgress(goal: Goal, style: Style): string {
  return indent(baselineLines(goal, style), MARGIN);
}

export function metricBaselineLine({ gain, metric }: Goal, style: Style): string {
  if (!gain) return '';
  const target = gain.targetValue === null ? '' : `, target ${formatValue(gain.targetValue)}`;
  const line = metric?.baselineLine ? style.dim(`  from "${metric.baselineLine}"`) : '';
  return indent(`${style.dim('Baseline:')} ${formatValue(gain.baseline)}${target}${line}`, MARGIN);
}

export function checklistLines(goal: Goal, style: Style): string {
  return indent(checklistProgress(goal, style), MARGIN);
}
