/** API resources that Laravel finds by their names: https://laravel.com/docs/eloquent-resources */
import { CONVENTION } from "../../graph/model";
import { descendsFrom } from "../../languages/php/classes";
import { shortName } from "../../languages/php/code";
import { declarationsOf } from "../../languages/php/declared";
import { link } from "../../languages/php/file";
import { builtKey, classKey, kindKey, methodKey } from "../../languages/php/keys";
import { classValueKey } from "../../linking/members";
import type { Convention } from "./app";

export const resources: Convention = (file) => {
  file.visitors.push(({ kind, name }, site) => {
    // `new JsonResource($summary)`
    if (kind === "class" && name!.startsWith("Illuminate\\Http\\Resources\\"))
      link(site, methodKey("toArray"), "may call", CONVENTION);
  });
  for (const { facts, lineage } of file.classes) {
    if (!descendsFrom(lineage, /^Illuminate\\Http\\Resources\\/)) continue;
    file.edge(builtKey(lineage), methodKey("toArray"), "may call", facts.line, CONVENTION);
    // `PostCollection` collects `Post` or `PostResource` of its own namespace.
    const item = /^(.*\w)Collection$/.exec(facts.name)?.[1];
    for (const name of item ? [item, `${item}Resource`] : []) {
      for (const ref of declarationsOf(file.project, "class", name))
        file.edge(builtKey(lineage), classValueKey(classKey(ref)), "collects", facts.line, CONVENTION);
    }
    // `$post->toResource()`
    const subject = shortName(facts.name).replace(/(Resource)?(Collection)?$/, "");
    for (const model of declarationsOf(file.project, "short", subject)) {
      const gated = { ...CONVENTION, gate: kindKey(model.name) };
      for (const method of ["toResource", "toResourceCollection"])
        file.edge(methodKey(method), classValueKey(classKey(lineage)), "makes", facts.line, gated);
    }
  }
};
