import { Command } from 'commander';
import { version } from '../../package.json';

const EXAMPLES = `
Examples:
  goalkeeper                                     open the window
  goalkeeper run "Make the tests pass" --check "npm test" --cost 5
  goalkeeper start --file plan.md --worktree --time 2h
  goalkeeper demo                                a scripted sample; needs no key

An ID can be shortened to any unique prefix.`;

/** It has no commands yet. It throws where Commander would exit, and gives its help text to `write`. */
export function emptyProgram(write: (text: string) => void): Command {
  return new Command('goalkeeper')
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
}
