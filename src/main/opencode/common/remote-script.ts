import type { PipeOptions, ShellOptions } from '../../system/shell';
import { quotePosix } from '../../system/quote';

export interface ScriptOptions extends Omit<ShellOptions, 'env'>, Pick<PipeOptions, 'env'> {
  /** Prints what the command is to read. */
  inputScript?: string;
}

/**
 * OpenCode's terminals and shells alter line ends, decode bytes as text, merge stderr and add a shell's own noise.
 * So a command runs inside this POSIX script, which times it, keeps both ends of its output and reports in base64.
 */
export function remoteScript(words: string[], mergeStderr: boolean, options: ScriptOptions): string {
  const { cwd, env = {}, timeoutMs, maxOutputChars, inputScript = ':' } = options;
  // No UTF-16 unit takes more than three bytes.
  const keptBytes = Math.min(3 * maxOutputChars + 3, 2 ** 31 - 1);
  const variables = [
    ...Object.keys(env).flatMap((name) => (env[name] === undefined ? ['-u', name] : [])),
    ...Object.entries(env).flatMap(([name, value]) => (value === undefined ? [] : `${name}=${value}`)),
  ];
  const command = ['env', ...variables, 'sh', '-c', ENTER, 'sh', cwd, ...words].map(quotePosix).join(' ');
  // MSYS cuts an argument at 8,186 characters. In braces, a script that is cut runs no part of itself.
  return `{
unset OPENCODE_SERVER_PASSWORD OPENCODE_PASSWORD OPENCODE_TERMINAL
export TERM=dumb
unset d job timer relay
end_job() { [ -z "$job" ] || { kill -s KILL -- "-$job" || kill -s KILL "$job"; } 2>/dev/null; job=; }
# By KILL, since a shell that has only just forked loses a signal that its parent traps.
end_timer() { [ -z "$timer" ] || { kill -s KILL $timer; wait $timer; } 2>/dev/null; timer=; }
trap 'end_job; end_timer; kill $relay 2>/dev/null; rm -rf "$d"' EXIT
trap exit HUP INT TERM PIPE
d=$(mktemp -d) && mkfifo "$d/out" "$d/to-head" "$d/to-tail" "$d/to-count" "$d/clock" || exit
after() {
  exec 3<>"$d/clock"
  sleep "$1" >/dev/null 2>&1 & timer=$!
  { exec <"$d/clock" >/dev/null 2>&1 3>&-; read -r _; eval "$2"; } & timer="$! $timer"
  exec 3>&-
}
: >"$d/err"
{ ${inputScript}; } >"$d/in" || exit

# Opening a FIFO waits for its other end, for ever if this script ends first. So each child inherits both ends.
exec 3<>"$d/to-head" 4<>"$d/to-tail" 5<>"$d/to-count" 6<>"$d/out"
{ exec <"$d/to-head" ${CLOSE_FIFOS}; head -c ${keptBytes} >"$d/head"; cat >/dev/null; } & readers=$!
{ exec <"$d/to-tail" ${CLOSE_FIFOS}; exec tail -c ${keptBytes} >"$d/tail"; } & readers="$readers $!"
{ exec <"$d/to-count" ${CLOSE_FIFOS}; exec wc -c >"$d/size"; } & readers="$readers $!"
{ exec <"$d/out" >"$d/to-count" 5>&- 6>&-; exec tee "$d/to-head" "$d/to-tail"; } & relay=$!

# The command gets a process group of its own: from setsid on Linux, and from job control on macOS.
if command -v setsid >/dev/null; then apart=setsid; else apart=; set -m; fi
# A background job ignores SIGINT, which would break a test that interrupts a child.
env --default-signal=INT,QUIT true 2>/dev/null && apart="$apart env --default-signal=INT,QUIT"
$apart ${command} <"$d/in" >"$d/out" 2>${mergeStderr ? '&1' : '"$d/err"'} ${CLOSE_FIFOS} & job=$!
exec ${CLOSE_FIFOS}
set +m
after ${Math.ceil(timeoutMs) / 1000} ': >"$d/late" && end_job'
wait $job; code=$?
end_timer; end_job
[ -e "$d/late" ] && code=late

# A process that has left the group could hold the pipe open for ever.
after 2 '[ -d "$d" ] && kill $relay'
wait $readers; relay=
read -r size <"$d/size"
[ "$size" -gt ${keptBytes} ] || : >"$d/tail"
echo "@report $code $size"
base64 <"$d/head"; echo @; base64 <"$d/tail"; echo @; tail -c ${MAX_STDERR_BYTES} "$d/err" | base64; echo @end
}`;
}

const MAX_STDERR_BYTES = 16_000;
const CLOSE_FIFOS = '3>&- 4>&- 5>&- 6>&-';
const ENTER = 'cd -- "$1" 2>/dev/null || { echo "No such folder: $1" >&2; exit 127; }; shift; exec "$@"';

export interface Report {
  /** Null after a time-out. A shell cannot tell a signal from an exit with 128 + its number. */
  exitCode: number | null;
  sizeBytes: number;
  head: Buffer;
  /** Empty where `head` holds it all. */
  tail: Buffer;
  stderr: Buffer;
}

/** Null where the script did not run to its end. */
export function parseReport(printed: string): Report | null {
  const match = /@report (\d+|late) (\d+)\s([^@]*)@([^@]*)@([^@]*)@end/.exec(printed);
  if (!match) return null;
  const [, code, size, head = '', tail = '', stderr = ''] = match;
  return {
    exitCode: code === 'late' ? null : Number(code),
    sizeBytes: Number(size),
    head: Buffer.from(head, 'base64'),
    tail: Buffer.from(tail, 'base64'),
    stderr: Buffer.from(stderr, 'base64'),
  };
}
