/**
 * A URL may name a relation that the application looks up by a variable.
 *
 *     Route::get('/posts/{post}/{relation}', fn (Post $post, string $relation) => $post->$relation);
 *     $this->get('/posts/1/notes');
 */
import { HOLE } from "../../graph/keys";
import type { Code } from "../../languages/php/code";
import { isTestCode, link } from "../../languages/php/file";
import { propertyKey } from "../../languages/php/keys";
import { stringsOf } from "../../languages/php/values";
import type { Convention } from "./app";
import { NAMES_MEMBER } from "./models";

const UNKNOWN_RELATION = "laravel unknown relation";
const TAKES_RELATION = /^(getRelationValue|getAttribute)$/;

export const urlRelations: Convention = (file) => {
  const isTest = isTestCode(file.path);
  file.visitors.push(({ kind, name = "", key, parts }, site) => {
    if (kind === "string" && isTest && name.includes("/") && !/\s/.test(name)) {
      for (const segment of name.match(/(?<=^|\/)[a-z]\w*(?=$|[/?#])/gi) ?? [])
        link(site, propertyKey(segment), "may name", { gate: UNKNOWN_RELATION, confidence: 0.5 });
    }
    const isLookUp = (kind === "method" || kind === "static") && (NAMES_MEMBER.test(name) || TAKES_RELATION.test(name));
    const asked = kind === "property" ? key : isLookUp ? parts![0] : undefined;
    if (asked && namesIn(asked).some((each) => stringsOf(each, site.scope).includes(HOLE)))
      link(site, UNKNOWN_RELATION, "may load");
  });
};

/** `$name`, `[$name]` or `[$name => $constraint]` */
function namesIn(argument: Code): Code[] {
  return argument.kind === "array" ? argument.parts!.map(({ key, on }) => key ?? on!) : [argument];
}
