/** Lets callers of one read share a request. None gets an answer that was asked for before its own call. */
export class SharedReads<Value> {
  private readonly running = new Map<string, { now: Promise<Value>; next?: Promise<Value> }>();

  constructor(private readonly read: (key: string) => Promise<Value>) {}

  get(key: string): Promise<Value> {
    const running = this.running.get(key);
    if (running) {
      const again = (): Promise<Value> => this.running.get(key)?.now ?? this.get(key);
      return (running.next ??= running.now.then(again, again));
    }
    const now = this.read(key).finally(() => this.running.delete(key));
    this.running.set(key, { now });
    return now;
  }
}
