import { join } from 'node:path';
import { expect, it } from 'vitest';
import { autostartEntry, launchAgentEntry } from './login-entry';

it('quotes a command as the Desktop Entry format asks', () => {
  const { path, text } = autostartEntry('goalkeeper', ['/My Apps/run', '100% "$HOME" a\\b'], {
    XDG_CONFIG_HOME: '/config',
  });
  expect(path).toBe(join('/config', 'autostart', 'goalkeeper.desktop'));
  expect(text).toContain(String.raw`Exec="/My Apps/run" "100%% \\"\\$HOME\\" a\\\\b"`);
});

it('keeps a path as text in a launch agent', () => {
  expect(launchAgentEntry('goalkeeper', ['/R&D/<app>']).text).toContain(
    '<array><string>/R&amp;D/&lt;app&gt;</string></array>',
  );
});
