import { CircleCheck, CircleX } from 'lucide-react';
import type { ReactNode } from 'react';
import { formatDuration } from '../../shared/format';
import type { CheckResult } from '../../shared/proof';
import { Disclosure } from '../ui/disclosure';
import { Output } from '../ui/output';

function describe({ outcome, exitCode }: CheckResult): string {
  return {
    passed: 'Passed',
    failed: `Failed, exit code ${exitCode}`,
    'timed-out': 'Timed out',
    'cannot-start': 'Could not start',
  }[outcome];
}

export function CheckResults({
  results,
  openFailed,
}: {
  results: CheckResult[];
  openFailed: boolean;
}): ReactNode {
  return (
    <ul className="card divided" aria-label="Check results">
      {results.map((result, index) => {
        const passed = result.outcome === 'passed';
        const Icon = passed ? CircleCheck : CircleX;
        const summary = (
          <>
            <Icon className="toned" data-tone={passed ? 'done' : 'failed'} aria-hidden />
            <code className="grow truncate" title={result.command}>
              {result.command}
            </code>
            <span className="small muted fixed">{`${describe(result)} · ${formatDuration(result.durationMs)}`}</span>
          </>
        );
        return (
          <li key={index}>
            <Disclosure summary={summary} open={openFailed && !passed}>
              <Output text={result.output} />
            </Disclosure>
          </li>
        );
      })}
    </ul>
  );
}
