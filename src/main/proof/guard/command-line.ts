import { posix } from 'node:path';

/** Something in the project that a command line runs. Paths are from the folder that it starts in. */
export type Call =
  | { kind: 'package-script'; folder: string; name: string }
  | { kind: 'make'; folder: string; file: string | null; targets: string[] }
  /** `examined`: its output goes on to another command. */
  | { kind: 'file'; folder: string; path: string; examined: boolean; hasArguments: boolean };

const TOKEN = /#.*|(?:"(?:\\.|[^"\\])*"|'[^']*'|[^\s"';&|()`<>])+|\d?>&\d|&&|\|\||[;&|()`<>\n]/g;
const SEPARATOR = /^(&&|\|\||[;&|()`\n])$/;
const WRAPPER =
  /^(\w+=.*|-.*|\d+[smh]?|[!{]|if|then|else|do|env|exec|time|timeout|nice|command|call|npx|bunx|cross-env|xvfb-run)$/;
const SHELL = /^((ba|da|z|k)?sh|source|\.)$/;
const INTERPRETER = /^(node|tsx|ts-node|bun|deno|python[\d.]*|py|ruby|perl|php|pwsh|powershell)$/;
/** After these, the arguments are code, a module or files to be tested, not a script to run. */
const NO_SCRIPT = /^(-[cemp]|--eval|--print|--test|--check|-n|test)$/;
const TAKES_VALUE = /^(-r|--require|--import|--loader|-o|-W|-X|-ExecutionPolicy)$/;
const FOLDER_OPTION = /^(--prefix|--cwd|--dir|--directory|-C)$/;

/** A best effort that expands nothing. What it cannot follow can be covered by a `protect` glob. */
export function callsOf(commandLine: string, startFolder = '.'): Call[] {
  const calls: Call[] = [];
  const outerFolders: string[] = [];
  let folder = startFolder;
  let words: string[] = [];
  for (const token of [...(commandLine.replace(/\\\r?\n/g, ' ').match(TOKEN) ?? []), ';']) {
    if (!SEPARATOR.test(token)) {
      if (!/^(#|\d?>&)/.test(token)) words.push(token.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'));
      continue;
    }
    const [program, target] = words;
    if (program === 'cd') folder = target && !target.includes('$') ? within(folder, target) : folder;
    else calls.push(...callsOfWords(words, folder, token === '|' || words.includes('>')));
    if (token === '(') outerFolders.push(folder);
    if (token === ')') folder = outerFolders.pop() ?? folder;
    words = [];
  }
  return calls;
}

function within(folder: string, path: string): string {
  const slashed = path.replaceAll('\\', '/');
  return /^(\/|[a-z]:)/i.test(slashed) ? slashed : posix.join(folder, slashed);
}

function callsOfWords(words: string[], folder: string, examined: boolean): Call[] {
  const start = words.findIndex((word) => !WRAPPER.test(word));
  const [program, ...args] = start < 0 ? [] : words.slice(start);
  if (program === undefined) return [];
  const name = posix.basename(program.replaceAll('\\', '/')).replace(/\.(exe|cmd)$/, '');
  const file = (path: string, rest: string[]): Call[] =>
    /[$*]/.test(path)
      ? []
      : [{ kind: 'file', folder, path: within(folder, path), examined, hasArguments: rest.length > 0 }];

  if (
    /^(uv|poetry|pipenv|bundle|pnpm|npm|yarn)$/.test(name) &&
    args[0] === (/^(uv|poetry|pipenv)$/.test(name) ? 'run' : 'exec')
  )
    return callsOfWords(args.slice(1), folder, examined);
  if (/^(npm|pnpm|yarn)$/.test(name) || (name === 'bun' && args[0] === 'run' && !args[1]?.includes('.')))
    return packageCall(args, folder);
  if (name === 'node' && args[0] === '--run') return packageCall(args.slice(1), folder);
  if (/^(npm-run-all|run-s|run-p)$/.test(name))
    return positionals(args).map((script) => ({ kind: 'package-script', folder, name: script }));
  if (/^g?make$/.test(name)) return [makeCall(args, folder)];
  if (SHELL.test(name) && /^-[a-z]*c$/.test(args[0] ?? '')) return callsOf(args[1] ?? '', folder);
  if (SHELL.test(name) || INTERPRETER.test(name)) {
    const at = args.findIndex(
      (arg, index) => !arg.startsWith('-') && arg !== 'run' && !TAKES_VALUE.test(args[index - 1] ?? ''),
    );
    const script = args[at];
    const flags = args.slice(0, at + 1).filter((arg) => !(SHELL.test(name) && arg === '-e'));
    return script && !flags.some((arg) => NO_SCRIPT.test(arg)) ? file(script, args.slice(at + 1)) : [];
  }
  return /[/\\]|\.(bat|cmd|ps1)$/.test(program) ? file(program, args) : [];
}

function optionValue(args: string[], option: RegExp): string | undefined {
  const at = args.findIndex((arg) => option.test(arg));
  return at < 0 ? undefined : args[at + 1];
}

function positionals(args: string[]): string[] {
  return args.filter((arg, index) => !arg.startsWith('-') && !FOLDER_OPTION.test(args[index - 1] ?? ''));
}

const splitOptions = (args: string[]): string[] =>
  args.flatMap((arg) => (arg.startsWith('--') ? arg.split('=') : [arg]));

function packageCall(typed: string[], folder: string): Call[] {
  const args = splitOptions(typed);
  const [first, second] = positionals(args);
  const name = first === 'run' || first === 'run-script' ? second : first === 't' ? 'test' : first;
  if (!name || /^(ci|i|install|audit)$/.test(first ?? '')) return [];
  return [{ kind: 'package-script', folder: within(folder, optionValue(args, FOLDER_OPTION) ?? '.'), name }];
}

function makeCall(typed: string[], folder: string): Call {
  const args = splitOptions(typed);
  const file = optionValue(args, /^(-f|--file|--makefile)$/) ?? null;
  const targets = positionals(args).filter((arg) => arg !== file && !/=|^\d+$|^>/.test(arg));
  return { kind: 'make', folder: within(folder, optionValue(args, FOLDER_OPTION) ?? '.'), file, targets };
}
