import { execFile, spawn, type ChildProcess } from 'node:child_process';
import type { Duplex } from 'node:stream';

/** A process and all that it starts. */
export interface ProcessTree {
  root: ChildProcess;
  /** Ends what is left of the tree. Call it once, also after the root has exited. */
  end(): Promise<void>;
}

interface Place {
  cwd: string;
  env: NodeJS.ProcessEnv;
}

const WINDOWS = process.platform === 'win32';
const WATCHDOG_PATIENCE_MS = 5000;

/**
 * Runs the command line in `$1` beside a watchdog that waits on descriptor 3. That pipe closes when we end the
 * tree, and also when Goalkeeper is killed. The watchdog then ends its own process group, and the groups of all
 * descendants. No process id is stored, so none can have passed to a stranger by the time it is used.
 */
const WATCHED = `
groups_below() {
  { ps -A -o pid= -o ppid= -o pgid= || cat /proc/[0-9]*/stat | sed 's/ (.*) . / /'; } | awk -v root=$$ '
    { parent[$1] = $2; group[$1] = $3 }
    END {
      ours[root] = 1
      do {
        grew = 0
        for (pid in parent)
          if (!(group[pid] in ours) && (parent[pid] in parent) && (group[parent[pid]] in ours))
            grew = ours[group[pid]] = 1
      } while (grew)
      for (id in ours) if (id != root) print "-" id
    }'
}
watch() {
  trap '' HUP INT TERM
  PATH=/usr/bin:/bin:$PATH
  read -r exited <&3
  others=$(groups_below)
  if [ -z "$exited" ]; then kill -s TERM -- $others 0; sleep 0.3; fi
  kill -s KILL -- $others 0
}
( watch & ) >/dev/null 2>&1
exec /bin/sh -c "$1" 2>&1 3<&-
`;

const isRunning = (child: ChildProcess): boolean => child.exitCode === null && child.signalCode === null;

/** Only for a group that is known to have a living member, whose id therefore cannot have been reused. */
export function killGroup({ pid }: ChildProcess): void {
  try {
    if (pid !== undefined) process.kill(-pid, 'SIGKILL');
  } catch {
    // It ended by itself in the meantime.
  }
}

function plainTree(root: ChildProcess): ProcessTree {
  const end = async (): Promise<void> => {
    if (root.pid === undefined || !isRunning(root)) return;
    if (!WINDOWS) return killGroup(root);
    const args = ['/pid', String(root.pid), '/T', '/F'];
    await new Promise((resolve) => execFile('taskkill', args, { windowsHide: true }, resolve));
    // Where taskkill is missing or fails, whoever waits for the root would wait for ever.
    root.kill('SIGKILL');
  };
  return { root, end };
}

export function startProgram(
  program: string,
  args: string[],
  place: Place,
  { input, keepsTerminal = false }: { input?: Buffer; keepsTerminal?: boolean } = {},
): ProcessTree {
  const root = spawn(program, args, {
    ...place,
    stdio: [input ? 'pipe' : 'ignore', 'pipe', 'pipe'],
    // A process group of its own comes with a new session, which has no terminal.
    detached: !WINDOWS && !keepsTerminal,
    windowsHide: true,
  });
  // A program that ends before it has read everything says why with its exit code.
  root.stdin?.on('error', () => {}).end(input);
  return keepsTerminal ? { root, end: async () => void root.kill() } : plainTree(root);
}

export function startCommandLine(commandLine: string, place: Place): ProcessTree {
  if (WINDOWS)
    return plainTree(
      spawn(commandLine, { ...place, stdio: ['ignore', 'pipe', 'pipe'], shell: true, windowsHide: true }),
    );

  const root = spawn('/bin/sh', ['-c', WATCHED, 'sh', commandLine], {
    ...place,
    stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
    detached: true,
  });
  if (root.pid === undefined) return plainTree(root);
  const lifeline = root.stdio[3] as Duplex;
  const watchdogGone = new Promise((resolve) => lifeline.on('error', resolve).on('close', resolve).resume());

  const end = async (): Promise<void> => {
    const impatience = setTimeout(() => {
      killGroup(root);
      lifeline.destroy();
    }, WATCHDOG_PATIENCE_MS);
    lifeline.end(isRunning(root) ? '\n' : 'exited\n');
    await watchdogGone;
    clearTimeout(impatience);
    if (isRunning(root)) killGroup(root);
  };
  return { root, end };
}
