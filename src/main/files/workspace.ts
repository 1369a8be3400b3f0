import { delimiter } from 'node:path';
import { baselineOf } from '../goals/judging/known-failures';
import type { GoalRecord } from '../goals/record/record';
import type { Environment, Machine, Shell } from '../system/shell';
import type { Workspace } from './checkpoints/workspace';
import { twinOf, withOwnEnvironment } from './worktree/python-environment';

export function workspaceOf(goal: GoalRecord, { shell, remote }: Machine): Workspace {
  const { id, directory, worktree, brief, state } = goal;
  const { checks, protect, accepted, checkReport, searchPath } = brief;
  return {
    goalId: id,
    directory,
    shell: (searchPath || worktree) && !remote ? withGoalEnvironment(shell, goal) : shell,
    remote,
    isWorktree: worktree !== null,
    madeFrom: worktree?.repository,
    // What defines the metric is guarded as a check is.
    checks: brief.metric ? [...checks, brief.metric] : checks,
    protect,
    // A metric goal has no trials.
    admitsNewTests: !brief.metric,
    accepted,
    checkReport,
    knownFailures: brief.knownFailures ? baselineOf(goal) : [],
    isComplete: state.status === 'complete',
  };
}

/** For the person's own command lines: checks, set-up and metric. Git and our other programs stay the usual ones. */
function withGoalEnvironment(shell: Shell, { worktree, directory, brief }: GoalRecord): Shell {
  async function adapt(inherited: Environment, cwd: string): Promise<Environment> {
    const PATH = [brief.searchPath, inherited.PATH].filter(Boolean).join(delimiter) || undefined;
    if (!worktree) return { ...inherited, PATH };
    const env = await withOwnEnvironment({ ...inherited, PATH }, { worktree, directory, cwd, shell });
    // A folder of the project on the PATH, such as `bin`, must find the worktree's programs first.
    const folders = env.PATH?.split(delimiter).flatMap((folder) => [twinOf(worktree, folder) ?? [], folder]);
    return { ...env, PATH: folders?.flat().join(delimiter) };
  }
  return {
    run: (commandLine, options) =>
      shell.run(commandLine, { ...options, adaptEnv: (inherited) => adapt(inherited, options.cwd) }),
    exec: (...call) => shell.exec(...call),
    pipe: (...call) => shell.pipe(...call),
  };
}
