import { EventEmitter, once } from 'node:events';
import { connectToHost } from '../../../src/main/control/socket/client';
import { createCli } from '../../../test/support/cli';
import type { Rig, Run } from './rig';

/** The built `goalkeeper serve`, in a process of its own. */
export async function startGoalkeeper({ server }: Rig, env = {}) {
  const cli = createCli({ env: { ...server.env, ...env } });
  const endings = new EventEmitter().setMaxListeners(0);
  async function serve() {
    const serving = await cli.serve(['--server', server.endpoint.url]);
    const host = (await connectToHost(cli.dataDir))!;
    await host.subscribe((event) => {
      for (const { id, status } of event.type === 'goals' ? event.changed : [])
        if (status !== 'active') endings.emit(id);
    });
    return { serving, host };
  }
  const app = {
    cli,
    ...(await serve()),
    async restart() {
      app.host.close();
      await app.serving.stop();
      Object.assign(app, await serve());
    },
    /** For a goal that has just been started. */
    ended: (id: string) => once(endings, id).then(() => app.host.execute('getGoal', { id })),
    async drive({ objective, directory, rounds }: Run, sessionId?: string) {
      const { id } = await app.host.execute('startGoal', {
        objective,
        directory,
        sessionId,
        shareFolder: true,
        limits: { maxRounds: rounds },
      });
      const goal = await app.ended(id);
      if (goal.status !== 'complete' || goal.rounds !== rounds)
        throw new Error(`A goal ended as ${goal.reason} in round ${goal.rounds}: ${goal.note}`);
    },
    async stop() {
      app.host.close();
      await cli.dispose();
    },
  };
  await app.host.execute('updateSettings', {
    minRoundIntervalMs: 0,
    maxConcurrentGoals: 50,
    verifier: false,
    notifyOnCompletion: false,
  });
  return app;
}
