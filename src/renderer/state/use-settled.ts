import { useEffect, useState } from 'react';

const PAUSE_MS = 400;

/** The text as of the last pause in typing, for work that is too slow for every key. */
export function useSettled(text: string): string {
  const [settled, setSettled] = useState(text);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(text), PAUSE_MS);
    return () => clearTimeout(timer);
  }, [text]);
  return settled;
}
