import { Command } from 'commander';
import { version } from '../../package.json';
import { addConfigCommands } from './commands/config';
import { addConnectionCommands } from './commands/connections';
import { addControlCommands } from './commands/control';
import { addInspectCommands } from './commands/inspect';
import { addOpenCommand } from './commands/open';
import { addOpenCodeCommand } from './commands/opencode';
import { addReplyCommands } from './commands/reply';
import { addScheduleCommands } from './commands/schedule';
import { addServeCommand } from './commands/serve';
import { addSetupCommands } from './commands/setup';
import { addSourceCommands } from './commands/sources';
import { addStartCommands } from './commands/start';
import { addWorktreeCommands } from './commands/worktree';
import type { Context } from './context';

const EXAMPLES = `
Examples:
  goalkeeper                                     open the window
  goalkeeper run "Make the tests pass" --check "npm test" --cost 5
  goalkeeper start --file plan.md --worktree --time 2h
  goalkeeper demo                                a scripted sample; needs no key

An ID can be cut to any start that only one goal has.`;

/** It throws where Commander would exit, and gives its help text to `write`. */
export function createProgram(context: Context, write: (text: string) => void): Command {
  const program = new Command('goalkeeper')
    .description(
      'Keeps an OpenCode agent working on an objective until the work is proven done or needs you.',
    )
    .version(version, '-v, --version', 'print the version')
    .option('--json', 'print one JSON value on stdout, and nothing else')
    .helpOption('-h, --help', 'print this help')
    .addHelpText('after', EXAMPLES)
    .configureHelp({
      showGlobalOptions: true,
      subcommandTerm: (command) => command.name(),
    })
    .configureOutput({ writeOut: write, writeErr: write, outputError: () => {} })
    .exitOverride();

  const groups = {
    'Run Goalkeeper:': [addOpenCommand, addServeCommand],
    'Start a goal:': [addStartCommands, addSourceCommands, addScheduleCommands, addOpenCodeCommand],
    'Look at goals:': [addInspectCommands, addWorktreeCommands],
    'Steer a goal:': [addControlCommands, addReplyCommands],
    'Set up:': [addConfigCommands, addConnectionCommands, addSetupCommands],
  };
  for (const [heading, adders] of Object.entries(groups))
    for (const add of adders) add(program.commandsGroup(heading), context);
  return program.helpCommand('help [command]', 'print what one command takes');
}
