import { powerMonitor, powerSaveBlocker } from 'electron';
import type { Services } from '../control/services';
import { needsMachineAwake } from './keep-awake';

/** Linux has no event for a change of power source. */
const POWER_SOURCE_POLL_MS = 60_000;

/** Keeps the machine, but not its screen, awake while a goal needs it, and has all goals looked at after sleep. */
export function watchPower({
  events,
  goals,
  settings,
  woke,
}: Pick<Services, 'events' | 'goals' | 'settings' | 'woke'>): void {
  let blocker: number | null = null;

  function update(): void {
    const onBattery = powerMonitor.isOnBatteryPower();
    const wanted =
      settings.get().keepAwake && goals.unfinished().some((goal) => needsMachineAwake(goal, onBattery));
    if (wanted) blocker ??= powerSaveBlocker.start('prevent-app-suspension');
    else if (blocker !== null) {
      powerSaveBlocker.stop(blocker);
      blocker = null;
    }
  }

  update();
  events.on(({ type }) => (type === 'goals' || type === 'settings') && update());
  setInterval(update, POWER_SOURCE_POLL_MS).unref();
  powerMonitor.on('resume', () => woke.emit());
}
