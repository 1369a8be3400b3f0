import type { Command } from 'commander';
import { loadExeca } from '../../main/opencode/hosting/load-execa';
import type { Context } from '../context';
import { EXIT } from '../exit-codes';
import { addPlaceFlags, placeOf, type PlaceFlags } from '../input/place';
import { withHost } from '../reach';

export function addOpenCodeCommand(program: Command, context: Context): void {
  const command = program
    .command('opencode [session]')
    .description("open OpenCode's own interface on Goalkeeper's server, where /goal works");
  addPlaceFlags(command).action(async (sessionId: string | undefined, flags: PlaceFlags) => {
    const attachCommand = await withHost(context, 'refuse', async (host) =>
      host.execute('getInterfaceCommand', { ...(await placeOf(host, flags)), sessionId }),
    );
    if (context.output.json || !process.stdout.isTTY) {
      context.output.result({ attachCommand }, (plain) => plain.attachCommand);
      return;
    }
    const shell = process.platform === 'win32' ? 'powershell.exe' : true;
    const execa = await loadExeca();
    const { exitCode } = await execa(attachCommand, { shell, stdio: 'inherit', reject: false });
    context.exitCode = exitCode ?? EXIT.error;
  });
}
