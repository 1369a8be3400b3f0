import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { openConfStore } from './conf-store';
import { DataFolder } from './data-folder';
import { createDisk } from './disk';
import { createSecrets } from './secrets';

const keychain = {
  available: async () => true,
  encrypt: async (text: string) => Buffer.from(text).reverse(),
  decrypt: async (data: Buffer) => data.reverse().toString(),
};

function newFolder() {
  const root = mkdtempSync(join(tmpdir(), 'goalkeeper-secrets-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const files = () => readdirSync(root).map((name) => join(root, name));
  const stored = () =>
    files()
      .map((path) => readFileSync(path, 'utf8'))
      .join();
  return { folder: new DataFolder(root, createDisk(openConfStore), Date), files, stored };
}

test.each([null, { ...keychain, available: async () => false }])(
  'with no keychain, only the user can read the file',
  async (none) => {
    const { folder, files } = newFolder();
    expect(await createSecrets(folder, none).set('a', 'hunter2')).toBe('file');
    expect(await createSecrets(folder, keychain).get('a')).toBe('hunter2');
    expect(new Set(files().map((path) => statSync(path).mode & 0o777))).toEqual(new Set([0o600]));
  },
);

test('a secret that moves to the keychain leaves no clear copy behind', async () => {
  const { folder, stored } = newFolder();
  await createSecrets(folder, null).set('a', 'hunter2');
  const secrets = createSecrets(folder, keychain);
  expect(await secrets.set('a', 'hunter2')).toBe('keychain');
  expect(stored()).not.toContain('hunter2');
  expect(await secrets.get('a')).toBe('hunter2');
  await secrets.remove('a');
  expect(await secrets.get('a')).toBeNull();
});

test('a runtime that cannot decrypt says why', async () => {
  const { folder } = newFolder();
  await createSecrets(folder, keychain).set('a', 'hunter2');
  await expect(createSecrets(folder, null).get('a')).rejects.toThrow('only the desktop app');
  const locked = { ...keychain, decrypt: () => Promise.reject(new Error('locked')) };
  await expect(createSecrets(folder, locked).get('a')).rejects.toThrow('Unlock the keychain');
});
