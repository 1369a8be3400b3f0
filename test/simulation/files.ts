import type { Files, Job } from '../../src/main/files/api';
import { LandingFailed } from '../../src/main/files/landing/failure';
import { checkoutOf } from '../../src/main/goals/files/lease';
import { lastTreeOf } from '../../src/main/goals/metric/standing';
import type { FileAccess } from '../../src/main/opencode/link';
import { Refusal } from '../../src/shared/errors';
import type { DiskWork } from './disk-work';
import type { World } from './world';

/** Stands in for git's part in landings and worktrees. Like the real steps, each can run again after a kill. */
export function fakeFiles(world: World, work: DiskWork, access: FileAccess): Files {
  const { random } = world;
  const projectOf = ({ goal }: Pick<Job, 'goal'>) => world.projects.get(goal.id)!;
  const repositoryOf = ({ goal }: Job) => world.repositoryAt(checkoutOf(goal));
  const write = (what: string, job: Job, folder: string, changes: (() => void)[], signal?: AbortSignal) => {
    job.lease.require(folder);
    return work.write(what, job.goal.id, folder, changes, signal);
  };
  const mayBeStopped = (kind: LandingFailed['kind']) => {
    if (random.chance(0.15)) throw new LandingFailed(kind, `It failed on a ${kind}.`);
  };
  const requireWork = (job: Pick<Job, 'goal'>) => {
    const tree = lastTreeOf(job.goal);
    if (tree === null || projectOf(job).isGone) throw new Refusal('conflict', 'There is nothing to land.');
    return tree;
  };
  const leavesAsItIs = [() => {}];

  return {
    accessTo: async () => access,
    upgrade: async () => {},
    landing: {
      async preview(goal) {
        await work.takeTime();
        requireWork({ goal });
        return { problem: null };
      },
      async prepare(job, { pr }, { signal, onStep, isAlone }) {
        world.require(!isAlone || job.goal.brief.pr, 'following: a push without the consent');
        const [{ goal }, repository, tree] = [job, repositoryOf(job), requireWork(job)];
        const made = { branch: pr ? goal.id : 'main', notes: [], leftOut: [] };
        const from = repository.tip;
        await work.takeTime(signal);
        work.mayFail();
        const last = repository[pr ? 'pushed' : 'branch'].findLast(({ goalId }) => goalId === goal.id);
        const remote = { remote: 'origin', base: 'main' };
        if (last?.tree === tree)
          return {
            ...made,
            commit: last.id,
            ...(pr ? { name: 'push', ...remote } : { name: 'clean', pullRequest: null }),
          };
        mayBeStopped('conflict');
        await write('hook', job, goal.directory, leavesAsItIs, signal);
        mayBeStopped('hook');
        for (const step of goal.worktree ? (['merge', 'check'] as const) : []) {
          onStep(step);
          await work.takeTime(signal);
        }
        mayBeStopped('check');
        const commit = repository.commit(goal.id, tree).id;
        return { ...made, commit, ...(pr ? { name: 'push', ...remote } : { name: 'move', from }) };
      },
      async move(job, { commit, from }) {
        const repository = repositoryOf(job);
        const made = repository.commits.get(commit)!;
        const moveBranch = () => {
          if (repository.branch.includes(made)) return;
          if (repository.tip !== from) throw new LandingFailed('other', 'The branch has moved.');
          repository.branch.push(made);
        };
        work.mayFail();
        await write('move', job, checkoutOf(job.goal), [moveBranch]);
        work.mayFail();
        return [];
      },
      async push(job, { commit }) {
        const { pushed, commits } = repositoryOf(job);
        const made = commits.get(commit)!;
        const send = () => {
          if (pushed.includes(made)) return;
          work.mayFail();
          pushed.push(made);
          world.pullRequests.pushed(job.goal.id, commit);
        };
        await write('push', job, checkoutOf(job.goal), [send]);
        work.mayDrop();
        return `pull/${job.goal.id}`;
      },
      async commitInWorktree(job) {
        work.mayFail();
        await write('commit', job, job.goal.directory, leavesAsItIs);
      },
      async mergeIntoWorktree(job) {
        await write('merge', job, job.goal.directory, leavesAsItIs);
        work.mayFail();
        return { conflicts: random.pick([[], ['code']]), isPartial: false };
      },
    },
    worktrees: {
      follow: async ({ goal }, first) => ({ ...goal.worktree!, follows: first.id }),
      async remake(job, signal) {
        const project = projectOf(job);
        work.mayFail();
        const make = () => {
          const tree = lastTreeOf(job.goal);
          if (tree !== null) for (const change of project.changesTo(tree)) change();
          project.isGone = false;
        };
        await write('remake', job, job.goal.directory, [make], signal).catch((error) => {
          project.isGone = true;
          throw error;
        });
        return { worktree: job.goal.worktree!, warnings: [] };
      },
      async whyKept(_job, landed) {
        await work.takeTime();
        work.mayFail();
        return random.chance(landed ? 0.1 : 0.5) ? 'It holds work that is nowhere else.' : null;
      },
      async remove(job) {
        const project = projectOf(job);
        if (!project.isGone) work.mayFail();
        await write('remove', job, job.goal.directory, [() => (project.isGone = true)]);
        work.mayDrop();
        return [];
      },
    },
  };
}
