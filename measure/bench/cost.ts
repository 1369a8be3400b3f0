import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';

/** Processor time and peak memory, as Linux counts them. Other load on the machine hardly moves either. */

const TICKS_PER_SECOND = 100;

export interface Cost {
  cpuSeconds: number;
  peakMb: number;
}

const statOf = (pid: number | string) =>
  readFileSync(`/proc/${pid}/stat`, 'utf8')
    .replace(/^.*\) /s, '')
    .split(' ');

function isChildOf(pid: number, name: string) {
  try {
    return Number(statOf(name)[1]) === pid;
  } catch {
    return false;
  }
}

/** With all that it started. Git's time is booked on the standing shell that ran it, until that shell ends. */
function cpuSecondsOf(pid: number): number {
  const ticks = statOf(pid).slice(11, 15).map(Number);
  const children = readdirSync('/proc').filter((name) => isChildOf(pid, name));
  return [...ticks.map((each) => each / TICKS_PER_SECOND), ...children.map(Number).map(cpuSecondsOf)].reduce(
    (sum, seconds) => sum + seconds,
  );
}

const peakMbOf = (pid: number) =>
  Number(/^VmHWM:\s+(\d+)/m.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1]) / 1024;

/** Returns a function that tells what the process has cost from now until it is called. */
export function startMeter(pid: number): () => Cost {
  // This resets the peak.
  writeFileSync(`/proc/${pid}/clear_refs`, '5');
  const before = cpuSecondsOf(pid);
  return () => ({ cpuSeconds: cpuSecondsOf(pid) - before, peakMb: peakMbOf(pid) });
}

export function cpuSecondsOfScript(script: string, cwd: string, env: NodeJS.ProcessEnv) {
  const ended = () => Number(statOf('self')[13]) + Number(statOf('self')[14]);
  const before = ended();
  execFileSync('sh', ['-ec', script], { cwd, env, stdio: 'pipe' });
  return (ended() - before) / TICKS_PER_SECOND;
}
