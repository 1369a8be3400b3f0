import type { Command } from 'commander';
import type { Context } from '../context';
import { addServerFlag, serverOf, type PlaceFlags } from '../input/place';
import { stopRequested } from '../signals';
import { lines, shortPath } from '../views/style';

export function addServeCommand(program: Command, context: Context): void {
  addServerFlag(
    program.command('serve').description('run Goalkeeper with no window, until it is stopped'),
  ).action((flags: PlaceFlags) => serve(context, flags));
}

async function serve(context: Context, flags: PlaceFlags): Promise<void> {
  const { output, dataDir, env } = context;
  const server = serverOf(flags, env);
  const stopped = stopRequested();
  const { startHeadless } = await import('../headless');
  const runtime = await startHeadless(context, { kind: 'serve', server });
  try {
    output.result({ status: 'ready', pid: process.pid, dataDir }, (_, style) =>
      lines(
        `Goalkeeper is ready, with its data in ${shortPath(dataDir)}. Ctrl-C stops it.`,
        `${style.dim('→')} goalkeeper start "Make the tests pass" --check "npm test"`,
      ),
    );
    for (const problem of runtime.services.folder.problems) output.note(problem);
    // A server that is down may come back, so warn and keep running.
    if (server)
      void runtime.execute('reconnect', {}).then(
        ({ problem }) => problem && output.note(problem),
        () => {},
      );
    await stopped;
    output.note('Stopping. Active goals go on at the next start.');
  } finally {
    await runtime.stop();
  }
}
