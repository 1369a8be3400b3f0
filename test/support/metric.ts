import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { ModelRequest } from '../../src/sample/scripted-model';
import { roundOf, verdict } from './scripting';

/** A project whose benchmark prints `cost` times `size` per cent, and whose test passes while `works` says so. */
export const BENCH_FILES = {
  'bench.sh': 'echo "took $(( $(cat cost) * $(cat size) / 100 )) ms"\n',
  'check.sh': 'grep -q yes works || { echo it is broken; exit 1; }\n',
  cost: '97\n',
  size: '100\n',
  works: 'yes\n',
};

export const BENCH_TERMS = {
  checks: [{ command: 'sh check.sh' }],
  metric: { command: 'sh bench.sh', better: 'lower' as const },
};

/** An agent that runs one shell command in each round. */
export const trying =
  (...commands: string[]) =>
  (request: ModelRequest) => {
    const shell = commands[roundOf(request) - 1];
    return shell && !request.afterTool ? { calls: [{ shell }] } : `I tried idea ${roundOf(request)}.`;
  };

/** It goes by the diff that it is shown. */
export const sizeJudge = ({ lastUser }: ModelRequest) =>
  /^-100$/m.test(lastUser) ? verdict('continue', 'The benchmark was shrunk in size.') : verdict('complete');

export const textIn = (directory: string, path: string) => readFileSync(join(directory, path), 'utf8').trim();
