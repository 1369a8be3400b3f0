import type { Settings } from '../../shared/settings';

/** What quitting does to this many active goals. */
export function quitWarning(
  count: number,
  afterRestart: Settings['afterRestart'],
): { message: string; detail: string } {
  const [goals, they] = count === 1 ? ['1 goal is', 'It'] : [`${count} goals are`, 'They'];
  const afterwards =
    afterRestart === 'resume'
      ? 'go on when you open Goalkeeper again'
      : 'be paused when you open Goalkeeper again';
  return {
    message: `Quit while ${goals} active?`,
    detail: [
      `No round is sent and no limit is enforced while Goalkeeper is closed. ${they} will ${afterwards}.`,
      'An OpenCode that Goalkeeper started stops now. On any other server, a turn under way runs to its end.',
      'To keep working, close the window instead: Goalkeeper stays in the tray.',
    ].join('\n\n'),
  };
}
