import type { JSX } from "hono/jsx/jsx-runtime";
import { Heading } from "../layout.tsx";
import { Command, useIsReadOnly } from "./blocks.tsx";

export function FirstFeed({ podcastId }: { podcastId?: string }): JSX.Element {
  if (useIsReadOnly())
    return (
      <div class="card narrow">
        <Heading title="No sources yet">Whoever has API_KEY can add them.</Heading>
      </div>
    );
  const podcast = podcastId === undefined ? "" : ` --podcast ${podcastId}`;
  return (
    <div class="card narrow">
      <Heading title="Add your first feed">
        There are no sources yet. These pages only read, so add one from a terminal, and then reload.
      </Heading>
      <Command
        purpose="Follow a feed, or a site that links to one"
        line={`pollite add https://go.dev/blog/feed.atom${podcast}`}
      />
      <Command
        purpose="Watch a page for changes"
        line={`pollite add https://go.dev/doc/devel/release --type website${podcast}`}
      />
      <Command
        purpose="Bring your subscriptions from a feed reader"
        line={`pollite import subscriptions.opml${podcast}`}
      />
      <small>
        In a checkout, the command is <code>npm run -s pollite --</code>. Or use <a href="/docs">the API</a>:{" "}
        <code>POST /sources</code>.
      </small>
    </div>
  );
}
