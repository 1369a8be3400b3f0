import { randomUUID } from 'node:crypto';
import type { commands } from '../shared/commands';
import type { Handlers } from '../shared/commands/define';
import { broadcastChanges } from './control/broadcast';
import { watchDailyBudget } from './control/daily-budget-watch';
import { changeHandlers } from './control/handlers/changes';
import { connectionHandlers } from './control/handlers/connections';
import { goalQueryHandlers } from './control/handlers/goal-queries';
import { goalHandlers } from './control/handlers/goals';
import { startLandings } from './control/handlers/landing';
import { pluginHandlers } from './control/handlers/plugin';
import { projectHandlers } from './control/handlers/project';
import { proofHandlers } from './control/handlers/proof';
import { settingsHandlers } from './control/handlers/settings';
import { sourceHandlers } from './control/handlers/sources';
import { startHandlers } from './control/handlers/start';
import { undoHandlers } from './control/handlers/undo';
import { keepGoalsWithTheirServer } from './control/named-server';
import type { Services } from './control/services';
import { createExecute } from './control/table';
import { Loop } from './loop/loop';
import { startAnnouncements } from './notify/announcements';
import { createConnections } from './opencode/connections';
import { createProver } from './proof';
import type { Runtime, RuntimeOptions } from './runtime-api';
import { startSchedules } from './schedules/scheduler';
import { DataFolder } from './storage/data-folder';
import { createDisk } from './storage/disk';
import { GoalStore } from './storage/goal-store';
import { createSecrets } from './storage/secrets';
import { SettingsStore } from './storage/settings-store';
import { Emitter } from './system/emitter';
import { createLocalShell } from './system/local-shell';
import { createSystemClock } from './system/system-clock';

/** Wires the parts of one data folder together. The caller must own that folder. */
export async function startRuntime(options: RuntimeOptions): Promise<Runtime> {
  const { log, env, server, passive = false } = options;
  const woke = new Emitter<void>();
  const clock = createSystemClock(() => woke.emit());
  const folder = new DataFolder(options.dataDir, createDisk(options.openStore), clock);
  folder.problemsChanged.on((problems) => problems.slice(-1).forEach((problem) => log.warn(problem)));
  // Opened first: a folder from a newer version is refused before anything in it is touched.
  const settings = new SettingsStore(folder, randomUUID);
  const goals = new GoalStore(folder, clock, () => settings.get().dailyCostBudget);
  const secrets = createSecrets(folder, options.keychain);
  const localShell = createLocalShell({ env, log });
  const connections = createConnections({ folder, clock, log, env, secrets, localShell, server, passive });
  const prover = createProver({ folder, log, env });
  const execute = createExecute(() => handlers);
  const services: Services = {
    folder,
    clock,
    log,
    env,
    secrets,
    localShell,
    goals,
    settings,
    connections,
    prover,
    events: new Emitter(),
    woke,
    execute,
  };

  const loop = new Loop(services, broadcastChanges(services));
  const announcements = startAnnouncements(services, options.notifier, { passive });
  const schedules = startSchedules(services, { passive });
  const landings = startLandings(services);
  const handlers: Handlers<typeof commands> = {
    ...startHandlers(services),
    ...goalQueryHandlers(services, loop),
    ...goalHandlers(services, loop),
    ...settingsHandlers(services),
    ...connectionHandlers(services),
    ...proofHandlers(services),
    ...changeHandlers(services),
    ...undoHandlers(services, loop, { passive }),
    ...sourceHandlers(services),
    ...projectHandlers(services),
    ...pluginHandlers(services),
    ...landings.handlers,
    ...schedules.handlers,
    ...announcements.handlers,
  };
  if (!passive) {
    keepGoalsWithTheirServer(services, server);
    loop.start();
  }
  const unwatchSettings = settings.watch(clock);
  const unwatchBudget = watchDailyBudget(services);
  woke.on(() => {
    connections.wake();
    loop.markAll();
  });

  return {
    services,
    execute,
    async stop() {
      unwatchSettings();
      unwatchBudget();
      schedules.stop();
      await Promise.all([loop.stop(), landings.stop(), connections.stop(), announcements.stop()]);
      clock.stop();
    },
  };
}
