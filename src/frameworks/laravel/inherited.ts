/** The methods of Laravel's base classes with names that someone may well choose again, in lower case. */

import { anyWord } from "../../base/text";

export const OF_MODEL = anyWord(
  `all append belongsto(many)? can(any|not|t)? created? creating (de|in)crement deleted? deleting destroy dispatchesevents
   except fill(able)? fresh guard has(attribute|cast|changes|many|one) is(clean|dirty|not|relation)? load(count|missing)?
   make(hidden|visible) morph(many|one|to|tomany) notify observe on only push query refresh replicate restored? retrieved
   saved? saving set(appends|hidden|visible|attribute) get(changes|key|original|previous|table|attributes?) through
   to(array|json) touch(es)? trashed updated? updating waschanged with`,
);
export const OF_FACTORY = anyWord(
  "after(creating|making) connection count create for has(attached)? insert lazy make new raw recycle sequence set state store times unless when",
);
export const OF_BUILDER = anyWord(
  `chunk clone create cursor (de|in)crement delete each except find first get has latest lazy make oldest (simple)?paginate
   pluck scopes sole tap tobase touch unless update upsert value when (or)?where(has|key|not|relation)? with(count|sum|out)?`,
);
export const OF_CONTROLLER = anyWord("authorize(foruser|resource)? dispatch(sync)? middleware validate(with|withbag)?");
export const OF_TEST_CASE = anyWord(
  `actingas artisan be blade call component (delete|get|options|patch|post|put)(json)? followredirects formatserverheaderkey
   from head instance json (partial)?mock seed session spy swap travel(to|back)? view create(testrequest|testresponse)
   with(out)?(cookies?|headers?|middleware|session|token|vite|exceptionhandling) assert(authenticated|guest|database\\w+)`,
);
export const OF_COMMAND = anyWord(
  `add(argument|option) alert anticipate arguments? ask call(silent|silently)? choice comment complete configure confirm context
   error execute fail get(arguments|options|name|description|output|help|code) has(argument|option) info initialize interact
   is(enabled|hidden) line newline options? question run runcommand secret set(name|description|output|input) table trap warn`,
);
export const OF_COMPONENT = anyWord(
  `adderror all authorize dispatch except fill get(id|name|errorbag|rules|messages) id js only pull redirect(route|action|intended)?
   reset(except|errorbag|validation)? set(id|name) skiprender stream validate(only)?`,
);

export const MODEL_PROPERTY = anyWord(
  `table connection primaryKey keyType incrementing timestamps dateFormat fillable guarded hidden visible appends casts
   attributes with withCount touches perPage dispatchesEvents observables relations original changes exists`,
);
