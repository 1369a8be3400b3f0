/** A map that forgets the entry written longest ago, so that a connection's memory never grows. */
export class Recent<Value> extends Map<string, Value> {
  constructor(private readonly capacity = 2_000) {
    super();
  }

  override set(key: string, value: Value): this {
    this.delete(key);
    if (this.size >= this.capacity) this.delete(this.keys().next().value as string);
    return super.set(key, value);
  }
}
