import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { attachCommand } from './attach-command';

const endpoint = { url: 'http://127.0.0.1:4096', username: 'opencode', password: 'hunter2' };
const target = { sessionId: 'ses_1', directory: "/it's a $(folder)" };

test.each([
  ['reads our own file', true],
  ['asks the person', false],
])('the line %s for the password, and passes each word whole', (_, ours) => {
  const folder = mkdtempSync(join(tmpdir(), "goalkeeper's attach "));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const managed = { binary: join(folder, 'opencode'), passwordFile: join(folder, 'password') };
  writeFileSync(managed.binary, '#!/bin/sh\nprintf "%s\\n" "$OPENCODE_SERVER_PASSWORD" "$@"', {
    mode: 0o755,
  });
  writeFileSync(managed.passwordFile, 'hunter2');

  const line = attachCommand(
    { opencode: { version: '1.19.5' }, endpoint, ...(ours && { managed }) },
    target,
    'linux',
  );
  expect(line).not.toContain('hunter2');
  const env = { PATH: `${folder}:${process.env.PATH}` };
  const printed = execFileSync('sh', ['-c', line], {
    env,
    input: ours ? '' : 'hunter2\n',
    stdio: 'pipe',
    encoding: 'utf8',
  });
  expect(printed.trim().split('\n')).toEqual([
    'hunter2',
    'attach',
    endpoint.url,
    '--session',
    'ses_1',
    '--dir',
    target.directory,
  ]);
});

test('on Windows the line is for PowerShell', () => {
  const managed = { binary: 'C:\\opencode.exe', passwordFile: "C:\\O'Neil\\password" };
  expect(attachCommand({ opencode: { version: '2.2.5' }, endpoint, managed }, target, 'win32')).toBe(
    "$env:OPENCODE_PASSWORD = Get-Content -Raw -LiteralPath 'C:\\O''Neil\\password'; " +
      "& 'C:\\opencode.exe' '--server' 'http://127.0.0.1:4096' '--session' 'ses_1'",
  );
});
