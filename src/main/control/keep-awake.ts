import type { GoalSummary } from '../../shared/goal';
import { describeStatus } from '../../shared/status';
import type { Services } from './services';

/** A sleeping machine would miss the end of a provider's wait, or of CI. But those can take hours, too long for a battery. */
export function needsMachineAwake(goal: GoalSummary, onBattery: boolean): boolean {
  const isWorking = describeStatus(goal).group === 'running' || (goal.delivering && !goal.landed);
  return isWorking || ((goal.activity?.cause === 'provider' || goal.delivering) && !onBattery);
}

/** Calls `hold` while a goal needs the machine awake, and what that returned once none does. */
export function keepAwake(
  { events, goals, settings }: Pick<Services, 'events' | 'goals' | 'settings'>,
  hold: () => () => void,
  isOnBattery: () => boolean = () => false,
): { update(this: void): void; stop(): void } {
  let release: (() => void) | null = null;

  function setHeld(wanted: boolean): void {
    if (wanted) release ??= hold();
    else {
      release?.();
      release = null;
    }
  }

  function update(): void {
    const onBattery = isOnBattery();
    const isNeeded = ({ id }: { id: string }): boolean => {
      const goal = goals.summary(id);
      return goal !== null && needsMachineAwake(goal, onBattery);
    };
    setHeld(settings.get().keepAwake && goals.unarchived().some(isNeeded));
  }

  update();
  const unsubscribe = events.on(({ type }) => (type === 'goals' || type === 'settings') && update());
  return {
    update,
    stop() {
      unsubscribe();
      setHeld(false);
    },
  };
}
