import { stripVTControlCharacters } from 'node:util';
import { LIMITS } from '../../../shared/limits';
import type { Check, CheckResult } from '../../../shared/proof';
import type { Shell, ShellResult } from '../../system/shell';
import type { Redact } from '../redact';

export async function runCheck(
  { command, timeoutMs }: Check,
  place: { shell: Shell; directory: string },
  redact: Redact,
  signal?: AbortSignal,
): Promise<CheckResult> {
  const startedAt = performance.now();
  const result = await place.shell.run(command, {
    cwd: place.directory,
    timeoutMs,
    maxOutputChars: LIMITS.checkOutputChars,
    signal,
  });
  return {
    command,
    outcome: outcomeOf(result),
    exitCode: result.exitCode,
    output: redact(
      stripVTControlCharacters(result.output)
        .replace(/\r+\n?/g, '\n')
        .replaceAll('\0', ''),
    ),
    durationMs: Math.round(performance.now() - startedAt),
  };
}

function outcomeOf({ exitCode, timedOut }: ShellResult): CheckResult['outcome'] {
  if (timedOut) return 'timed-out';
  // A shell's codes for "not executable" and "not found".
  if (exitCode === 126 || exitCode === 127) return 'cannot-start';
  return exitCode === 0 ? 'passed' : 'failed';
}

export function describeOutcome({ outcome, exitCode }: CheckResult): string {
  if (outcome === 'failed') return exitCode === null ? 'was killed' : `failed with exit code ${exitCode}`;
  return { passed: 'passed', 'timed-out': 'timed out', 'cannot-start': 'could not start' }[outcome];
}
