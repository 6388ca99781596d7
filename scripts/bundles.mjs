// Bundles the source into CommonJS files that share their modules, so that a run reads only the code that it needs.
import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { build } from "esbuild";
import { parseSync, Visitor } from "oxc-parser";

/** What every run needs. Each entry imports it, or esbuild would cut it into a piece for each set of entries. */
const CORE = "src/cli/select.ts";
const INSTALLED = "src/base/installed.ts";

/** Returns the bundles as `{ path, text }`, and the paths of the files that went into them. */
export async function bundle(root, buildName) {
  const common = {
    absWorkingDir: root,
    outdir: "dist",
    outExtension: { ".js": ".cjs" },
    bundle: true,
    platform: "node",
    target: "node20.19",
    // A real `import()` would start Node's ES module loader.
    supported: { "dynamic-import": false },
    loader: { ".py": "text", ".embedded.cjs": "text", ".embedded.mjs": "text" },
    minifyWhitespace: true,
    minifySyntax: true,
    define: { WHICHTESTS_BUILD: JSON.stringify(buildName) },
    metafile: true,
    write: false,
  };
  const entry = await build({ ...common, entryPoints: { whichtests: "src/cli/start/entry.ts" }, format: "cjs" });

  // With the build in their names, a process that outlives an upgrade cannot load a part of the next release.
  const nameOf = (ecosystem) => `${basename(ecosystem, ".ts")}-${buildName}`;
  const ecosystems = readdirSync(join(root, "src/ecosystems")).map((file) => [nameOf(file), `src/ecosystems/${file}`]);
  const parts = await build({
    ...common,
    entryPoints: {
      main: "src/cli/main.ts",
      index: "src/index.ts",
      worker: "src/worker.ts",
      ...Object.fromEntries(ecosystems),
    },
    // esbuild shares modules between ES modules only, and those start about 6 ms later than CommonJS.
    format: "esm",
    splitting: true,
    plugins: [withCore(root), lazyEcosystems(nameOf), bundledOxcLoader(root)],
  });
  return {
    files: [...entry.outputFiles, ...parts.outputFiles.map(({ path, text }) => ({ path, text: asCommonJs(text) }))],
    inputs: [entry, parts].flatMap(({ metafile }) => Object.keys(metafile.inputs)),
  };
}

function withCore(root) {
  return {
    name: "with-core",
    setup({ onResolve, onLoad }) {
      const entries = new Set();
      onResolve({ filter: /^(\.|src)/ }, ({ kind, path, resolveDir }) => {
        if (kind === "entry-point" || kind === "dynamic-import")
          entries.add(join(resolveDir, path.replace(/(\.ts)?$/, ".ts")));
      });
      onLoad({ filter: /\.ts$/ }, ({ path }) => {
        if (!entries.has(path)) return undefined;
        return { contents: `import ${JSON.stringify(join(root, CORE))};${readFileSync(path, "utf8")}`, loader: "ts" };
      });
    },
  };
}

/** Linking cannot wait for an `import()`, so an ecosystem's function becomes one that requires its bundle. */
function lazyEcosystems(nameOf) {
  return {
    name: "lazy-ecosystems",
    setup({ onResolve, onLoad }) {
      onResolve({ filter: /^\.\/ecosystems\// }, ({ path }) => ({ path, namespace: "lazy" }));
      onResolve({ filter: /./, namespace: "lazy" }, ({ path }) => ({ path, external: true }));
      onLoad({ filter: /./, namespace: "lazy" }, ({ path }) => ({
        contents: `let loaded; export default () => loaded ??= require("./${nameOf(path)}.cjs").default();`,
      }));
    },
  };
}

/** oxc-parser's JavaScript is bundled to spare the ES module loader. It still finds its binary where it is installed. */
function bundledOxcLoader(root) {
  return {
    name: "bundled-oxc-loader",
    setup({ onLoad }) {
      onLoad({ filter: /oxc-parser[\\/]src-js[\\/].*\.js$/ }, ({ path }) => {
        const own = JSON.stringify(path.slice(path.lastIndexOf("oxc-parser")).replaceAll("\\", "/"));
        const text = readFileSync(path, "utf8").replaceAll("import.meta.url", `installedFile(${own})`);
        return { contents: `import { installedFile } from ${JSON.stringify(join(root, INSTALLED))};${text}` };
      });
    },
  };
}

/** Imports become plain variables, which are faster to read than the getters that esbuild would make of them. */
function asCommonJs(text) {
  const { program } = parseSync("bundle.mjs", text);
  const { body } = program;
  const imports = body.filter(({ type }) => type === "ImportDeclaration");
  const exports = body.filter(({ type }) => type === "ExportNamedDeclaration");
  const required = imports.map(({ source, specifiers }) => {
    const module = `require(${JSON.stringify(source.value)})`;
    const names = specifiers.filter(({ imported }) => imported);
    const wholes = specifiers.filter(({ imported }) => !imported).map(({ local }) => `var ${local.name}=${module};`);
    const pattern = names.map(({ imported, local }) => `${imported.name}:${local.name}`);
    return `var{${pattern}}=${module};${wholes.join("")}`;
  });
  const exported = exports.flatMap(({ specifiers }) =>
    specifiers.map((each) => `${each.exported.name}:${each.local.name}`),
  );
  refuseAssignments(program, new Set(exports.flatMap(({ specifiers }) => specifiers.map(({ local }) => local.name))));
  const cuts = [...imports, ...exports].sort((one, other) => one.start - other.start);
  const rest = [...cuts, { start: text.length }].map(({ start }, index) =>
    text.slice(cuts[index - 1]?.end ?? 0, start),
  );
  return `"use strict";${required.join("")}${rest.join("")}module.exports={${exported}};\n`;
}

/** Another bundle would keep the value that such a variable had at first. */
function refuseAssignments(program, exported) {
  const refuse = ({ name }) => {
    if (exported.has(name)) throw new Error(`${name} is assigned after it is shared. Export a function that reads it.`);
  };
  new Visitor({
    AssignmentExpression: ({ left }) => refuse(left),
    UpdateExpression: ({ argument }) => refuse(argument),
  }).visit(program);
}
