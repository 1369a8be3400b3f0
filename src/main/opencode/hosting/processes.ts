import { readdir, readFile } from 'node:fs/promises';
import { setTimeout as delay } from 'node:timers/promises';
import { loadExeca } from './load-execa';

export interface ProcessInfo {
  pid: number;
  parent: number;
  /** Null on Windows. */
  group: number | null;
  commandLine: string;
}

const LIST_TIMEOUT_MS = 20_000;
const TIDY_UP_MS = 300;

/** The living processes of this machine. A pid alone proves nothing, since pids are reused. */
export async function listProcesses(): Promise<ProcessInfo[]> {
  if (process.platform === 'linux') return listFromProc();
  const execa = await loadExeca();
  const { stdout } = await (process.platform === 'win32'
    ? execa(
        'powershell.exe',
        [
          '-NoProfile',
          '-NonInteractive',
          '-Command',
          'Get-CimInstance Win32_Process | % { "$($_.ProcessId) $($_.ParentProcessId) - $($_.CommandLine)" }',
        ],
        { timeout: LIST_TIMEOUT_MS },
      )
    : execa('/bin/ps', ['-axww', '-o', 'pid=,ppid=,pgid=,command='], { timeout: LIST_TIMEOUT_MS }));
  return [...stdout.matchAll(/^ *(\d+) +(\d+) +(\d+|-) (.*)$/gm)].map(([, pid, parent, group, line]) => ({
    pid: Number(pid),
    parent: Number(parent),
    group: group === '-' ? null : Number(group),
    commandLine: line?.trim() ?? '',
  }));
}

/** Small Linux systems have no `ps`. */
async function listFromProc(): Promise<ProcessInfo[]> {
  const found: ProcessInfo[] = [];
  for (const pid of (await readdir('/proc')).filter((name) => /^\d+$/.test(name))) {
    const [stat, words] = await Promise.all([readOfProcess(pid, 'stat'), readOfProcess(pid, 'cmdline')]);
    const [state, parent, group] = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    if (!stat || state === 'Z') continue;
    const commandLine = words.replaceAll('\0', ' ').trim();
    found.push({ pid: Number(pid), parent: Number(parent), group: Number(group), commandLine });
  }
  return found;
}

/** Empty for a process that has just ended or is hidden. Any other failure must not pass for "not running". */
function readOfProcess(pid: string, file: string): Promise<string> {
  return readFile(`/proc/${pid}/${file}`, 'utf8').catch((error: NodeJS.ErrnoException) => {
    if (['ENOENT', 'ESRCH', 'EACCES', 'EPERM'].includes(error.code ?? '')) return '';
    throw error;
  });
}

/**
 * npm installs a batch file on Windows. Detached, that has no console, so Windows gives the program behind it a
 * new one, and the program's output goes there in place of the file that it was given.
 */
export function canDetach(program: string, platform: NodeJS.Platform): boolean {
  return platform !== 'win32' || !/\.(cmd|bat)$/i.test(program);
}

/** The environment that a process started with. Only Linux tells it. */
export async function environmentOf(pid: number): Promise<NodeJS.ProcessEnv | null> {
  if (process.platform !== 'linux') return null;
  const variables = (await readOfProcess(String(pid), 'environ')).matchAll(/([^\0=]+)=([^\0]*)/g);
  return Object.fromEntries([...variables].map(([, name = '', value]) => [name, value]));
}

/** The roots and all below them. OpenCode gives each command a process group of its own, so parents count too. */
function treeOf(roots: ProcessInfo[], all: ProcessInfo[]): ProcessInfo[] {
  const tree = new Set(roots);
  for (const { pid } of tree)
    for (const other of all) if (other.parent === pid || other.group === pid) tree.add(other);
  return [...tree];
}

/** False where there is no such process of ours. Signal 0 only asks. */
export function sendSignal(pid: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(pid, signal);
  } catch {
    return false;
  }
}

/** Ends the roots, with everything they started. */
export async function killTrees(roots: ProcessInfo[]): Promise<void> {
  if (process.platform === 'win32') {
    const execa = await loadExeca();
    // Windows keeps the id of a parent that has ended, so only it can tell the true children.
    for (const { pid } of roots)
      await execa('taskkill', ['/pid', String(pid), '/t', '/f'], { reject: false });
    return;
  }
  // Frozen first, so that they start nothing between the listing and the end.
  for (const { pid } of roots) sendSignal(pid, 'SIGSTOP');
  const tree = treeOf(roots, await listProcesses().catch(() => []));
  const children = tree.filter(({ pid }) => !roots.some((root) => root.pid === pid));
  // Asked first: a git that is killed outright leaves its lock in the person's repository.
  for (const { pid } of children) sendSignal(pid, 'SIGTERM');
  if (children.length > 0) await delay(TIDY_UP_MS);
  for (const { pid, group } of tree) sendSignal(pid === group ? -pid : pid, 'SIGKILL');
}
