import { useHome } from '../state/runtime';
import { shortenPath } from './words';

/** Writes the home folder as `~` wherever a word of the text starts with it. */
export function useShortPaths(): (text: string) => string {
  const home = useHome();
  return (text) => text.replace(/[^\s(]+/g, (word) => shortenPath(word, home));
}
