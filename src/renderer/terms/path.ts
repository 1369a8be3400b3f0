/** A path as it is typed or pasted: with spaces or quotes around it, a slash at its end, or `~` for a home that is known. */
export function readPath(typed: string, home: string): string {
  const path = typed
    .trim()
    .replace(/^(["'])(.*)\1$/, '$2')
    .replace(/(?<=[^:\\/])[\\/]+$/, '');
  return home === '' ? path : path.replace(/^~(?=$|[\\/])/, () => home);
}
