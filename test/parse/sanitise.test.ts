import fc from "fast-check";
import { type DefaultTreeAdapterMap, parseFragment } from "parse5";
import { expect, test } from "vitest";
import { cleanContent } from "../../parse/content.ts";
import { sanitise } from "../../parse/html/sanitise.ts";
import { MAX_DEPTH, MAX_SUMMARY_LENGTH } from "../../parse/limits.ts";
import { firstItem, rss } from "./reading.ts";

const clean = (html: string) =>
  sanitise(html, { baseUrl: "https://orchard.test/a/", pageUrl: "https://orchard.test/post" });

test.each([
  ['<P onclick="x()" style="a:b" CLASS=c>1</P>', "<p>1</p>"],
  ["1<script>x('<b>')</script><style>p{}</style><svg><svg></svg><text>t</text></svg><!-- c -->2", "12"],
  ['<a href=" JaVa&#x09;Script:x()">1</a><a href="data:text/html,x">2</a>', "<a>1</a><a>2</a>"],
  [
    '<a href="b?x=1&amp;y=2" title=\'"<\'>1</a>',
    '<a href="https://orchard.test/a/b?x=1&amp;y=2" title="&quot;&lt;">1</a>',
  ],
  [
    '<a href="#n">1</a><a href="mailto:a@b.test">2</a>',
    '<a href="https://orchard.test/post#n">1</a><a href="mailto:a@b.test">2</a>',
  ],
  [
    '<img src="data:," data-src="//cdn.test/p.png" onerror=x()><img src="javascript:x">',
    '<img src="https://cdn.test/p.png">',
  ],
  ["<font>1</font><form><button>2</button></form><iframe src=x>3</iframe>", "12"],
  ["<ul><li>1<li><b>2</ul></div><p>3<p>4", "<ul><li>1</li><li><b>2</b></li></ul><p>3</p><p>4</p>"],
  ["&lt;script&gt; &amp;amp; a < b", "&lt;script&gt; &amp;amp; a &lt; b"],
  ["1<a href='x", "1"],
])("%j is cleaned", (html, safe) => {
  expect(clean(html).html).toBe(safe);
});

test("text keeps paragraphs, lines and preformatted space", () => {
  const html =
    "<h1> A </h1><p>b\n <i>c</i>d&nbsp;<br>e</p><ul><li>f<li>g</ul><pre>h\n  i</pre><table><tr><td>j<td>k</table>";
  expect(clean(html).text).toBe("A\n\nb cd\ne\n\nf\ng\n\nh\n  i\n\nj k");
});

test("long text keeps every entity and attribute", () => {
  const html = '<abbr title="a&amp;b">é &amp; 🍎</abbr>'.repeat(5_000);
  expect(clean(html).html).toBe(html);
});

test("nesting past the limit is flattened, and its text kept", () => {
  const { html, text } = clean(`${"<div>".repeat(100_000)}core`);
  expect([html.match(/<div>/g)?.length, text]).toEqual([MAX_DEPTH, "core"]);
});

test("the summary is the feed's own, else the start of the content", () => {
  const both = rss("<description>&lt;p>Short&lt;/p></description><content:encoded>Long</content:encoded>");
  expect(cleanContent(firstItem(both))).toEqual({
    summary: "Short",
    contentHtml: "Long",
    contentText: "Long",
  });
  const { summary } = cleanContent(firstItem(rss(`<description>${"pear ".repeat(900)}</description>`)));
  expect(summary).toMatch(/^pear .* pear…$/);
  expect(summary?.length).toBeLessThanOrEqual(MAX_SUMMARY_LENGTH);
  expect(cleanContent(firstItem(rss("<title>T</title>")))).toEqual({
    summary: null,
    contentHtml: null,
    contentText: null,
  });
});

const ACTIVE =
  "script style svg math iframe object embed form input base meta link noscript template textarea xmp plaintext".split(
    " ",
  );

function dangers(node: DefaultTreeAdapterMap["node"]): string[] {
  const found = ACTIVE.includes(node.nodeName) || node.nodeName === "#comment" ? [node.nodeName] : [];
  for (const { name, value } of "attrs" in node ? node.attrs : []) {
    const isAddress = ["href", "src", "cite", "poster"].includes(name);
    if (isAddress ? !/^(https?|mailto|tel):/.test(value) : !["title", "alt"].includes(name))
      found.push(`${name}=${value}`);
  }
  return [...found, ...("childNodes" in node ? node.childNodes.flatMap(dangers) : [])];
}

test("a standard HTML parser finds nothing active in what comes out", () => {
  const name = fc.constantFrom(
    ...ACTIVE,
    "a",
    "a",
    "img",
    "IMG",
    "p",
    "table",
    "td",
    "select",
    "title",
    "video",
    "source",
    "mglyph",
  );
  const value = fc.constantFrom(
    "javascript:x()",
    "\tjava\nscript&colon;x",
    "&#106;avascript:x",
    "vbscript:x",
    "data:text/html,x",
    "/ok",
    '"><script>',
    "&quot; onload=&quot;x",
    "</noscript><img src=x onerror=x>",
  );
  const attribute = fc
    .tuple(
      fc.constantFrom(
        "href",
        "src",
        "data-src",
        "poster",
        "title",
        "alt",
        "onerror",
        "style",
        "srcdoc",
        "xlink:href",
      ),
      fc.constantFrom('"', "'", ""),
      value,
    )
    .map(([key, quote, text]) => ` ${key}=${quote}${text}${quote}`);
  const piece = fc.oneof(
    fc
      .tuple(name, fc.array(attribute, { maxLength: 3 }), fc.constantFrom(">", ">", "/>", ""))
      .map(([tag, all, end]) => `<${tag}${all.join("")}${end}`),
    name.map((tag) => `</${tag}>`),
    fc.constantFrom("<!--", "-->", "--!>", "<![CDATA[", "]]>", "<", "</", "<?", "&lt;", "&", "script>"),
    fc.string({ maxLength: 4 }),
  );
  let dangerousInputs = 0;
  const property = fc.property(fc.array(piece, { maxLength: 14 }), (pieces) => {
    const { html } = clean(pieces.join(""));
    if (dangers(parseFragment(pieces.join(""))).length > 0) dangerousInputs++;
    expect(dangers(parseFragment(html))).toEqual([]);
  });
  fc.assert(property, { seed: 6, numRuns: 4_000 });
  expect(dangerousInputs).toBeGreaterThan(1_000);
});
