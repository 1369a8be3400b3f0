import { homedir } from 'node:os';
import { join } from 'node:path';

export interface LoginEntry {
  path: string;
  text: string;
}

/** The Desktop Entry format quotes an argument, then escapes the whole value as a string once more. */
function desktopArgument(argument: string): string {
  const quoted = `"${argument.replace(/["`$\\]/g, '\\$&')}"`;
  return quoted.replaceAll('\\', '\\\\').replaceAll('\n', '\\n').replaceAll('%', '%%');
}

export function autostartEntry(name: string, command: string[], env: NodeJS.ProcessEnv): LoginEntry {
  const lines = [
    '[Desktop Entry]',
    'Type=Application',
    'Name=Goalkeeper',
    'Comment=Keeps your OpenCode goals running',
    `Exec=${command.map(desktopArgument).join(' ')}`,
    'Terminal=false',
  ];
  const config = env.XDG_CONFIG_HOME || join(homedir(), '.config');
  return { path: join(config, 'autostart', `${name}.desktop`), text: `${lines.join('\n')}\n` };
}

/** Unlike a login item, a launch agent takes arguments, and so also starts an app installed through npm. */
export function launchAgentEntry(name: string, command: string[]): LoginEntry {
  const string = (text: string): string =>
    `<string>${text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;')}</string>`;
  const lines = [
    '<?xml version="1.0" encoding="UTF-8"?>',
    '<plist version="1.0"><dict>',
    `<key>Label</key>${string(name)}`,
    `<key>ProgramArguments</key><array>${command.map(string).join('')}</array>`,
    '<key>ProcessType</key><string>Interactive</string>',
    '<key>RunAtLoad</key><true/>',
    '</dict></plist>',
  ];
  return { path: join(homedir(), 'Library', 'LaunchAgents', `${name}.plist`), text: `${lines.join('\n')}\n` };
}
