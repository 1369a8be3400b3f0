import type { Command } from 'commander';
import { hasDisplay } from '../../../scripts/electron.js';
import { connectToHost, type HostClient } from '../../main/control/socket/client';
import { Refusal } from '../../shared/errors';
import type { Context } from '../context';
import { findGoal } from '../find-goal';
import { addServerFlag, serverOf, type PlaceFlags } from '../input/place';
import { launchApp } from '../launch-app';

interface OpenFlags extends PlaceFlags {
  sample?: boolean;
}

const NO_DISPLAY = `There is no display to open the window on. These need none:
  goalkeeper run "Make the tests pass" --check "npm test"   one goal, in this terminal
  goalkeeper serve                                          keep running, for "goalkeeper start"
  goalkeeper demo                                           a scripted sample; needs no key
  goalkeeper --help                                         all commands`;

export function addOpenCommand(program: Command, context: Context): void {
  addServerFlag(program.command('open [id]').description('open the window, as "goalkeeper" alone does'))
    .option('--sample', 'run the scripted sample goal in it')
    .action((id: string | undefined, flags: OpenFlags) => open(context, id, flags));
}

async function open(context: Context, id: string | undefined, flags: OpenFlags): Promise<void> {
  const server = serverOf(flags, context.env);
  const running = await connectToHost(context.dataDir);
  if (!running && !hasDisplay(context.env)) throw new Refusal('unavailable', NO_DISPLAY);
  if (running && server)
    throw new Refusal(
      'conflict',
      'Goalkeeper is already running. Add the server with "goalkeeper connection add".',
    );
  const app = running ?? (await launchApp(context, server));
  try {
    const { kind, pid } = app.address;
    if (kind !== 'app')
      throw new Refusal(
        'conflict',
        `"goalkeeper ${kind}" (process ${pid}) is running, and has no window. Stop it and try again: its goals go on in the app.`,
      );
    await app.openWindow(await goalToShow(app, id, flags));
    context.output.result(
      { status: 'open', pid },
      () => 'Goalkeeper is open. Closing its window keeps goals running.',
    );
  } finally {
    app.close();
  }
}

async function goalToShow(
  { execute }: HostClient,
  id: string | undefined,
  { sample }: OpenFlags,
): Promise<string | undefined> {
  if (sample) return (await execute('startSampleGoal', {})).id;
  return id === undefined ? undefined : (await findGoal(execute, id)).id;
}
