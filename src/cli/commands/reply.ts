import { posix } from 'node:path';
import { Option, type Command } from 'commander';
import { Refusal } from '../../shared/errors';
import type { Goal } from '../../shared/goal';
import { openFindings } from '../../shared/review';
import { changeGoal, changingCommand, type RevisionFlag, type Target } from '../change-goal';
import type { Context } from '../context';
import { answerOf, requestOf, type AnswerFlags } from '../input/answer';
import { givenText } from '../input/text';
import { counted } from '../views/style';

export function addReplyCommands(program: Command, context: Context): void {
  program
    .command('message <id> <text>')
    .description('send the agent a message; - reads it from stdin')
    .action(async (id: string, typed: string) => {
      const text = (await givenText(typed, undefined)) ?? '';
      await changeGoal(context, { id, otherwise: 'refuse' }, ({ execute, goal }) =>
        execute('sendMessage', { id: goal.id, text }),
      );
    });

  program
    .command('answer <id> [answers...]')
    .description("answer the agent's questions, in order, or its request for a permission")
    .option('--allow', 'grant the permission once')
    .option('--always', 'grant it, and the same again from now on')
    .addOption(
      new Option('--reject [reason]', 'refuse; with no reason the goal pauses').conflicts([
        'allow',
        'always',
      ]),
    )
    .option('--request <id>', 'which request, where there are several')
    .action((id: string, answers: string[], flags: AnswerFlags) =>
      changeGoal(context, { id, otherwise: 'refuse' }, ({ execute, goal }) => {
        const request = requestOf(goal, flags);
        return execute('answerRequest', {
          id: goal.id,
          requestId: request.id,
          answer: answerOf(request, answers, flags),
        });
      }),
    );

  changingCommand(program, 'approve', 'send the round that waits for your approval').action(
    (id: string, { revision }: RevisionFlag) =>
      changeGoal(context, { id, revision, otherwise: 'refuse' }, ({ execute, at }) =>
        execute('approveRound', at),
      ),
  );

  changingCommand(program, 'accept', 'accept changes that the guard holds against a goal')
    .argument('[paths...]', 'as "show" lists them (default: all)')
    .action((id: string, paths: string[], { revision }: RevisionFlag) =>
      changeGoal(context, { id, revision, otherwise: 'passive' }, (target) => accept(context, target, paths)),
    );
}

async function accept({ output }: Context, { execute, at }: Target, typed: string[]): Promise<Goal> {
  const open = openFindings(await execute('getChanges', { id: at.id }));
  const paths = typed.map((path) => posix.normalize(path.replaceAll('\\', '/')));
  const unknown = paths.find((path) => !open.some((finding) => finding.path === path));
  if (unknown !== undefined)
    throw new Refusal(
      'not-found',
      `The guard holds nothing against ${unknown}. "goalkeeper show ${at.id}" lists its findings.`,
    );
  const chosen = open.filter(({ path }) => paths.length === 0 || paths.includes(path));
  const goal = await execute('acceptChanges', { ...at, findings: chosen.map(({ id }) => id) });
  output.note(`Accepted ${counted(chosen.length, 'change')}: ${chosen.map(({ path }) => path).join(', ')}`);
  return goal;
}
