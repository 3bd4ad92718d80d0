import { raw } from "hono/html";
import { type Child, type PropsWithChildren, useContext } from "hono/jsx";
import type { JSX } from "hono/jsx/jsx-runtime";
import { utc } from "../../domain/explain/time.ts";
import { shorten } from "../../domain/reading/text.ts";
import { VERSION } from "../../platform/config/package.ts";
import { ICON, STYLE } from "./assets.ts";
import { Badge, SignedIn } from "./parts/blocks.tsx";
import { Excerpt } from "./parts/text.tsx";
import { PATHS } from "./paths.ts";

const SECTIONS = {
  Overview: PATHS.overview,
  Sources: PATHS.sources,
  Search: PATHS.search,
  Podcasts: PATHS.podcasts,
};

interface LayoutProps {
  title: string;
  /** Null for a page that has no navigation. */
  section?: keyof typeof SECTIONS | null;
}

export function Layout({ title, section, children }: PropsWithChildren<LayoutProps>): JSX.Element {
  return (
    <>
      {raw("<!doctype html>")}
      <html lang="en">
        <head>
          <meta charset="utf-8" />
          <meta name="viewport" content="width=device-width, initial-scale=1" />
          <title>{`${shorten(title, 100)} · Pollite`}</title>
          <link rel="icon" href={ICON.path} />
          <link rel="stylesheet" href={STYLE.path} />
        </head>
        <body>
          <header class="masthead">
            <a class="offscreen" href="#content">
              Skip to the content
            </a>
            <a class="brand" href={PATHS.overview}>
              <img src={ICON.path} alt="" width="24" height="24" />
              Pollite
            </a>
            {section !== null && (
              <nav aria-label="Sections">
                {Object.entries(SECTIONS).map(([name, path]) => (
                  <a href={path} aria-current={name === section ? "true" : undefined}>
                    {name}
                  </a>
                ))}
              </nav>
            )}
            <Account />
          </header>
          <main id="content">{children}</main>
          <footer>
            <small>
              Pollite {VERSION} · as of {utc(new Date().toISOString())} · <a href="/docs">API reference</a>
            </small>
          </footer>
        </body>
      </html>
    </>
  );
}

function Account(): JSX.Element | null {
  const caller = useContext(SignedIn);
  if (caller === null) return null;
  return (
    <form class="account" method="post" action={PATHS.signOut}>
      {caller.key && (
        <small class="wide-only">
          <Excerpt text={caller.key.name} length={30} />
        </small>
      )}
      {caller.readOnly && <Badge tone="grey">read-only</Badge>}
      <button type="submit" class="quiet">
        Sign out
      </button>
    </form>
  );
}

export function Heading({
  title,
  badge,
  children,
}: PropsWithChildren<{ title: string; badge?: Child }>): JSX.Element {
  return (
    <div class="heading">
      <div class="row">
        <h1>
          <Excerpt text={title} />
        </h1>
        {badge}
      </div>
      {children && <p class="muted">{children}</p>}
    </div>
  );
}
