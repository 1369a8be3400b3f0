import { resolve } from 'node:path';
import { expect, it } from 'vitest';
import { parseLaunch } from './launch';

const env = { GOALKEEPER_DATA_DIR: 'from-env' };

it("finds its flags among Chromium's", () => {
  const args = ['--no-sandbox', '--inspect=0', '/app', '--hidden', '--server=localhost:1', '--goal', 'abcd'];
  expect(parseLaunch(args, env)).toEqual({
    dataDir: resolve('from-env'),
    hidden: true,
    server: 'localhost:1',
    goalId: 'abcd',
    sample: false,
  });
  expect(parseLaunch(['--data-dir', 'given'], env).dataDir).toBe(resolve('given'));
});

it.each([['--server'], ['--server', '--hidden'], ['--server=']])(
  'refuses a flag without its value: %s %s',
  (...args) => {
    expect(() => parseLaunch(args, env)).toThrow('--server needs a value');
  },
);
