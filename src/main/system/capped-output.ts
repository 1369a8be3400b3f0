import { clipMiddle, headOf, omissionMarker, tailOf } from '../../shared/format';

/** Collects a stream of any length in bounded memory. It keeps the start and, above all, the end. */
export class CappedOutput {
  private head = '';
  private tail = '';
  private totalChars = 0;

  constructor(private readonly maxChars: number) {}

  add(chunk: string): void {
    this.totalChars += chunk.length;
    if (this.head.length < this.maxChars) this.head += chunk;
    else this.tail += chunk;
    if (this.tail.length > 2 * this.maxChars) this.tail = this.tail.slice(-this.maxChars);
  }

  get truncated(): boolean {
    return this.totalChars > this.maxChars;
  }

  get text(): string {
    const kept = this.head + this.tail;
    const room = this.maxChars - omissionMarker(this.totalChars).length;
    if (!this.truncated || room <= 0) return clipMiddle(kept, this.maxChars);
    const head = headOf(kept, Math.floor(room / 4));
    const tail = tailOf(kept, room - head.length);
    return head + omissionMarker(this.totalChars - head.length - tail.length) + tail;
  }
}
