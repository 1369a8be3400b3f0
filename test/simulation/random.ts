/** A seeded generator, so that a seed replays one run exactly. */
export class Random {
  private state: number;

  constructor(seed: number) {
    this.state = Math.imul(seed + 1, 0x9e3779b1) >>> 0;
  }

  /** A Weyl sequence through a 32-bit mixing function. */
  next() {
    this.state = (this.state + 0x9e3779b9) >>> 0;
    let mixed = Math.imul(this.state ^ (this.state >>> 16), 0x85ebca6b);
    mixed = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35);
    return ((mixed ^ (mixed >>> 16)) >>> 0) / 2 ** 32;
  }

  chance = (probability: number) => this.next() < probability;
  between = (low: number, high: number) => low + Math.floor(this.next() * (high - low + 1));
  pick = <T>(choices: readonly T[]) => choices[this.between(0, choices.length - 1)]!;
}
