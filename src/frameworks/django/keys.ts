/** What Django sets up by itself. Every suite of a Django project reaches it, and so does every route and command. */
export const DJANGO = "django";
/** What a request passes through. */
export const MIDDLEWARE = "django middleware";
/** A view from a library, which finds templates and users by itself. */
export const LIBRARY_VIEW = "django library view";
/** What may end in a page such as `404.html`. */
export const ERROR_PAGE = "django error page";
export const ADMIN = "django admin";
export const ANY_COMMAND = "django commands";

/** The rows of every model, for code that gets at models without naming them. */
export const ALL_ROWS = "django rows";
/** The rows of libraries' models, such as users, and so of all that relate to them. */
export const LIBRARY_ROWS = "django library rows";
/** Every use of a model leads here. */
export const SOME_ROW = "django some row";

/** Having rows of a model at hand, which a test can without naming it: through a relation, or a cascade. */
export function rowsKey(model: string): string {
  return `django rows ${model.split(".").at(-1)!.toLowerCase()}`;
}
