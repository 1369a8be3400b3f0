/** Where the shell could not start a check, though the exit code does not say so. As dash, BusyBox and bash word it. */

const NOT_FOUND = /^(?:\/bin\/)?sh: (?:(?:line )?\d+: )?(\S+): (?:command )?not found$/gm;
const OF_THE_SHELL = /^\/bin\/sh: /;
const REFUSAL =
  /syntax error|illegal option|bad substitution|\.: (cannot|can't) open|activate: No such file/i;
export const PIPE = /(?<!\|)\|(?!\|)/;

/** The shell's own line, or null. */
export function shellRefusalIn(command: string, output: string): string | null {
  const lines = output.trim().split('\n');
  const [first = ''] = lines;
  // With any other output something has run, and may have started a shell of its own.
  if (REFUSAL.test(first) && lines.every((line) => OF_THE_SHELL.test(line))) return first;
  // A pipe ends with its last command's code. With `||`, a missing program may be foreseen.
  if (!PIPE.test(command) || command.includes('||')) return null;
  // Package managers print the script that they run.
  const words = [command, ...lines.filter((line) => /^[>$] /.test(line))].join(' ').split(/[\s|;&()]+/);
  return [...output.matchAll(NOT_FOUND)].find(([, program = '']) => words.includes(program))?.[0] ?? null;
}
