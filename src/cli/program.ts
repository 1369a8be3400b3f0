import type { Command } from 'commander';
import { addDiffCommand, addUndoCommands } from './commands/changes';
import { addConfigCommands } from './commands/config';
import { addConnectionCommands } from './commands/connections';
import { addControlCommands } from './commands/control';
import { addInspectCommands, addReportCommand } from './commands/inspect';
import { addLandCommand } from './commands/land';
import { addListCommand } from './commands/list';
import { addOpenCommand } from './commands/open';
import { addOpenCodeCommand } from './commands/opencode';
import { addProjectCommands } from './commands/project';
import { addReplyCommands } from './commands/reply';
import { addScheduleCommands } from './commands/schedule';
import { addServeCommand } from './commands/serve';
import { addSetupCommands } from './commands/setup';
import { addDraftCommand, addLookUpCommands } from './commands/sources';
import { addStartCommands } from './commands/start';
import { addWorktreeCommands } from './commands/worktree';
import type { Context } from './context';
import { emptyProgram } from './empty-program';

export function createProgram(context: Context, write: (text: string) => void): Command {
  const program = emptyProgram(write);
  const groups = {
    'Start a goal:': [addStartCommands, addDraftCommand, addScheduleCommands, addOpenCodeCommand],
    'Follow goals:': [addListCommand, addInspectCommands],
    'Talk to the agent:': [addReplyCommands],
    'Stop, change or go on with a goal:': [addControlCommands],
    'Review the work:': [addDiffCommand, addReportCommand, addUndoCommands],
    'Merge the work:': [addLandCommand, addWorktreeCommands],
    'Look up in OpenCode:': [addLookUpCommands],
    'Run Goalkeeper:': [addOpenCommand, addServeCommand],
    'Set up:': [addProjectCommands, addConfigCommands, addConnectionCommands, addSetupCommands],
  };
  for (const [heading, adders] of Object.entries(groups))
    for (const add of adders) add(program.commandsGroup(heading), context);
  return program.helpCommand('help [command]', 'print what one command takes');
}
