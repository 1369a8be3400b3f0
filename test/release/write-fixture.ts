import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { startSharedServer } from '../support/shared-server';
import { buildRelease } from './build';
import { killReleaseInEachPhase } from './killed';

/** `npx tsx test/release/write-fixture.ts FOLDER`: how `test/fixtures/data/0.1.0-killed` was made. */

const RECORDS =
  /^(goals\/\w+\/(goal|timeline|objective)[\w.]+|(settings|finished-index|cleared-today)[\w.]+)$/;

const target = process.argv[2];
if (!target) throw new Error('Name the folder to write.');
const release = buildRelease();
const shared = await startSharedServer({ major: 2 });
const { goals, dataDir, dispose } = await killReleaseInEachPhase(release, shared);

const places = Object.entries(goals).map(
  ([phase, { directory }]) => [directory, `/projects/${phase}`] as const,
);
for (const path of readdirSync(dataDir, { recursive: true, encoding: 'utf8' }).filter((one) =>
  RECORDS.test(one),
)) {
  const text = readFileSync(join(dataDir, path), 'utf8').replaceAll(dataDir, '/data');
  const file = join(target, 'folder', path);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(
    file,
    places.reduce((all, [from, to]) => all.replaceAll(from, to), text),
  );
}

const copy = mkdtempSync(join(tmpdir(), 'goalkeeper-released-'));
cpSync(join(target, 'folder'), copy, { recursive: true });
const { startTestRuntime } = await import(join(release, 'test', 'support', 'runtime.ts'));
const reader = await startTestRuntime({ dataDir: copy, passive: true });
const listed: { id: string }[] = await reader.execute('listGoals', {});
const timelines = listed.map(async ({ id }) => [id, await reader.execute('getTimeline', { id })]);
const answers = {
  goals: listed,
  timelines: Object.fromEntries(await Promise.all(timelines)),
  settings: await reader.execute('getSettings', {}),
  schedules: [],
  connections: [{ id: 'local' }],
  webhook: await reader.execute('getWebhook', {}),
  secrets: {},
};
writeFileSync(join(target, 'answers.json'), `${JSON.stringify(answers, null, 2)}\n`);
await Promise.all([reader.dispose(), dispose(), shared.stop()]);
rmSync(release, { recursive: true });
