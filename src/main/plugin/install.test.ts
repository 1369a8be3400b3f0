import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { installPlugin, pluginStatus, removePlugin } from './install';

function setUp(files) {
  const home = mkdtempSync(join(tmpdir(), 'goalkeeper-plugin-'));
  onTestFinished(() => rmSync(home, { recursive: true }));
  const config = join(home, '.config', 'opencode');
  mkdirSync(join(config, 'plugins'), { recursive: true });
  for (const [path, text] of Object.entries(files)) writeFileSync(join(config, path), text);
  const contents = () =>
    readdirSync(config, { recursive: true })
      .map((path) => join(config, path))
      .map((path) => [path, statSync(path).isFile() && readFileSync(path, 'utf8')]);
  return { env: { HOME: home }, contents };
}

test('installing twice is harmless, and removing leaves the config as it was', async () => {
  const { env, contents } = setUp({
    'opencode.jsonc': '// mine\r\n{ "plugin": ["other"], }',
    'plugins/other.js': '',
  });
  const before = contents();
  await installPlugin(env, '/data');
  expect(await installPlugin(env, '/data')).toMatchObject({ installed: true });
  expect(contents()).toEqual(expect.arrayContaining(before));
  expect(await removePlugin(env)).toMatchObject({ installed: false });
  expect(contents()).toEqual(before);
});

test("the data folder's path stays text in the plugin's source", async () => {
  const { env } = setUp({});
  const dataDir = join(tmpdir(), `it's "$&" \\ here`);
  const { paths } = await installPlugin(env, dataDir);
  expect(readFileSync(paths[0], 'utf8')).toContain(`= ${JSON.stringify(dataDir)};`);
});

test("someone else's file of the same name is neither replaced nor removed", async () => {
  const { env, contents } = setUp({ 'plugins/goalkeeper.ts': 'export const mine = 1;' });
  const before = contents();
  await expect(installPlugin(env, '/data')).rejects.toThrow(/left alone/);
  await expect(removePlugin(env)).rejects.toThrow(/left alone/);
  expect(await pluginStatus(env)).toMatchObject({ installed: false });
  expect(contents()).toEqual(before);
});
