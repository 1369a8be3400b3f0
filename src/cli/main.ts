import { CommanderError, type Command } from 'commander';
import { version } from '../../package.json';
import { dataDir } from '../main/system/data-dir';
import { failureOf } from '../shared/errors';
import { addListCommand } from './commands/list';
import type { Context } from './context';
import { emptyProgram } from './empty-program';
import { EXIT } from './exit-codes';
import { Output } from './output';

/** Runs one command line, and returns its exit code. */
export async function main(args: string[], root: string): Promise<number> {
  const flags = args.includes('--') ? args.slice(0, args.indexOf('--')) : args;
  const output = new Output(flags.includes('--json'));
  const context: Context = {
    output,
    root,
    env: process.env,
    dataDir: dataDir(process.env),
    exitCode: EXIT.ok,
  };
  // Commander's own text is held back, since with --json it must become part of one value.
  let help = '';
  const keep = (text: string): void => void (help += text);
  try {
    const program = await programFor(args, context, keep);
    await program.parseAsync(withDefaultCommand(withListsAsText(args)), {
      from: 'user',
    });
    return context.exitCode;
  } catch (error) {
    if (!(error instanceof CommanderError)) output.fail(failureOf(error));
    else if (error.code === 'commander.version') output.result({ version }, () => version);
    else if (error.exitCode === 0) output.result({ help }, () => help.trimEnd());
    else output.fail({ code: 'invalid', message: usageMessage(error, help) });
    return error instanceof CommanderError && error.exitCode === 0 ? EXIT.ok : EXIT.error;
  }
}

/** Prompts and status bars run `list` all the time, so it loads no other command, and no schema. */
async function programFor(args: string[], context: Context, write: (text: string) => void): Promise<Command> {
  if (args[0] !== 'list') return (await import('./program')).createProgram(context, write);
  const program = emptyProgram(write);
  addListCommand(program, context);
  return program;
}

/** An objective that begins as a Markdown list, or with front matter, is no option. */
function withListsAsText(args: string[]): string[] {
  const at = args.findIndex((arg, index) => /^-+\s/.test(arg) && !args[index - 1]?.startsWith('-'));
  return at < 0 || args.includes('--') ? args : [...args.toSpliced(at, 1), '--', ...args.slice(at, at + 1)];
}

function usageMessage(error: CommanderError, help: string): string {
  if (error.code === 'commander.help') return `Name one of these commands.\n\n${help.trimEnd()}`;
  const cause = error.message
    .replace(/^error: (.)/, (_, first: string) => first.toUpperCase())
    .replace(/\.$/, '');
  const quotes = error.code === 'commander.excessArguments' ? ' Put quotes around text that has spaces.' : '';
  const [first, ...suggestion] = cause.split('\n');
  return [`${first}.${quotes}`, ...suggestion, 'Add --help to see what a command takes.'].join(' ');
}

/** Commander's own default command would take a mistyped name for an argument, and suggest nothing. */
function withDefaultCommand(args: string[]): string[] {
  return args.every((arg) => arg === '--json') ? ['open', ...args] : args;
}
