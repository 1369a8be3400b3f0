import { useEffect, useEffectEvent } from 'react';
import { navigation } from '../state/navigation';
import { useStore } from '../state/store';
import type { Goal } from '../../shared/goal';

/** After "Next goal that needs me", puts the focus where the answer goes. */
export function useFocusNeed({ id, reason }: Goal): void {
  const asked = useStore(navigation, ({ view }) =>
    view.name === 'goal' && view.goalId === id && view.toAnswer ? view : null,
  );
  const answeredByMessage = reason === 'needs-input';
  const focus = useEffectEvent(() => {
    // A permission gets the focus as a whole, so that no stray Enter allows it.
    const places = [
      '[data-answer]',
      '.status-card input',
      ...(answeredByMessage ? ['#message'] : []),
      '.status-card',
    ];
    places
      .map((selector) => document.querySelector<HTMLElement>(selector))
      .find(Boolean)
      ?.focus();
  });
  useEffect(() => {
    if (asked) focus();
  }, [asked]);
}
