import { createHash } from "node:crypto";

/** Each name is a stream of its own, so that the timing of one part does not shift another's draws. */
export class Random {
  private draws = 0;

  constructor(private readonly name: string) {}

  fork(name: string) {
    return new Random(`${this.name}/${name}`);
  }

  between(low: number, high: number) {
    const bits = createHash("sha256")
      .update(`${this.name}#${this.draws++}`)
      .digest()
      .readUInt32BE();
    return low + (bits / 2 ** 32) * (high - low);
  }

  pick<Item>(items: readonly Item[]) {
    return items[Math.floor(this.between(0, items.length))];
  }

  shuffled<Item>(items: readonly Item[]) {
    const keyed = items.map((item) => ({ item, key: this.between(0, 1) }));
    return keyed.sort((a, b) => a.key - b.key).map(({ item }) => item);
  }
}
