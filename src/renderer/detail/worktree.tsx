import { GitBranch } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { WorktreeStatus } from '../../shared/commands/sources';
import { counted } from '../../shared/format';
import type { Goal, Worktree } from '../../shared/goal';
import { asFailure, send } from '../state/bridge';
import { useQuery } from '../state/use-query';
import { useTask } from '../state/use-task';
import { Button } from '../ui/button';
import { CommandLine } from '../ui/copy';
import { Dialog } from '../ui/dialog';
import { Disclosure } from '../ui/disclosure';
import { Loaded } from '../ui/loaded';
import { Refused } from '../ui/notice';

export function WorktreeCard({
  goal,
  worktree: { branch, removed },
}: {
  goal: Goal;
  worktree: Worktree;
}): ReactNode {
  const summary = (
    <>
      <GitBranch className="muted" aria-hidden />
      <code className="grow truncate">{branch}</code>
      <span className="small muted fixed">{removed ? 'Worktree removed' : 'Worktree'}</span>
    </>
  );
  return (
    <section className="card" aria-label="Worktree">
      {removed ? (
        <div className="item">{summary}</div>
      ) : (
        <Disclosure summary={summary}>
          <Merging goal={goal} />
        </Disclosure>
      )}
    </section>
  );
}

function describeWork({ uncommittedFiles, unmergedCommits }: WorktreeStatus): string {
  const work = [
    uncommittedFiles > 0 && counted(uncommittedFiles, 'uncommitted file'),
    unmergedCommits > 0 && counted(unmergedCommits, 'unmerged commit'),
  ];
  return work.filter(Boolean).join(' and ');
}

function Merging({ goal }: { goal: Goal }): ReactNode {
  const { id } = goal;
  const status = useQuery('getWorktree', { id });
  const task = useTask();
  const [atStake, setAtStake] = useState<string | null>(null);

  async function remove(): Promise<void> {
    try {
      await send('removeWorktree', { id });
    } catch (error) {
      const work = asFailure(error).code === 'conflict' && describeWork(await send('getWorktree', { id }));
      if (!work) throw error;
      setAtStake(work);
    }
  }

  return (
    <Loaded query={status} waiting="Asking git…">
      {(worktree) => (
        <>
          <div className="row">
            <p className="grow">
              {describeWork(worktree)
                ? `It holds ${describeWork(worktree)}. To merge it by hand:`
                : 'It holds no unmerged work.'}
            </p>
            {goal.status !== 'active' && (
              <Button busy={task.busy} onClick={() => task.run(remove)}>
                Remove worktree
              </Button>
            )}
          </div>
          {describeWork(worktree) && <CommandLine text={worktree.mergeCommands.join('\n')} />}
          <Refused failure={task.failure} />
          {atStake && (
            <Dialog
              title="Lose unmerged work?"
              danger
              confirm={{ label: 'Remove anyway', run: () => send('removeWorktree', { id, force: true }) }}
              onClose={() => setAtStake(null)}
            >
              <p>
                <code>{worktree.branch}</code> holds {atStake}. Uncommitted files go with the worktree, and
                commits keep a branch.
              </p>
            </Dialog>
          )}
        </>
      )}
    </Loaded>
  );
}
