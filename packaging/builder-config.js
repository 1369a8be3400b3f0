import { join } from 'node:path';
import { root } from '../scripts/run.js';

/** On Linux, `goalkeeper` is the command line. */
export const LINUX_EXECUTABLE = 'goalkeeper-app';

const icon = join(root, 'resources', 'icon.png');
const commandLine = (file) => [{ from: join(root, 'packaging', 'bin', file), to: `bin/${file}` }];

/** @type {import('electron-builder').Configuration} */
export const config = {
  appId: 'app.goalkeeper.desktop',
  artifactName: 'goalkeeper-${version}-${os}-${arch}.${ext}',
  npmRebuild: false,
  // The window is in English, and each of Chromium's other languages takes about a megabyte.
  electronLanguages: ['en', 'en-US'],
  // Both hold programs, which the system cannot start from inside the archive.
  asarUnpack: ['node_modules/node-notifier/**', 'node_modules/opencode-*/**'],
  electronFuses: {
    // The command line runs on it, and so does the sample's check where Node is not installed.
    runAsNode: true,
    enableNodeOptionsEnvironmentVariable: false,
    enableNodeCliInspectArguments: false,
    enableEmbeddedAsarIntegrityValidation: true,
    onlyLoadAppFromAsar: true,
    grantFileProtocolExtraPrivileges: false,
    // Changing a fuse breaks the signature without which Apple's processors run nothing.
    resetAdHocDarwinSignature: true,
  },
  mac: {
    target: 'dmg',
    icon,
    category: 'public.app-category.developer-tools',
    extraResources: commandLine('goalkeeper'),
  },
  win: { target: 'nsis', icon, extraResources: commandLine('goalkeeper.cmd') },
  // deb.js makes the package from this folder.
  linux: { target: 'dir', icon, executableName: LINUX_EXECUTABLE, extraResources: commandLine('goalkeeper') },
};
