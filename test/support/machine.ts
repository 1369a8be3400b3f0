import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { createConnections, type ConnectionsOptions } from '../../src/main/opencode/connections';
import { installedPaths } from '../../src/main/opencode/hosting/binaries';
import { listProcesses } from '../../src/main/opencode/hosting/processes';
import { openConfStore } from '../../src/main/storage/conf-store';
import { DataFolder } from '../../src/main/storage/data-folder';
import { createDisk } from '../../src/main/storage/disk';
import { createSecrets } from '../../src/main/storage/secrets';
import { createLocalShell } from '../../src/main/system/local-shell';
import { createSystemClock } from '../../src/main/system/system-clock';
import { offlineEnv } from '../../src/sample/offline-opencode';
import { opencodeBinary } from './binaries';

/** A person's machine for the length of one test: a home, a data folder, and no OpenCode on the PATH yet. */
export function newMachine(major: 1 | 2, modelUrl: string, config?: Record<string, unknown>) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'goalkeeper-machine-')));
  onTestFinished(() => rmSync(root, { recursive: true, force: true, maxRetries: 5 }));
  const [home, bin, dataDir] = [join(root, 'home'), join(root, 'bin'), join(root, 'data')];
  mkdirSync(bin);
  const offline = offlineEnv({ major, home, modelUrl, config });
  const without = offline
    .PATH!.split(delimiter)
    .filter((PATH) => installedPaths({ PATH, HOME: home }).length === 0);
  const env = { ...offline, PATH: [bin, ...without].join(delimiter) };
  const command = join(bin, 'opencode');

  return {
    root,
    home,
    dataDir,
    env,
    /** Where `opencode` is on its PATH, once installed. */
    command,
    async install(version: 1 | 2 | null) {
      rmSync(command, { force: true });
      if (version) symlinkSync(await opencodeBinary(version), command);
    },
    /** The servers that run from the installed command. */
    servers: async () =>
      (await listProcesses()).filter(({ commandLine }) => commandLine.startsWith(`${command} serve`)),
    /** Goalkeeper's connections alone. They stop when the test ends. */
    connections(options: Partial<ConnectionsOptions> = {}) {
      const clock = createSystemClock(() => {});
      const log = { info() {}, warn() {}, error() {} };
      const folder = new DataFolder(dataDir, createDisk(openConfStore), clock);
      const localShell = createLocalShell({ env, log });
      const secrets = createSecrets(folder, null);
      const connections = createConnections({
        folder,
        clock,
        log,
        env,
        localShell,
        secrets,
        server: null,
        ...options,
      });
      onTestFinished(() => connections.stop().finally(() => clock.stop()));
      return connections;
    },
  };
}
