import { createHmac } from "node:crypto";
import { isSameSecret } from "./access.ts";
import { invalid } from "./problem.ts";

export interface Page<Item> {
  items: Item[];
  nextCursor: string | null;
}

export interface Paging {
  limit: number;
  cursor?: string;
}

/** Cursors are signed, for one list of one installation, so what comes back is what was handed out. */
export class Cursors {
  constructor(private readonly secret: string) {}

  write(list: string, place: unknown): string {
    const payload = Buffer.from(JSON.stringify(place)).toString("base64url");
    return `${payload}.${this.sign(list, payload)}`;
  }

  read<Place>(list: string, cursor: string): Place {
    const [payload = ""] = cursor.split(".");
    if (!isSameSecret(cursor, `${payload}.${this.sign(list, payload)}`)) {
      throw invalid([{ field: "cursor", message: "is not one that this list of this Pollite gave out" }]);
    }
    return JSON.parse(Buffer.from(payload, "base64url").toString());
  }

  /** Loads one row more than the page holds, to learn whether it is the last. */
  async page<Row, Place>(
    list: string,
    { cursor, limit }: Paging,
    placeOf: (row: Row) => Place,
    load: (after: Place | null, limit: number) => Promise<Row[]>,
  ): Promise<Page<Row>> {
    const rows = await load(cursor === undefined ? null : this.read<Place>(list, cursor), limit + 1);
    const last = rows.length > limit ? rows[limit - 1] : undefined;
    return {
      items: rows.slice(0, limit),
      nextCursor: last === undefined ? null : this.write(list, placeOf(last)),
    };
  }

  private sign(list: string, payload: string): string {
    return createHmac("sha256", this.secret).update(`${list}.${payload}`).digest("base64url").slice(0, 22);
  }
}
