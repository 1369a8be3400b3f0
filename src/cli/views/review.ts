import { formatDuration, oneLine } from '../../shared/format';
import type { CheckResult, Finding, Review } from '../../shared/proof';
import { indent, lines, type Style } from './style';

const OUTPUT_LINES = 8;

/** The checks, findings and criteria that decided a round. */
export function evidenceLines(review: Review, style: Style): string {
  const criteria = (review.verification ?? review.audit)?.criteria ?? [];
  return lines(
    ...review.checks.map((check) => checkLines(check, style)),
    ...review.guard.findings.map((finding) => findingLine(finding, style)),
    ...criteria.map(
      ({ met, text }) =>
        `${style.marked(met ? 'done' : 'failed', met ? 'Met' : 'Not met')}  ${oneLine(text)}`,
    ),
  );
}

function checkLines({ command, outcome, exitCode, output, durationMs }: CheckResult, style: Style): string {
  const words = {
    passed: 'Passed',
    failed: `Failed (exit ${exitCode})`,
    'timed-out': 'Timed out',
    'cannot-start': 'Cannot start',
  };
  const mark = style.marked(outcome === 'passed' ? 'done' : 'failed', words[outcome]);
  const tail = output
    .trimEnd()
    .split('\n')
    .slice(-OUTPUT_LINES)
    .filter((line) => line.trim() !== '');
  return lines(
    `${mark}  ${style.fit(command, 40)}  ${style.dim(formatDuration(durationMs))}`,
    outcome !== 'passed' && indent(lines(...tail.map((line) => style.dim(`│ ${style.fit(line, 16)}`)))),
  );
}

function findingLine({ path, detail, vetoes, accepted }: Finding, style: Style): string {
  const mark = accepted
    ? style.marked('quiet', 'Accepted')
    : style.marked(vetoes ? 'failed' : 'attention', 'Guard');
  return `${mark}  ${oneLine(detail.includes(path) ? detail : `${path}: ${detail}`)}`;
}
