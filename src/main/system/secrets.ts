export interface Secrets {
  get(name: string): Promise<string | null>;
  /** Says where the value went: the system's keychain, or a file that only the user can read. */
  set(name: string, value: string): Promise<'keychain' | 'file'>;
  remove(name: string): Promise<void>;
}

/** Encrypts with a key that the system's keychain holds. Only the desktop app has one. */
export interface Keychain {
  available(): Promise<boolean>;
  encrypt(text: string): Promise<Buffer>;
  decrypt(data: Buffer): Promise<string>;
}
