import { shell } from 'electron';
import { Refusal } from '../../shared/errors';

export async function openPath(path: string): Promise<null> {
  const problem = await shell.openPath(path);
  if (problem) throw new Refusal('unavailable', `Could not open ${path}: ${problem}`);
  return null;
}
