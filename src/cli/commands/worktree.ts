import type { Command } from 'commander';
import type { WorktreeStatus } from '../../shared/commands/sources';
import { counted } from '../../shared/format';
import type { Context } from '../context';
import { findGoal } from '../find-goal';
import { withHost } from '../reach';
import { indent, lines, paragraphs, shortPath, type Style } from '../views/style';

export function addWorktreeCommands(program: Command, context: Context): void {
  const worktree = program.command('worktree').description("inspect or remove a goal's worktree");

  worktree
    .command('status <id>')
    .description('print its branch, what is unmerged, and how to merge it')
    .action((typed: string) =>
      withHost(context, 'passive', async ({ execute }) => {
        const { id } = await findGoal(execute, typed);
        context.output.result(await execute('getWorktree', { id }), statusView);
      }),
    );

  worktree
    .command('remove <id>')
    .description('remove it, unless it holds unmerged work')
    .option('--force', 'remove it even then; unmerged commits keep a branch')
    .action((typed: string, { force }: { force?: boolean }) =>
      withHost(context, 'passive', async ({ execute }) => {
        const { id } = await findGoal(execute, typed);
        context.output.result(
          await execute('removeWorktree', { id, force }),
          () => `Removed the worktree of ${id}.`,
        );
      }),
    );
}

function statusView(status: WorktreeStatus, style: Style): string {
  const heading = `${style.bold(status.detached ? 'On no branch' : status.branch)}  ${style.dim(shortPath(status.path))}`;
  if (status.removed) return lines(heading, 'The worktree has been removed.');
  const unmerged = `${counted(status.unmergedCommits, 'unmerged commit')}, ${counted(status.uncommittedFiles, 'uncommitted file')}.`;
  return paragraphs(
    lines(heading, unmerged),
    status.mergeCommands.length > 0 &&
      lines('"goalkeeper land" merges it. By hand:', indent(lines(...status.mergeCommands))),
  );
}
