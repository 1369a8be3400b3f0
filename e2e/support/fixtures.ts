import { test as base } from '@playwright/test';
import { startScriptedModel, type Script } from '../../src/sample/scripted-model';
import { startOpenCode } from '../../test/support/opencode';
import { isJudge, verdict } from '../../test/support/scripting';
import { App } from './app';

export { expect } from '@playwright/test';
export { App, isJudge, verdict };

/** The agent says that it is done, and every judge agrees. */
export const agreeable: Script = (request) => (isJudge(request) ? verdict('complete') : 'Done.');

/** The agent's turn never ends. */
export const endless: Script = () => ({ text: 'Working on it.', hold: true });

export const LINUX_ONLY = "It drives Linux's desktop services.";

/** Starts a goal in a project of its own, with a check that passes. */
export function startGoal(app: App, { server }: World, objective: string) {
  return app.execute('startGoal', {
    directory: server.project(),
    objective,
    checks: [{ command: 'exit 0' }],
  });
}

export interface WorldOptions {
  major?: 1 | 2;
  script?: Script;
  /** Merged into OpenCode's offline configuration. */
  config?: Record<string, unknown>;
  env?: Record<string, string>;
  dataDir?: string;
}

export type World = Awaited<ReturnType<typeof startWorld>>;

/** A scripted model, a real OpenCode, and the app pointed at it but not yet launched. */
export async function startWorld({ major = 1, script = agreeable, config, env, dataDir }: WorldOptions = {}) {
  const model = await startScriptedModel(script);
  const server = await startOpenCode({ major, modelUrl: model.url, config });
  const newApp = (dataDir?: string) =>
    new App({ args: ['--server', server.endpoint.url], env: { ...server.env, ...env }, dataDir });
  const app = newApp(dataDir);
  return {
    model,
    server,
    app,
    newApp,
    async stop() {
      await app.dispose();
      await Promise.all([server.stop(), model.stop()]);
    },
  };
}

/** A world whose app is open, for a file's tests to share from `beforeAll`. */
export async function launchWorld(options: WorldOptions = {}) {
  const world = await startWorld(options);
  await world.app.launch();
  await world.app.execute('updateSettings', { minRoundIntervalMs: 0 });
  return world;
}

/** `world` is one OpenCode for all tests: 2.x, which costs less to start. `app` is a fresh data folder for each, not yet launched. */
export const test = base.extend<{ app: App }, { world: World }>({
  world: [
    // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
    async ({}, provide) => {
      const world = await startWorld({ major: 2 });
      await provide(world);
      await world.stop();
    },
    { scope: 'worker', timeout: 180_000 },
  ],
  async app({ world }, provide, testInfo) {
    world.model.setScript(agreeable);
    const app = world.newApp();
    await provide(app);
    if (testInfo.status !== testInfo.expectedStatus) await testInfo.attach('log', { body: app.log() });
    await app.dispose();
  },
});
