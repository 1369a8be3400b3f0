import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { startScriptedModel } from '../../src/sample/scripted-model';
import { startOpenCode } from '../support/opencode';
import { startWithPlugin } from '../support/plugin';

let model, home, runtime, env;

const tmux = (...args) =>
  execFileSync('tmux', ['-u', '-f', '/dev/null', '-S', join(home.home, 'tmux'), ...args], { env }).toString();
/** Without the frames and the wrapping, so that a toast reads as one line. */
const screen = () => tmux('capture-pane', '-p').replaceAll(/[┃\s]+/g, ' ');
const sees = (pattern) => expect.poll(screen, { interval: 250 }).toMatch(pattern);

async function type(line) {
  tmux('send-keys', '-l', line);
  await sees(line);
  tmux('send-keys', 'Enter');
}

beforeAll(async () => {
  model = await startScriptedModel(({ model: name }) =>
    name === 'small' ? '{"verdict":"complete","note":"It greets."}' : 'Hello from the agent.',
  );
  // Only its private home is needed: Goalkeeper starts a server of its own, as it does for a person.
  home = await startOpenCode({ major: 1, modelUrl: model.url, password: null });
  await home.kill();
  const bin = join(home.home, 'bin');
  mkdirSync(bin);
  writeFileSync(join(bin, 'goalkeeper'), '', { mode: 0o755 });
  env = { ...home.env, PATH: [bin, dirname(home.binary), home.env.PATH].join(delimiter) };
  runtime = await startWithPlugin({ env });
  await runtime.execute('updateSettings', { verifier: false });
});

afterAll(async () => {
  tmux('kill-server');
  await runtime.dispose();
  await home.stop();
  await model.stop();
});

test.skipIf(process.platform === 'win32')(
  'a plain terminal is told how to reopen its session, and there /goal runs it to completion',
  async () => {
    const directory = home.project();
    tmux(
      'new-session',
      '-d',
      '-x',
      '160',
      '-y',
      '40',
      '-c',
      directory,
      'opencode',
      ';',
      'set',
      'remain-on-exit',
    );
    await sees(/Scripted worker/);
    await type('/goal Say hello');
    const advice = /reopen the session with: goalkeeper opencode (ses_\w+)/;
    await sees(advice);
    const [, sessionId] = advice.exec(screen());
    expect(await runtime.execute('listGoals', {})).toEqual([]);

    tmux('respawn-pane', '-k', await runtime.execute('getInterfaceCommand', { directory, sessionId }));
    await expect.poll(screen).not.toMatch(advice);
    await sees(/Scripted worker/);
    await type('/goal Say hello');
    await sees(/Hello from the agent/);
    const [goal] = await runtime.execute('listGoals', {});
    expect(await runtime.settled(goal.id)).toMatchObject({ status: 'complete', sessionId });

    await type('/keep status');
    await sees(/Complete: Say hello/);
    expect(model.requests.map((request) => request.model)).toEqual(['worker', 'small']);
  },
);
