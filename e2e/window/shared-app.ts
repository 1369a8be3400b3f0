import { expect, test } from '@playwright/test';
import type { Script } from '../../src/sample/scripted-model';
import type { InputOf } from '../../src/shared/commands';
import { agreeable, isJudge, launchWorld, verdict, type World, type WorldOptions } from '../support/fixtures';
import { openGoal } from './helpers';

/** One app and one OpenCode for a file. Each test starts with no goals, no draft and an agreeable model. */
export function shareApp(options: WorldOptions = {}) {
  let world: World;
  let errors: string[] = [];

  test.beforeAll(async () => {
    world = await launchWorld({ major: 2, ...options });
    const windows = world.app.electron.context();
    windows.on('weberror', (thrown) => errors.push(thrown.error().message));
    windows.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
  });
  test.afterAll(() => world.stop());
  test.afterEach(async () => {
    const { app, model } = world;
    for (const { id } of await app.execute('listGoals', {}))
      await expect(async () => app.execute('clearGoal', await app.at(id))).toPass();
    model.setScript(agreeable);
    await app.page.evaluate(() => localStorage.clear());
    await app.page.reload();
    const seen = errors;
    errors = [];
    expect(seen).toEqual([]);
  });

  const start = (objective: string, more: Partial<InputOf<'startGoal'>> = {}) =>
    world.app.execute('startGoal', {
      objective,
      checks: [{ command: 'exit 0' }],
      baseline: false,
      ...more,
      directory: more.directory ?? world.server.project(),
    });

  return {
    get world() {
      return world;
    },
    get app() {
      return world.app;
    },
    get page() {
      return world.app.page;
    },
    start,
    /** Starts a goal as the command line would, and opens it in the window. */
    async open(objective: string, more: Partial<InputOf<'startGoal'>> = {}) {
      const goal = await start(objective, more);
      await openGoal(world.app.page, goal.title);
      return goal;
    },
    /** Scripts the agent. Every judge says that the work is complete, unless one is given. */
    script(worker: Script, judge: Script = () => verdict('complete')) {
      world.model.setScript((request) => (isJudge(request) ? judge(request) : worker(request)));
    },
    /** The one goal that the test has started from the window. */
    async onlyGoal() {
      await expect.poll(() => world.app.execute('listGoals', {})).toHaveLength(1);
      return (await world.app.execute('listGoals', {}))[0];
    },
    /** Answers the next native file or folder picker. */
    pick(path: string) {
      return world.app.electron.evaluate(({ dialog }, picked) => {
        dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [picked] });
      }, path);
    },
  };
}
