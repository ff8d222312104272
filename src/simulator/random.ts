/** A seeded source of chance. Each use has a stream of its own, so that one does not disturb another. */
export class Random {
  #state: number;

  constructor(seed: number, stream: number) {
    this.#state = scramble(scramble(seed) + stream);
  }

  /** From 0 up to, but without, `bound`. */
  below(bound: number): number {
    this.#state = (this.#state + 0x9e3779b9) | 0;
    return Math.floor((scramble(this.#state) / 2 ** 32) * bound);
  }

  chance(rate: number): boolean {
    return this.below(1_000_000) < rate * 1_000_000;
  }

  pick<T>(items: ArrayLike<T>): T {
    const item = items[this.below(items.length)];
    if (item === undefined) throw new RangeError('Nothing to pick from');
    return item;
  }
}

/** Customers use the streams from 0 up, one each. */
export const Stream = { company: -1, callbacks: -2, faults: -3, names: -4 } as const;

function scramble(value: number): number {
  const once = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35);
  return (twice ^ (twice >>> 16)) >>> 0;
}
