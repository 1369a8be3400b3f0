import { execaCommand } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { prepareTestCommand } from '../../src/sample/sample-project';
import { newMachine } from '../support/machine';
import { startTestRuntime } from '../support/runtime';

test('the sample claims success, is refuted by its check, and fixes the code across a restart', async () => {
  const { env, dataDir } = newMachine(1, 'unused');
  const first = await startTestRuntime({ env, dataDir });
  onTestFinished(() => first.stop());
  const { id, directory, title } = await first.execute('startSampleGoal', {});
  expect(title).toContain('scripted');
  const { review } = await first.until(id, (goal) => goal.review);
  expect(review?.checks).toMatchObject([{ exitCode: 1, output: expect.stringContaining('5400') }]);
  expect(await first.execute('listConnections', {})).toMatchObject([
    { id: 'local', health: 'idle' },
    { id: 'sample', source: 'bundled' },
  ]);
  await first.stop();

  const second = await startTestRuntime({ env, dataDir });
  onTestFinished(() => second.stop());
  expect(await second.settled(id)).toMatchObject({
    status: 'complete',
    proof: 'checks',
    rounds: 2,
    usage: { cost: 0 },
  });

  const noNode = { PATH: dataDir };
  const command = prepareTestCommand(second.services.folder.path('sample'), noNode);
  const { stdout } = await execaCommand(command, { cwd: directory, env: noNode, extendEnv: false });
  expect(stdout).toContain('pass 3');
});
