/** Each folder, and the folders that it may import. */
const MAY_IMPORT = {
  policy: [],
  parse: [],
  fetch: [],
  migrations: [],
  workflows: [],
  client: [],
  config: ["policy", "fetch"],
  entities: ["policy", "parse", "migrations"],
  digests: ["parse", "policy"],
  activities: ["entities", "fetch", "parse", "policy", "digests", "workflows"],
  worker: ["activities", "config", "entities", "fetch", "policy", "workflows"],
  api: ["activities", "config", "entities", "fetch", "parse", "policy", "workflows"],
  cli: ["api", "worker", "activities", "client", "config", "entities", "policy"],
};

const atRunTime = { dependencyTypesNot: ["type-only"] };

module.exports = {
  forbidden: [
    ...Object.entries(MAY_IMPORT).map(([folder, allowed]) => ({
      name: `imports-of-${folder}`,
      severity: "error",
      from: { path: `^${folder}/` },
      to: {
        pathNot: `^(${[folder, ...allowed].join("|")})/|node_modules/`,
        dependencyTypesNot: ["type-only", "core"],
      },
    })),
    {
      name: "no-io-in-pure-code",
      severity: "error",
      from: { path: "^(policy|parse|digests|workflows)/" },
      to: { dependencyTypes: ["core"], pathNot: "^(node:)?(crypto|buffer|url|module)$" },
    },
    {
      name: "workflows-bundle-only-temporal",
      severity: "error",
      from: { path: "^workflows/" },
      to: { path: "node_modules/", pathNot: "node_modules/@temporalio/(workflow|common)/", ...atRunTime },
    },
    {
      name: "workflows-share-only-their-protocol",
      severity: "error",
      from: { pathNot: "^workflows/" },
      to: { path: "^workflows/", pathNot: "^workflows/protocol", ...atRunTime },
    },
    { name: "no-cycles", severity: "error", from: {}, to: { circular: true, viaOnly: atRunTime } },
  ],
  options: {
    doNotFollow: { path: "node_modules" },
    exclude: "^(dist|data|test|bench)/|^vitest",
    tsPreCompilationDeps: true,
    enhancedResolveOptions: {
      exportsFields: ["exports"],
      conditionNames: ["import", "require", "node", "default"],
    },
  },
};
