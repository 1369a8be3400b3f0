import { clipMiddle, headOf, omissionMarker, oneLine, tailOf } from '../../../shared/format';
import type { Shell, ShellOptions, ShellResult } from '../../system/shell';
import { OpenCodeError } from '../api';
import { safeMessage } from '../provider-error';
import { parseReport, remoteScript, type Report } from './remote-script';

/** Runs a POSIX script on the server's machine and returns all it printed. `signal` ends the script. */
export type RunScript = (script: string, signal: AbortSignal) => Promise<string>;

/** How much longer than the command's own time-out the server may take to report. */
const REPORT_GRACE_MS = 60_000;

export function createRemoteShell(runScript: RunScript): Shell {
  async function execute(
    words: string[],
    mergeStderr: boolean,
    options: ShellOptions,
  ): Promise<ShellResult & { stderr: string }> {
    const { signal, timeoutMs, maxOutputChars } = options;
    signal?.throwIfAborted();
    const stop = new AbortController();
    const cancel = (): void => stop.abort();
    const timer = setTimeout(cancel, Math.min(timeoutMs + REPORT_GRACE_MS, 2 ** 31 - 1));
    signal?.addEventListener('abort', cancel);
    try {
      const printed = await runScript(remoteScript(words, mergeStderr, options), stop.signal);
      const report = parseReport(printed);
      if (!report) throw didNotRun(printed);
      const { exitCode, stderr } = report;
      return {
        exitCode,
        timedOut: exitCode === null,
        stderr: stderr.toString(),
        ...capped(report, maxOutputChars),
      };
    } catch (error) {
      signal?.throwIfAborted();
      if (!stop.signal.aborted) throw error;
      throw new OpenCodeError(
        'unreachable',
        'OpenCode did not report how a command ended. Check the server.',
      );
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener('abort', cancel);
    }
  }

  return {
    async run(commandLine, options) {
      const { stderr: _, ...result } = await execute(['sh', '-c', commandLine], true, options);
      return result;
    },
    exec: (program, args, options) => execute([program, ...args], false, options),
  };
}

function capped(
  { head, tail, sizeBytes }: Report,
  maxChars: number,
): Pick<ShellResult, 'output' | 'truncated'> {
  if (sizeBytes <= head.length + tail.length) {
    const whole = Buffer.concat([head, tail.subarray(head.length + tail.length - sizeBytes)]).toString();
    return { output: clipMiddle(whole, maxChars), truncated: whole.length > maxChars };
  }
  // The middle was never sent, so its bytes stand in for its characters.
  const room = Math.max(0, maxChars - omissionMarker(sizeBytes).length);
  const start = headOf(head.toString(), Math.floor(room / 4));
  const end = tailOf(tail.toString(), room - start.length);
  return {
    output: start + omissionMarker(sizeBytes - Buffer.byteLength(start + end)) + end,
    truncated: true,
  };
}

function didNotRun(printed: string): OpenCodeError {
  const said = safeMessage(oneLine(tailOf(printed, 300))) || 'no output';
  return new OpenCodeError(
    'refused',
    `OpenCode could not run a command on its machine (${said}). A remote server needs a POSIX shell and a writable temporary folder.`,
  );
}
