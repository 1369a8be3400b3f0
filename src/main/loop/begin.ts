import { DEFAULT_CHECK_TIMEOUT_MS } from '../../shared/proof';
import { whyQueued } from '../goals/queue';
import { changed, withLoop } from '../goals/record';
import { settle, withActivity } from '../goals/status';
import type { Link } from '../opencode/link';
import type { Pass } from './pass';
import { workspaceOf } from './workspace';

/** Gives the goal a place among the running ones, or stores why it has to wait. */
export function admit(pass: Pass): boolean {
  const { goals, settings } = pass.parts;
  const { maxConcurrentGoals } = settings.get();
  const why = whyQueued(pass.goal, {
    goals: goals.unarchived(),
    find: (id) => goals.summary(id),
    maxConcurrentGoals,
  });
  const goal = withLoop(pass.goal, { admitted: why === null });
  pass.commit(changed(withActivity(goal, why === null ? { kind: 'working' } : { kind: 'queued', why })));
  return why === null;
}

/** Takes the guard's snapshot. It is taken only now, since goals ahead in the queue may have changed the folder. */
export async function begin(pass: Pass, link: Link): Promise<void> {
  const { prover, clock } = pass.parts;
  const problem = await setUp(pass, link);
  if (problem) {
    pass.commit(settle(pass.goal, 'provider-error', problem, clock.now()));
    return;
  }
  const baseline = await prover.captureBaseline(workspaceOf(pass.goal, link), pass.signal);
  const { state } = await prover.inspect(workspaceOf(pass.goal, link), baseline, pass.signal);
  pass.commit(changed(withLoop(pass.goal, { baseline, seenStates: state === null ? [] : [state] })));
}

async function setUp(pass: Pass, { shell }: Link): Promise<string | null> {
  const { worktree, directory } = pass.goal;
  if (!worktree?.setup) return null;
  pass.commit(
    changed(
      withActivity(pass.goal, { kind: 'working', why: 'The set-up command is running in the worktree.' }),
    ),
  );
  const options = {
    cwd: directory,
    timeoutMs: DEFAULT_CHECK_TIMEOUT_MS,
    maxOutputChars: 400,
    signal: pass.signal,
  };
  const { exitCode, timedOut, output } = await shell.run(worktree.setup, options);
  if (exitCode === 0) return null;
  return `The set-up command ${timedOut ? 'timed out' : `exited with ${exitCode}`}: ${output.trim()}`;
}
