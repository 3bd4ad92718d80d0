import fc from "fast-check";
import { expect, test } from "vitest";
import { matches } from "../../domain/search/match.ts";
import { parseFilter } from "../../domain/search/parse.ts";
import { termsOf as piecesOf, termsOfQuery } from "../../domain/search/terms.ts";

const termsOf = (text: string) => [...piecesOf(text)].flatMap(({ words }) => words);
const finds = (query: string, title: string) =>
  matches(parseFilter(query), {
    url: null,
    title,
    author: null,
    categories: [],
    contentText: null,
    summary: null,
  });

test.for([
  ["acme", "Acme™ opens a yard"],
  ['"acme opens"', "Acme℠ opens a yard"],
  ["Acme®", "Acme opens a yard"],
  ["outage", "⚠️Outage at the lock"],
  ["notice", "ℹ️Notice"],
  ["first", "1️⃣First"],
  ["step", "①Step"],
  ["outage", "Outage¹ at the lock"],
  ["co2 km2 1/2 kg", "CO₂ in 1½ km², 5㎏"],
  ["breaking", "𝐁𝐫𝐞𝐚𝐤𝐢𝐧𝐠"],
  ["wroclaw lodzi", "Wrocław, Łodzi"],
  ["Wrocław", "Wroclaw"],
  ["azerbaycan", "Azərbaycan"],
  ["strasse tromso dakovo aero oeuvre thor", "Straße Tromsø Đakovo Ærø Œuvre Þór"],
  ["straße", "STRASSE"],
  ["istanbul diyarbakir", "İSTANBUL Diyarbakır"],
  ["viet da nang", "Việt Đà Nẵng"],
  ["hawaii collegi", "Hawaiʻi col·legi"],
  ["οδοσ αθηνα", "ΟΔΌΣ Ἀθῆνα"],
  ["ежик замок", "Ёжик за́мок"],
  ["мой", "Мои\u0306"],
  ["м'ясо", "мʼясо"],
  ["محمد", "مُحَمَّد"],
  ["مُحَمَّد", "محـــمد"],
  ["احمد اسلام مدرسه", "أحمد إسلام مدرسة"],
  ["میخواهم کتاب", "می‌خواهم كتاب‌ها"],
  ["שלום", "שָׁלוֹם"],
  ['צה"ל', "דובר צה״ל"],
  ["जरूर", "ज़रूर"],
  ["ガス", "ｶﾞｽ漏れ"],
  ["ไม่", "เขาไม่มา"],
  ["สวัสดีครับ", "สวัสดี\u200bครับ"],
  ['"한국 경제"', "한국경제가"],
  ["ferry", "fer\u00adry\u200f"],
  ["AT&T", "AT&T raises prices"],
  ["U.S. e-mail don't", "The U.S. says: don’t e‑mail"],
  ["-title:🔒", "Quay reopens"],
  ["title:🔒", "🔒Members' tide tables"],
  ["⚠ 👍 ❤️", "⚠️ 👍🏽 ❤"],
  ["🇺🇦 € ★★★ → ©", "🇵🇱🇺🇦 5€ ★★★★ → © Acme"],
  ['"night ferry"', "Night ⛴️ ferry"],
  ["$100", "Now 100 $"],
])("%s finds %s", ([query, title]) => {
  expect(finds(query, title)).toBe(true);
});

test.for([
  ["AT&T", "Don't swim at the pier"],
  ["U.S.", "U turn: it's over"],
  ["e-mail", "Mail for vitamin E"],
  ["1.2.3", "Version 3.2.1"],
  ["東京都", "東京と京都"],
  ["한국", "편한 국가"],
  ["-title:🔒", "🔒 Members' tide tables"],
  ["🔒", "🔓 Open"],
  ['"🔒 members"', "Members meet"],
  ["🇺🇦", "🇷🇺🇦🇹"],
  ["🚒", "🧑‍🚒"],
  ["★★★★★", "★★★"],
  ["$100", "£100"],
  ["tm", "Acme™"],
  ["мои", "мой"],
  ["іх", "їх"],
  ["علي", "على"],
  ["कम", "काम"],
  ["दिन", "दीन"],
  ["カス", "ガス"],
  ["はん", "ぱん"],
  ["ไม", "ไม้"],
  ["ที", "ที่"],
  ["ข้าว", "ข่าว"],
])("%s does not find %s", ([query, title]) => {
  expect(finds(query, title)).toBe(false);
});

test("any text finds itself, however its letters are composed", () => {
  fc.assert(
    fc.property(fc.string({ unit: "grapheme", minLength: 1 }), (given) => {
      const text = given.replace(/["“”„＂]/g, "");
      const { spellings, symbols } = termsOfQuery(text);
      fc.pre(spellings.length + symbols.length > 0);
      return finds(`"${text}"`, text) && finds(`"${text}"`, `a ${text.normalize("NFD")} b`);
    }),
    { seed: 19, numRuns: 3000 },
  );
});

test.for([
  ["Latin letters", "a"],
  ["Cyrillic letters", "ж"],
  ["Chinese characters", "港"],
])("the words around a run of millions of %s are found", ([, letters]) => {
  const terms = termsOf(`before ${letters.repeat(3_000_000)} after`);
  expect([terms[0], terms.at(-1)]).toEqual(["before", "after"]);
});

test("no word or pair of characters is split where a long text is cut into pieces", () => {
  const words = Array.from({ length: 5000 }, (_, index) => `word${index}`);
  expect(termsOf(words.map((word) => word.replace("o", "o\u00ad")).join(" "))).toEqual(words);
  expect([...new Set(termsOf("東京都。".repeat(9000)))]).toEqual(["東京", "京都", "都"]);
  expect([...new Set(termsOf("C++, C# ".repeat(9000).padStart(72_005)))]).toEqual(["c++", "c#"]);
});

test("a long word is found by its first hundred letters", () => {
  expect(termsOf("a".repeat(500))).toEqual(["a".repeat(100)]);
  expect(finds("a".repeat(300), "a".repeat(500))).toBe(true);
});

test("only a single letter keeps its ++ or #", () => {
  expect(termsOf("C++20 g++ C#/.NET Notepad++ issue#12 c+d").join(" ")).toBe(
    "c++ 20 g++ c# net notepad issue 12 c d",
  );
});
