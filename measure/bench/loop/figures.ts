import { execFileSync } from 'node:child_process';
import { median, type Row } from '../row';
import { driveNativeGoal, startBareClient } from './bare-client';
import { largeRepository, sessionWithHistory } from './fixtures';
import { startGoalkeeper } from './goalkeeper';
import { startRig, type Rig, type Run } from './rig';

const RUNS = 10;
const ROUNDS = 8;

type Contender = { directory: string; drive: (run: Run) => Promise<unknown> };
type Clients = {
  rig: Rig;
  app: Awaited<ReturnType<typeof startGoalkeeper>>;
  bare: Awaited<ReturnType<typeof startBareClient>>;
};

async function withClients(
  major: 1 | 2,
  measure: (clients: Clients) => Promise<Row[]>,
  { config = {}, env = {} } = {},
) {
  const rig = await startRig(major, config);
  const [app, bare] = await Promise.all([startGoalkeeper(rig, env), startBareClient(rig)]);
  try {
    return (await measure({ rig, app, bare })).map((row) => ({
      ...row,
      figure: `${row.figure}, ${major}.x`,
    }));
  } finally {
    await Promise.all([app.stop(), bare.stop()]);
    await rig.stop();
  }
}

/** The contenders take turns, forwards and backwards, so that a drift of the machine or the server hits them alike. The first turn warms up. */
async function medianGaps(rig: Rig, contenders: Contender[]) {
  const gaps = contenders.map((): number[] => []);
  for (let turn = 0; turn <= RUNS; turn++) {
    const order = [...contenders.entries()];
    for (const [index, { directory, drive }] of turn % 2 === 0 ? order : order.toReversed()) {
      const run = rig.newRun(directory, ROUNDS);
      await drive(run);
      if (turn > 0) gaps[index]!.push(...run.gaps);
    }
  }
  return gaps.map(median);
}

async function elapsedMs(action: () => unknown) {
  const start = performance.now();
  await action();
  return performance.now() - start;
}

export const gap = (major: 1 | 2) =>
  withClients(major, async ({ rig, app, bare }) => {
    const directory = rig.server.project();
    const drives: Contender['drive'][] = [(run) => app.drive(run), (run) => bare.drive(run)];
    if (major === 2) drives.push((run) => driveNativeGoal(rig, run));
    const [value, baseline, native] = await medianGaps(
      rig,
      drives.map((drive) => ({ directory, drive })),
    );
    const rows: Row[] = [{ figure: 'Gap between rounds', value, baseline, unit: 'ms' }];
    return native
      ? [...rows, { figure: "Gap of OpenCode's own /goal", value: native, baseline: null, unit: 'ms' }]
      : rows;
  });

/** The bare client's row shows how much of the growth is OpenCode's own. */
export const history = (major: 1 | 2) =>
  withClients(major, async ({ rig, app, bare }) => {
    const directory = rig.server.project();
    const sessions = [
      await sessionWithHistory(rig, directory, 2_000),
      await sessionWithHistory(rig, directory, 20),
    ];
    const [value, baseline, bareValue, bareBaseline] = await medianGaps(
      rig,
      [app, bare].flatMap((client) =>
        sessions.map((id) => ({ directory, drive: (run: Run) => client.drive(run, id) })),
      ),
    );
    return [
      { figure: 'Gap with 2,000 messages', value, baseline, unit: 'ms' },
      {
        figure: "The bare client's gap with 2,000 messages",
        value: bareValue,
        baseline: bareBaseline,
        unit: 'ms',
      },
    ];
  });

/** OpenCode's own snapshots are off here, since in a large repository they would be most of the figure. */
export const repository = (major: 1 | 2) =>
  withClients(
    major,
    async ({ rig, app }) => {
      const large = largeRepository(rig, 50_000);
      const contenders = [large, rig.server.project()].map((directory) => ({
        directory,
        drive: (run: Run) => app.drive(run),
      }));
      const [value, small] = await medianGaps(rig, contenders);
      const statuses = [];
      for (let i = 0; i < 9; i++)
        statuses.push(await elapsedMs(() => execFileSync('git', ['status'], { cwd: large })));
      return [{ figure: 'Gap with 50,000 files', value, baseline: small + median(statuses), unit: 'ms' }];
    },
    { config: { snapshot: false } },
  );

export const auditor = (major: 1 | 2) =>
  withClients(major, async ({ rig, app }) => {
    const run = rig.newRun(rig.server.project(), 50);
    await app.drive(run);
    return [
      {
        figure: 'Auditor input at round 50',
        value: run.auditBytes[49],
        baseline: run.auditBytes[1],
        unit: 'bytes',
      },
    ];
  });

export const crowd = (major: 1 | 2) =>
  withClients(major, async ({ rig, app, bare }) => {
    const seconds = async (client: Pick<Contender, 'drive'>, goals: number) => {
      const directory = rig.server.project();
      const runs = Array.from({ length: goals }, () => rig.newRun(directory, 5));
      return (await elapsedMs(() => Promise.all(runs.map((run) => client.drive(run))))) / 1_000;
    };
    // Whoever came first would otherwise pay for warming the server up.
    for (const client of [app, bare]) await seconds(client, 8);
    // It goes on warming up for minutes, so each has a turn before the other and one after.
    const times = new Map([app, bare].map((client): [object, number] => [client, 0]));
    for (const client of [app, bare, bare, app])
      times.set(client, times.get(client)! + (await seconds(client, 50)) / 2);
    return [
      {
        figure: '50 goals of 5 rounds at once',
        value: times.get(app)!,
        baseline: times.get(bare)!,
        unit: 's',
      },
    ];
  });

export const endurance = (major: 1 | 2) =>
  withClients(
    major,
    async ({ rig, app }) => {
      const directory = rig.server.project();
      const memoryAfter = async (batches: number, report: number) => {
        for (let batch = 0; batch < batches; batch++)
          await Promise.all([1, 2, 3, 4].map(() => app.drive(rig.newRun(directory, 25))));
        process.kill(app.serving.pid, 'SIGUSR2');
        await app.serving.says(`memory ${report} `);
      };
      await memoryAfter(2, 1);
      await memoryAfter(18, 2);
      const { stdout } = await app.serving.stop();
      const [early, late] = [...stdout.matchAll(/^memory \d (.*)/gm)].map(([, json]) => JSON.parse(json));
      const row = (figure: string, field: string) => ({
        figure,
        value: late[field] / 2 ** 20,
        baseline: early[field] / 2 ** 20,
        unit: 'MB',
      });
      return [row('Memory after 2,000 rounds', 'rss'), row('Heap in use after 2,000 rounds', 'heapUsed')];
    },
    {
      config: { snapshot: false },
      env: { NODE_OPTIONS: `--expose-gc --import ${new URL('report-memory.js', import.meta.url).href}` },
    },
  );
