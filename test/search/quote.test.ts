import fc from "fast-check";
import { expect, test } from "vitest";
import { plainText } from "../../domain/line.ts";
import { parseFilter } from "../../domain/search/parse.ts";
import { quoteOf } from "../../domain/search/quote.ts";

function quoted(filter: string, contentText: string | null, summary: string | null = null) {
  const quote = quoteOf(parseFilter(filter), { contentText, summary });
  return quote && plainText(quote);
}

test.each([
  ["acme", "Rain fell. Dr. Lee left Acme Inc. on Monday. It cleared.", "Dr. Lee left *Acme* Inc. on Monday."],
  ["acme", "Acmeist poets met.\nACME and acme sued.", "*ACME* and *acme* sued."],
  ["acme recall*", "Acme grew. Acme recalled its skates.", "*Acme* *recalled* its skates."],
  ['"of the"', "The end of the day of rest.", "The end *of the* day of rest."],
  ['"skates acme"', "It sells skates. Acme grew.", "It sells *skates. Acme* grew."],
  ["cafe", "Rain. Le Café ferme.", "Le *Café* ferme."],
  ["c++", "We use C and C++ here.", "We use C and *C++* here."],
  ["東京", "雨が降った。明日は東京都で晴れる。", "明日は*東京*都で晴れる。"],
  ["acme NOT (rain NOT snow)", "Rain fell on Acme as snow.", "Rain fell on *Acme* as *snow*."],
  ["title:acme", "Acme grew.", null],
  ["acme", "Rain fell.", null],
])("the filter %s quotes from %j", (filter, text, expected) => expect(quoted(filter, text)).toBe(expected));

test("the summary is quoted if the content lacks the words", () => {
  expect(quoted("acme", null, "Rain. Acme grew.")).toBe("*Acme* grew.");
});

test("the whole sentence is quoted wherever in a long text it stands", () => {
  const property = fc.property(fc.nat(600), fc.nat(30), (before, letters) => {
    const text = `${"X".repeat(letters)} ${"It rained all day. ".repeat(before)}\nThen the big Acme Works shut for good. ${"It rained. ".repeat(200)}`;
    expect(quoted('"acme works"', text)).toBe("Then the big *Acme Works* shut for good.");
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

test("a sentence that is too long is cut around the words, between two words", () => {
  const text = `${"rain ".repeat(3000)}acme ${"snow ".repeat(3000)}`;
  expect(quoted("acme", text)).toMatch(/^… (rain ){20,50}\*acme\*( snow){20,50} …$/);
});
