/** Messages never hold a key or a password. */
export interface Log {
  info(message: string): void;
  warn(message: string): void;
  error(message: string): void;
}
