import { useEffect, useState, type ComponentProps, type ReactNode } from 'react';
import { Button } from '../ui/button';

/** About as long as it takes to notice a change and hold back a press. */
export const NOTICE_MS = 600;

/** False for a moment after `meaning` has changed. With `atFirst`, also when the control first appears. */
function useSteady(meaning: string, atFirst: boolean): boolean {
  const [noticed, setNoticed] = useState(atFirst ? null : meaning);
  useEffect(() => {
    const timer = setTimeout(() => setNoticed(meaning), NOTICE_MS);
    return () => clearTimeout(timer);
  }, [meaning]);
  return noticed === meaning;
}

interface Props extends ComponentProps<typeof Button> {
  /** What a press does. */
  meaning: string;
  /** It can appear by itself, in the place of another. */
  unbidden?: boolean;
}

/** A button whose meaning the goal can change. A press or a focus that was meant for the old one never reaches the new. */
export function SteadyButton({ meaning, unbidden = false, busy, onClick, ...rest }: Props): ReactNode {
  const steady = useSteady(meaning, unbidden);
  return <Button key={meaning} {...rest} busy={busy || !steady} onClick={steady ? onClick : undefined} />;
}
