import { readFileSync } from 'node:fs';
import { join } from 'node:path';

/** The text of a store, such as `goals/ID/goal`. During each save, or after a kill in one, only its last copy is there. */
export function storedText(dataDir: string, name: string) {
  try {
    return readFileSync(join(dataDir, `${name}.json`), 'utf8');
  } catch {
    return readFileSync(join(dataDir, `${name}.last.json`), 'utf8');
  }
}
