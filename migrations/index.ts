import type { MigrationObject } from "@mikro-orm/core";
import { Polling } from "./001-polling.ts";
import { Overrides } from "./002-overrides.ts";
import { ChangesAndSearch } from "./003-changes-and-search.ts";
import { Webhooks } from "./004-webhooks.ts";
import { Digests } from "./005-digests.ts";

/** In order. A released migration is never edited or renamed. */
export const migrations: MigrationObject[] = [
  { name: "001-polling", class: Polling },
  { name: "002-overrides", class: Overrides },
  { name: "003-changes-and-search", class: ChangesAndSearch },
  { name: "004-webhooks", class: Webhooks },
  { name: "005-digests", class: Digests },
];
