import { expect, it } from 'vitest';
import { canDetach } from './processes';

it.each([
  ['win32', String.raw`C:\Users\Jo Doe\AppData\Roaming\npm\opencode.CMD`, false],
  ['win32', String.raw`C:\tools\opencode.bat`, false],
  ['win32', String.raw`C:\tools.cmd\opencode.exe`, true],
  ['linux', '/usr/bin/opencode.cmd', true],
] as const)('on %s, %s is started detached: %s', (platform, program, detached) => {
  expect(canDetach(program, platform)).toBe(detached);
});
