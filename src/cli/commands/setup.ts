import { Option, type Command } from 'commander';
import type { PluginStatus } from '../../shared/commands/plugin';
import type { Diagnosis } from '../../shared/connection';
import type { Tone } from '../../shared/status';
import type { Context } from '../context';
import { EXIT } from '../exit-codes';
import { addPlaceFlags, addServerFlag, placeOf, serverOf, type PlaceFlags } from '../input/place';
import { withHost } from '../reach';
import { indent, lines, shortPath, table, type Style } from '../views/style';

const TONES: Record<Diagnosis['state'], Tone> = { ok: 'done', warning: 'attention', problem: 'failed' };

const PLUGIN_COMMANDS = [
  ['install', 'installPlugin', "add it to OpenCode's configuration"],
  ['remove', 'removePlugin', 'take it out again'],
  ['status', 'getPluginStatus', 'say whether it is installed'],
] as const;

interface DoctorFlags extends PlaceFlags {
  try?: boolean;
  model?: string;
  auditor?: string;
}

export function addSetupCommands(program: Command, context: Context): void {
  const plugin = program
    .command('plugin')
    .description('start goals from inside OpenCode, with /goal or /keep');
  for (const [name, command, description] of PLUGIN_COMMANDS)
    plugin
      .command(name)
      .description(description)
      .action(async () => {
        context.output.result(
          await withHost(context, 'passive', ({ execute }) => execute(command, {})),
          pluginView,
        );
        if (name !== 'status') context.output.note('Restart OpenCode for this to take effect.');
      });

  addServerFlag(
    addPlaceFlags(program.command('doctor').description('check the set-up, and say how to fix it'))
      .option('--try', 'also make one tiny real call as the worker, and one as the auditor')
      .addOption(new Option('--model <provider/model>', 'try this worker').implies({ try: true }))
      .addOption(new Option('--auditor <provider/model>', 'try this auditor').implies({ try: true })),
  ).action(async (flags: DoctorFlags) => {
    const need = { otherwise: 'passive', server: serverOf(flags, context.env) } as const;
    const found = await withHost(context, need, async (host) => {
      const place = await placeOf(host, flags);
      const findings = await host.execute('diagnose', place);
      if (!flags.try) return findings;
      const { model, auditor } = flags;
      return [...findings, ...(await host.execute('tryModels', { ...place, model, auditor }))];
    });
    context.output.result(found, diagnosesView);
    if (found.some(({ state }) => state === 'problem')) context.exitCode = EXIT.error;
  });
}

function pluginView({ installed, paths }: PluginStatus, style: Style): string {
  if (!installed) return 'The plugin is not installed.';
  return lines('The plugin is installed.', ...paths.map((path) => indent(style.dim(shortPath(path)))));
}

function diagnosesView(diagnoses: Diagnosis[], style: Style): string {
  const rows = diagnoses.flatMap(({ topic, state, detail, remedy, command, offer }) => [
    [style.marked(TONES[state], topic), detail],
    ...(remedy ? [['', remedy]] : []),
    ...(command ? [['', `${style.dim('→')} ${command}`]] : []),
    ...(offer ? [['', `${style.dim('→')} goalkeeper config set auditor off`]] : []),
  ]);
  return lines(...table(rows));
}
