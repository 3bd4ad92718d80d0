import { STATUS_CODES } from "node:http";
import type { JSX } from "hono/jsx/jsx-runtime";
import type { Problem } from "../../http/problem.ts";
import { Heading, Layout } from "../layout.tsx";
import { Badge, Command } from "../parts/blocks.tsx";
import { Excerpt } from "../parts/text.tsx";
import { PATHS } from "../paths.ts";

export function ProblemPage({ problem: { status, message } }: { problem: Problem }): JSX.Element {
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
