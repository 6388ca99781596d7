import { HOLE, pathKey } from "../graph/keys";
import { HEARSAY } from "../graph/model";
import type { Framework } from "../graph/plugins";
import { defineQuery } from "../graph/project";
import { RENDERING } from "../languages/javascript/extract/addresses";
import type { Call } from "../languages/javascript/facts";
import type { JavaScriptFile } from "../languages/javascript/link/file";
import { SPACE } from "../languages/javascript/link/keys";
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
    for (const call of file.calls.filter((each) => renders(file, each)))
      file.atCall(call, ({ out, from, line }) => out.edge(from, TEMPLATES, "renders", line, { timing: "escapes" }));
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

const hasTemplates = defineQuery("js has templates", (project): boolean =>
  project.under("").some((path) => TEMPLATE.test(path)),
);
