import type { Shell } from '../system/shell';
import type { OpenCode, ServerEvent } from './api';

/** A server that is online, and the machine that holds its folders. */
export interface Link {
  opencode: OpenCode;
  /** This machine's, unless the server has another file system. */
  shell: Shell;
  remote: boolean;
  folderExists(directory: string): Promise<boolean>;
  /** One name for a folder: links resolved, and no trailing slash. A missing folder's path is only tidied. */
  realPath(directory: string): Promise<string>;
}

/** Enough to read and write a goal's files. */
export type FileAccess = Pick<Link, 'shell' | 'remote' | 'folderExists'>;

/** What the loop needs of the connections. */
export interface Links {
  /**
   * Finds or starts the server on first use. During a back-off it rejects at once, with an `OpenCodeError`
   * that names the cause and the remedy. An unknown id is a `Refusal`.
   */
  open(connectionId: string): Promise<Link>;
  /** Equal for two ids that lead to one server. Where `local` leads is known once it has been opened. */
  identityOf(connectionId: string): string;
  /** `disconnected` comes when a stream is lost. Returns a function that ends the subscription. */
  onEvent(
    listener: (connectionId: string, event: ServerEvent | { type: 'disconnected' }) => void,
  ): () => void;
}
