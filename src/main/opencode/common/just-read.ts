const JUST_READ_MS = 50;

/** A transcript or a prompt follows a read of a quiet session at once, and need not ask for the same again. */
export class JustRead<Value> extends Map<string, Value> {
  override set(sessionId: string, value: Value): this {
    setTimeout(() => this.delete(sessionId), JUST_READ_MS).unref();
    return super.set(sessionId, value);
  }
}
