import type { LOCAL_CONNECTION } from '../../shared/goal';

/** Checked against the contract by type, since importing the value would load every schema at launch. */
export const LOCAL_CONNECTION_ID: typeof LOCAL_CONNECTION = 'local';

/** A folder as one OpenCode server sees it. */
export interface Folder {
  connectionId: string;
  directory: string;
}
