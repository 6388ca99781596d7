import { isWithin, nameOf } from "../base/paths";
import { fileKey, HOLE, pathKey } from "../graph/keys";
import { HEARSAY } from "../graph/model";
import type { Framework } from "../graph/plugins";
import { defineQuery } from "../graph/project";
import { RENDERING } from "../languages/javascript/extract/addresses";
import type { Call } from "../languages/javascript/facts";
import type { JavaScriptFile } from "../languages/javascript/link/file";
import { SPACE } from "../languages/javascript/link/keys";
import { packageRoot } from "../languages/javascript/link/patterns";
import { anyMemberKey } from "../linking/members";
import { lastName, methodCalled } from "./javascript-servers/registrations";

const TEMPLATES = "javascript templates";
const EXTENSIONS = "ejs pug jade hbs handlebars mustache njk nunjucks liquid eta twig edge".split(" ");
const TEMPLATE = new RegExp(`\\.(${EXTENSIONS.join("|")})$|(^|/)(views|templates)/.*\\.html$`);
const ENGINE =
  /^(ejs|pug|jade|handlebars|mustache|hogan\.js|nunjucks|liquidjs|eta|twig|edge\.js|dot|consolidate|email-templates|lodash(-es)?[./]template|underscore\.template)($|[./(])/;
/** A GraphQL field without a resolver calls the member of its name. */
const GRAPHQL =
  /^(graphql\.(graphql(Sync)?|execute(Sync)?|subscribe|buildSchema|GraphQLSchema)|graphql-(yoga|http|tools)|express-graphql|mercurius|@graphql-tools\/schema|@apollo\/server|apollo-server[\w-]*)($|[./(])(?!gql$|.*Error$)/;

/** Code that renders a template may read any member of what it passes, and include any other template. */
export const javascriptTemplates: Framework<JavaScriptFile> = {
  id: "javascript-templates",
  link(file) {
    for (const call of file.calls.filter((each) => renders(file, each))) {
      const views = viewsOf(file, call);
      file.atCall(call, ({ out, from, line }) => {
        for (const to of [TEMPLATES, ...views.map(fileKey)]) out.edge(from, to, "renders", line, { timing: "escapes" });
      });
    }
    for (const call of file.calls.filter(({ callee }) => GRAPHQL.test(file.externalOf(callee) ?? ""))) {
      file.atCall(call, ({ out, from, line }) =>
        out.edge(from, anyMemberKey(SPACE), "may resolve", line, { timing: "escapes", confidence: 0.5 }),
      );
    }
  },
  linkProject(_project, out) {
    out.edge(TEMPLATES, anyMemberKey(SPACE), "may read", 0, { confidence: 0.5 });
    const patterns = [...EXTENSIONS.map((each) => `${HOLE}.${each}`), `views/${HOLE}.html`, `templates/${HOLE}.html`];
    for (const pattern of patterns) out.edge(TEMPLATES, pathKey(pattern), "may include", 0, HEARSAY);
  },
};

function renders(file: JavaScriptFile, call: Call): boolean {
  if (ENGINE.test(file.externalOf(call.callee) ?? "")) return true;
  const [receiver, name] = methodCalled(call) ?? [];
  return name !== "sendFile" && RENDERING.test(`${lastName(receiver)}.${name}`) && hasTemplates(file.project);
}

/** `response.render("orders/list")` accounts for that view, so an edit to it need not run the tests that render nothing. */
function viewsOf(file: JavaScriptFile, { args: [name] }: Call): string[] {
  return typeof name === "string" && /^[\w/-]+$/.test(name)
    ? viewsNamed(file.project, packageRoot(file.project, file.path), name)
    : [];
}

const viewsNamed = defineQuery("js views named", (project, root: string, name: string): string[] =>
  [...EXTENSIONS, "html"]
    .flatMap((extension) => project.named(`${nameOf(name)}.${extension}`))
    .filter((path) => isWithin(path, root) && `/${path}`.includes(`/views/${name}.`)),
);

const hasTemplates = defineQuery("js has templates", (project): boolean =>
  project.under("").some((path) => TEMPLATE.test(path)),
);
