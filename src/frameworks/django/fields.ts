/** A form's or a serializer's fields are made as its module loads. The plain ones cannot fail, and belong to the class. */

import { anyWord } from "../../base/text";
import { type Call, chainOf, type Step } from "../../languages/python/facts";
import type { PythonFile } from "../../languages/python/file";
import { classInfo } from "../../languages/python/resolve/classes";
import { declarationsOf, keyword } from "../../languages/python/sites";
import { runsCode } from "../python-doubts/written";

const REST = /^rest_framework\.(serializers|fields)\.(\w+)$/;
const FORMS = /^django\.forms\.(fields\.)?(\w+)$/;
const REST_OPTIONS = anyWord("read_only write_only required default allow_null source label help_text initial");
const FORM_OPTIONS = anyWord("required label label_suffix initial help_text disabled");
const LIMIT = /^m(ax|in)_(length|value)$/;

/** Each field's own options, in Django and in REST framework. */
const FIELDS: [field: RegExp, ofForms: RegExp | undefined, ofRest: RegExp][] = [
  [/^(Char|Email|Slug)Field$/, /^m(ax|in)_length$/, /^(m(ax|in)_length|allow_blank|trim_whitespace)$/],
  // Django 5 warns as a form's is made, and a warning may be an error.
  [/^URLField$/, undefined, /^(m(ax|in)_length|allow_blank)$/],
  [/^(Integer|Float)Field$/, /^m(ax|in)_value$/, /^m(ax|in)_value$/],
  [/^(Boolean|Date|DateTime|Time|UUID|JSON)Field$/, /^$/, /^$/],
  [/^ReadOnlyField$/, undefined, /^$/],
  [/^SerializerMethodField$/, undefined, /^method_name$/],
];

export function isPlainField(file: PythonFile, { role, call }: Step): boolean {
  if (role !== "value" || !call || call.args.length > 0) return false;
  const external = file.external({ expr: call.callee }) ?? "";
  const name = (REST.exec(external) ?? FORMS.exec(external))?.[2] ?? "";
  const [, ofForms, ofRest] = FIELDS.find(([field]) => field.test(name)) ?? [];
  if (FORMS.test(external)) return ofForms !== undefined && hasOnly(call, FORM_OPTIONS, ofForms);
  const own = ofRest ?? (isPlainSerializer(file, call) ? /^many$/ : undefined);
  return own !== undefined && hasOnly(call, REST_OPTIONS, own) && !contradictsItself(call, name);
}

function hasOnly({ keywords = [] }: Call, common: RegExp, own: RegExp): boolean {
  return keywords.every(
    ([name, value]) =>
      (common.test(name) || own.test(name)) && (LIMIT.test(name) ? typeof value === "number" : !runsCode(value)),
  );
}

/** A nested serializer that runs no code of its own as it is made. */
function isPlainSerializer(file: PythonFile, { callee }: Call): boolean {
  const [target, other] = declarationsOf(file, chainOf(callee));
  if (target?.kind !== "class" || other) return false;
  const { externals, members } = classInfo(file.project, target.file, target.name);
  return (
    externals.length > 0 &&
    externals.every((base) => /^rest_framework\.serializers\.(Model|HyperlinkedModel)?Serializer$/.test(base)) &&
    !members.some(({ name }) => /^(__init__|__new__|many_init)$/.test(name))
  );
}

/** REST framework asserts these: https://www.django-rest-framework.org/api-guide/fields/#core-arguments */
function contradictsItself(call: Call, field: string): boolean {
  const mayBe = (name: string): boolean => ![undefined, false].includes(keyword(call, name) as false | undefined);
  const isReadOnly = mayBe("read_only") || /^(ReadOnly|SerializerMethod)Field$/.test(field);
  if (isReadOnly && (mayBe("write_only") || mayBe("required"))) return true;
  return mayBe("required") && keyword(call, "default") !== undefined;
}
