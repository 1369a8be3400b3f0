import { cpSync, mkdtempSync, readdirSync, readFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { startTestRuntime } from '../../../test/support/runtime';

/** Each holds a data folder as a release wrote it, and what that release answered. They are never edited. */
const FIXTURES = 'test/fixtures/data';

test.each(readdirSync(FIXTURES))('the data folder of %s opens whole', async (release) => {
  const dataDir = mkdtempSync(join(tmpdir(), 'goalkeeper-released-'));
  cpSync(join(FIXTURES, release, 'folder'), dataDir, { recursive: true });
  const answered = JSON.parse(readFileSync(join(FIXTURES, release, 'answers.json'), 'utf8'));
  const { execute, services, dispose } = await startTestRuntime({ dataDir, passive: true });
  onTestFinished(dispose);

  expect(await execute('getOverview', {})).toMatchObject({
    problems: [],
    goals: answered.goals.map(({ id, status }) => ({ id, status })),
  });
  expect(await execute('listGoals', {})).toMatchObject(answered.goals);
  for (const { id } of answered.goals)
    expect(await execute('getTimeline', { id })).toMatchObject(answered.timelines[id]);
  expect(await execute('getSettings', {})).toMatchObject(answered.settings);
  expect(await execute('listSchedules', {})).toMatchObject(answered.schedules);
  expect(await execute('listConnections', {})).toMatchObject(answered.connections);
  expect(await execute('getWebhook', {})).toMatchObject(answered.webhook);
  for (const [name, value] of Object.entries(answered.secrets))
    expect(await services.secrets.get(name)).toBe(value);
  expect(services.folder.problems).toEqual([]);
});
