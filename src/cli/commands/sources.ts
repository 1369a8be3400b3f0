import type { Command } from 'commander';
import type { Catalog } from '../../shared/catalog';
import type { Draft } from '../../shared/commands/sources';
import { formatClockTime } from '../../shared/format';
import { canWork } from '../../shared/model-choice';
import type { Context } from '../context';
import { addPlaceFlags, placeOf, type PlaceFlags } from '../input/place';
import { givenText } from '../input/text';
import { withHost } from '../reach';
import { indent, lines, paragraphs, table, type Style } from '../views/style';

export function addDraftCommand(program: Command, context: Context): void {
  const { output } = context;
  addPlaceFlags(
    program.command('draft <idea>').description('have a read-only agent draft an objective and its checks'),
  )
    .option('--model <provider/model>', 'the model that drafts')
    .action(async (typed: string, flags: PlaceFlags & { model?: string }) => {
      const idea = (await givenText(typed, undefined)) ?? '';
      // Never passive: it can take minutes, and would keep the app from starting meanwhile.
      const draft = await withHost(context, 'refuse', async (host) => {
        output.note('Looking at the project…');
        return host.execute('draftGoal', { ...(await placeOf(host, flags)), idea, model: flags.model });
      });
      output.result(draft, ({ objective }) => objective.trim());
      output.note(proposals(draft));
    });
}

export function addLookUpCommands(program: Command, context: Context): void {
  const { output } = context;
  const when = (time: number, style: Style): string => style.dim(formatClockTime(time, Date.now()));

  addPlaceFlags(
    program.command('models').description("list a folder's models, agents and slash commands"),
  ).action((flags: PlaceFlags) =>
    withHost(context, 'passive', async (host) =>
      output.result(await host.execute('getCatalog', await placeOf(host, flags)), catalogView),
    ),
  );

  addPlaceFlags(
    program.command('sessions').description("list a folder's OpenCode sessions, for --session and --fork"),
  ).action((flags: PlaceFlags) =>
    withHost(context, 'passive', async (host) =>
      output.result(await host.execute('listSessions', await placeOf(host, flags)), (sessions, style) => {
        const rows = sessions.map(({ id, updatedAt, title }) => [
          id,
          when(updatedAt, style),
          style.fit(title, 50),
        ]);
        return lines(...table(rows)) || 'No sessions in this folder.';
      }),
    ),
  );

  addPlaceFlags(
    program.command('replies <session>').description("list a session's latest answers, for --fork-at"),
  ).action((sessionId: string, flags: PlaceFlags) =>
    withHost(context, 'passive', async (host) =>
      output.result(
        await host.execute('listAnswers', { ...(await placeOf(host, flags)), sessionId }),
        (answers, style) => {
          const rows = answers.map(({ messageId, at, agent, text }) => [
            messageId,
            when(at, style),
            agent,
            style.fit(text, 58),
          ]);
          return lines(...table(rows)) || 'No answers in this session.';
        },
      ),
    ),
  );
}

/** Not printed as a command to paste: a model wrote these, and checks run with the person's rights. */
function proposals({ checks, protect }: Draft): string {
  return lines(
    '\nSave and edit this, then start it with "goalkeeper start --file FILE".',
    ...checks.map((check) => `Proposed for --check: ${check}`),
    ...protect.map((glob) => `Proposed for --protect: ${glob}`),
  );
}

function catalogView(catalog: Catalog, style: Style): string {
  const section = (title: string, rows: string[][]): string =>
    lines(
      style.bold(title),
      indent(
        lines(...table(rows.map(([name = '', about = '']) => [name, style.dim(style.fit(about, 40))]))) ||
          'none',
      ),
    );
  return paragraphs(
    section(
      'Models',
      catalog.models
        .filter(canWork)
        .map(({ name, priced, variants }) => [
          name,
          [
            name === catalog.defaultModel && 'default',
            !priced && 'unpriced',
            variants.length > 0 && `variants: ${variants.join(' ')}`,
          ]
            .filter(Boolean)
            .join(', '),
        ]),
    ),
    section(
      'Agents',
      catalog.agents.map(({ name, description }) => [name, description]),
    ),
    section(
      'Commands',
      catalog.commands.map(({ name, description }) => [name, description]),
    ),
  );
}
