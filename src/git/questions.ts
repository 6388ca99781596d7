/** What every analysis asks git first. The command line asks before it has loaded the rest of itself. */
export const STATUS = [
  "status",
  "--porcelain=v2",
  "-z",
  "--untracked-files=all",
  "--no-renames",
  "--ignore-submodules=none",
];

const PLACES = ["--show-toplevel", "--absolute-git-dir", "--git-common-dir", "--show-prefix"];
export const WHEREABOUTS = ["rev-parse", ...PLACES, "--is-shallow-repository", "-q", "--verify", "HEAD"];
