/** What a program may read in docblocks. */
import { unique } from "../../../base/collections";
import { fingerprintOf } from "../../../graph/fingerprint";
import type { Docblock } from "../code";
import type { Names } from "./names";
import type { Syntax } from "./parse";

/** Docblock tags for people and static analysers. Any other may be read at run time. */
const PROSE_TAG =
  /^@(param|returns?|var|throws|see|link|since|author|copyright|license|package|subpackage|category|version|todo|note|example|deprecated|internal|api|inheritdoc|property|method|mixin|template|extends|implements|use|uses|final|readonly|immutable|noinspection|codeCoverageIgnore\w*|SuppressWarnings|phpstan|psalm|phan|phpcs|mago)\b/i;
/** `@Template("cart")` and `@Api\Filter` are no prose. */
const LIKE_CODE = /^@(?!SuppressWarnings)[A-Z]\w*[(\\]/;
/** A tag starts after a space, but not within the quotes of an argument. */
const TAG = /(?<=^|\s)@[A-Za-z\\](?:(?<=[(=,{:]\s*)"[^"\n]*"|(?!\s@[A-Za-z\\])[\s\S])*/g;
const CLASS_WORD = /(?<![\w$\\])(\\?[A-Z]\w*(?:\\+\w+)*)(?:::(\w+))?/g;
/** `getter="total"`, `"this.total() > 0"` or `self::MOST` */
const MEMBER_WORD = /(?<=")[a-z_]\w*(?=")|(?<=\b(?:this|value|object)\.)\w+|(?<=\b(?:self|static|parent))::\w+/gi;

function textOf({ value }: Syntax): string {
  return (value as string).slice(3, -2).replace(/^\s*\*/gm, "");
}

function allTagsOf(docblocks: Syntax[]): string[] {
  return docblocks.flatMap((each) => textOf(each).match(TAG) ?? []).map((tag) => tag.replace(/\s+/g, " ").trim());
}

export function tagsOf(docblocks: Syntax[]): string[] {
  return allTagsOf(docblocks).filter((tag) => LIKE_CODE.test(tag) || !PROSE_TAG.test(tag));
}

export function readDocblocks(docblocks: Syntax[], names: Names): Docblock | undefined {
  if (docblocks.length === 0) return undefined;
  const tags = allTagsOf(docblocks);
  const annotations = tags.filter((tag) => isAnnotation(tag, names));
  const marks = annotations.flatMap((tag) => tag.match(/(?<=@)[\w\\]+/g)!).map((name) => names.ofClass({ name }));
  return {
    print: fingerprintOf(...docblocks.map(({ value }) => value)),
    types: classesIn(tags, names),
    ...(annotations.length > 0 && {
      annotations: {
        print: fingerprintOf(...annotations),
        marks,
        names: classesIn(annotations, names),
        members: unique(annotations.flatMap((tag) => tag.match(MEMBER_WORD) ?? [])),
      },
    }),
  };
}

function isAnnotation(tag: string, names: Names): boolean {
  if (/^@([A-Z\\]|\w+[(\\])/.test(tag)) return true;
  const name = /\w+/.exec(tag)![0];
  return !PROSE_TAG.test(tag) && names.ofClass({ name }) !== names.declared(name);
}

/** A name in quotes is whole, or else relative like any other. */
function classesIn(tags: string[], names: Names): string[] {
  return unique(
    [...tags.join(" ").matchAll(CLASS_WORD)].flatMap(([, written, member]) => {
      const name = written!.replace(/\\+/g, "\\");
      return [names.ofClass({ name }), name.replace(/^\\/, "")].map((each) => (member ? `${each}::${member}` : each));
    }),
  );
}
