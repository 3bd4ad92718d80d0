import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { cp, mkdir, symlink, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { promisify } from "node:util";

export const CHECKOUT = fileURLToPath(new URL("../../", import.meta.url));

/** Without what `npm run` and vitest add, which would lead a child back to the checkout's packages. */
const env = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(
      ([name]) => !/^(npm_(?!config_)|npm_config_local_prefix$|NODE_(PATH|ENV)$|GIT_)/.test(name),
    ),
  ),
  PATH: process.env.PATH?.split(":")
    .filter((folder) => !folder.includes("node_modules"))
    .join(":"),
};

/** Gives standard output, and puts it in the error too, where tsc reports. */
export async function exec(cwd: string, command: string, args: string[], more: NodeJS.ProcessEnv = {}) {
  const { stdout } = await promisify(execFile)(command, args, { cwd, env: { ...env, ...more } }).catch(
    (error) => {
      throw new Error(`${error.message}\n${error.stdout}`);
    },
  );
  return stdout;
}

/** Installs the working tree into a new project. It is built in a copy, so `dist/` here is left alone. */
export async function installPackage(scratch: string, from: "tarball" | "git") {
  const [copy, project] = [join(scratch, "copy"), join(scratch, "project")];
  const files = await exec(CHECKOUT, "git", ["ls-files", "-z", "--cached", "--others", "--exclude-standard"]);
  for (const file of files.split("\0"))
    if (file !== "" && existsSync(join(CHECKOUT, file))) await cp(join(CHECKOUT, file), join(copy, file));

  const spec = await (from === "git" ? commit(copy) : pack(copy));
  await mkdir(project);
  await writeFile(join(project, "package.json"), JSON.stringify({ private: true, type: "module" }));
  await exec(project, "npm", ["install", "--prefer-offline", "--no-audit", "--no-fund", spec]);
  return project;
}

async function pack(copy: string) {
  await symlink(join(CHECKOUT, "node_modules"), join(copy, "node_modules"));
  const output = await exec(copy, "npm", ["pack", "--loglevel=error"]);
  return join(copy, output.trim().split("\n").at(-1) as string);
}

async function commit(copy: string) {
  const author = ["-c", "user.name=Test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"];
  await exec(copy, "git", ["init", "--quiet"]);
  await exec(copy, "git", ["add", "."]);
  await exec(copy, "git", [...author, "commit", "--quiet", "--message", "Snapshot"]);
  return `git+${pathToFileURL(copy)}`;
}
