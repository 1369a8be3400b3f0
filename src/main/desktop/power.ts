import { powerMonitor, powerSaveBlocker } from 'electron';
import { describeStatus } from '../../shared/status';
import type { Services } from '../control/services';

/** Keeps the machine, but not its screen, awake while a goal works, and has all goals looked at after sleep. */
export function watchPower({
  events,
  goals,
  settings,
  woke,
}: Pick<Services, 'events' | 'goals' | 'settings' | 'woke'>): void {
  let blocker: number | null = null;

  function update(): void {
    const wanted =
      settings.get().keepAwake && goals.unfinished().some((goal) => describeStatus(goal).group === 'running');
    if (wanted) blocker ??= powerSaveBlocker.start('prevent-app-suspension');
    else if (blocker !== null) {
      powerSaveBlocker.stop(blocker);
      blocker = null;
    }
  }

  update();
  events.on(({ type }) => (type === 'goals' || type === 'settings') && update());
  powerMonitor.on('resume', () => woke.emit());
}
