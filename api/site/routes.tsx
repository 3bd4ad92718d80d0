import { STATUS_CODES } from "node:http";
import { type Context, type Handler, Hono } from "hono";
import type { JSX } from "hono/jsx/jsx-runtime";
import { secureHeaders } from "hono/secure-headers";
import { callerOf } from "../access/caller.ts";
import { stopIfKeyIsDeleted } from "../access/read-only.ts";
import { audioResponse } from "../audio/routes.ts";
import type { ApiContext } from "../context.ts";
import { whileDatabaseAnswers } from "../http/availability.ts";
import { asProblem, notFound, Problem } from "../http/problem.ts";
import { ICON, STYLE } from "./assets.ts";
import { Heading, Layout } from "./layout.tsx";
import { ArticlePage, loadArticle } from "./pages/article.tsx";
import { DigestPage, findVisibleDigest, loadDigest } from "./pages/digest.tsx";
import { loadOverview, OverviewPage } from "./pages/overview.tsx";
import { loadPodcast, PodcastPage } from "./pages/podcast.tsx";
import { loadPodcasts, PodcastsPage } from "./pages/podcasts.tsx";
import { loadSearch, SearchPage } from "./pages/search.tsx";
import { loadSource, SourcePage } from "./pages/source.tsx";
import { loadSources, SourcesPage } from "./pages/sources.tsx";
import { Badge, Command, SignedIn } from "./parts/blocks.tsx";
import { Excerpt } from "./parts/text.tsx";
import { PATHS } from "./paths.ts";
import type { PageProps, PageRequest } from "./request.ts";
import { Sessions } from "./session.ts";
import { requireSession, signIn, signOut } from "./sign-in.tsx";

/** The pages have no script and no inline style, and load nothing from elsewhere. */
const strictHeaders = secureHeaders({
  contentSecurityPolicy: {
    defaultSrc: ["'none'"],
    styleSrc: ["'self'"],
    imgSrc: ["'self'"],
    mediaSrc: ["'self'"],
    formAction: ["'self'"],
    baseUri: ["'none'"],
    frameAncestors: ["'none'"],
  },
  // Whether a whole domain needs HTTPS is for the proxy in front to say.
  strictTransportSecurity: false,
});

const EVERY_PAGE = [PATHS.overview, "/ui/*"];

/** `secret` is the installation's own, and signs the cookies. */
export function siteRoutes(context: ApiContext, secret: string): Hono {
  const app = new Hono();
  const sessions = new Sessions(context, secret);
  const hasKey = context.settings.listen.apiKey !== null;

  function signedIn(c: Context, page: JSX.Element): JSX.Element {
    return <SignedIn value={(hasKey && c.get("caller")) || null}>{page}</SignedIn>;
  }

  function requestOf(c: Context): PageRequest {
    return { context, http: c, caller: callerOf(c), url: new URL(c.req.url), params: c.req.param() };
  }

  function show<Data extends object>(
    load: (request: PageRequest) => Promise<Data>,
    Page: (props: PageProps<Data>) => JSX.Element,
  ): Handler {
    return async (c) => {
      const request = requestOf(c);
      const { caller, url } = request;
      const data = await load(request);
      const status = "invalid" in data && data.invalid ? 400 : 200;
      return c.html(signedIn(c, <Page {...data} caller={caller} url={url} />), status);
    };
  }

  const play: Handler = async (c) => {
    const request = requestOf(c);
    c.res = audioResponse(context.db, c, await findVisibleDigest(request));
    if (request.caller.readOnly)
      await stopIfKeyIsDeleted(c, async () => {
        if ((await sessions.find(c)) === null) throw new Problem(401, "This key has been deleted.");
      });
    return c.res;
  };

  for (const { path, type, content } of [STYLE, ICON])
    app.get(path, strictHeaders, (c) =>
      c.body(content, 200, { "Content-Type": type, "Cache-Control": "max-age=31536000, immutable" }),
    );

  app.on("ALL", EVERY_PAGE, strictHeaders, (c, next) => {
    c.header("Cache-Control", "no-store");
    return whileDatabaseAnswers(context.probes.checks.database, next());
  });
  if (hasKey) {
    app.post(PATHS.signIn, signIn(context, sessions));
    app.post(PATHS.signOut, signOut(sessions));
  }
  app.on("ALL", EVERY_PAGE, requireSession(sessions));

  app.get(PATHS.overview, show(loadOverview, OverviewPage));
  app.get(PATHS.sources, show(loadSources, SourcesPage));
  app.get(PATHS.source(":id"), show(loadSource, SourcePage));
  app.get(PATHS.article(":id"), show(loadArticle, ArticlePage));
  app.get(PATHS.search, show(loadSearch, SearchPage));
  app.get(PATHS.podcasts, show(loadPodcasts, PodcastsPage));
  app.get(PATHS.podcast(":id"), show(loadPodcast, PodcastPage));
  app.get(PATHS.digest(":id"), show(loadDigest, DigestPage));
  app.get(PATHS.audio(":id"), play);
  app.on("GET", ["/ui", "/ui/", PATHS.signIn], (c) => c.redirect(PATHS.overview));
  app.on("ALL", EVERY_PAGE, (c) => {
    throw notFound("page", `${c.req.method} ${c.req.path}`);
  });

  app.onError((error, c) => {
    const problem = asProblem(error, context.log);
    if (problem.status === 503) c.header("Retry-After", "5");
    return c.html(signedIn(c, <ProblemPage problem={problem} />), problem.status);
  });
  return app;
}

function ProblemPage({ problem: { status, message } }: { problem: Problem }): JSX.Element {
  const title = STATUS_CODES[status] ?? "Error";
  const isOurFault = status >= 500;
  return (
    <Layout title={title}>
      <div class="card narrow">
        <Heading title={title} badge={<Badge tone={isOurFault ? "red" : "grey"}>{status}</Badge>} />
        <p>
          <Excerpt text={message} length={1000} />
        </p>
        {isOurFault && <Command purpose="Check each part of the installation" line="pollite doctor" />}
        <p>
          <a href={PATHS.overview}>Back to the overview</a>
        </p>
      </div>
    </Layout>
  );
}
