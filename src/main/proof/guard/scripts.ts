/**
 * The guard's side of git. A goal has a private store with its own index and objects, so the person's index,
 * branch and stash are never written, and their flags (such as assume-unchanged) hide nothing.
 *
 *   index       the workspace at the last look      base        the id of the tree at the start
 *   base-index  the workspace at the start          watched     pathspecs whose ignored files are in `base`
 *   objects/    borrows from the repository's       ignore      the person's global ignore rules, and ours
 *
 * Values come in variables named GK_*, and lists in the arguments. Nothing is ever spliced into a script.
 */

/** Past these, files that git does not track are left out, unless they are protected. */
export const MAX_UNTRACKED_FILES = 20_000;
export const MAX_UNTRACKED_MEGABYTES = 20;
const MAX_READ_BYTES = 1_000_000;

const FORGET_CALLER = 'unset GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE GIT_OBJECT_DIRECTORY GIT_LITERAL_PATHSPECS';

const PRELUDE = String.raw`
set -e
${FORGET_CALLER}
cd "$GK_TOP"
export GIT_DIR="$GK_GIT_DIR" GIT_WORK_TREE="$GK_TOP"
export GIT_INDEX_FILE="$GK_STORE/index" GIT_OBJECT_DIRECTORY="$GK_STORE/objects"
g() {
  git -c core.excludesFile="$GK_STORE/ignore" -c core.hooksPath="$GK_STORE/none" -c core.fsmonitor= \
    -c core.ignoreStat=false -c core.trustctime=true -c core.checkStat=default -c core.untrackedCache=false \
    -c core.splitIndex=false -c core.sparseCheckout=false -c index.sparse=false -c core.safecrlf=false \
    -c core.quotePath=false -c core.compression=1 "$@"
}
# Exit code 1 is a file that cannot be read, or a nested repository with no commit.
add() { g add --ignore-errors "$@" || [ $? = 1 ]; }
look() {
  if [ -n "$GK_PREFIX$GK_TRACKED_ONLY" ] && [ -s "$GIT_INDEX_FILE" ]; then add -u; fi
  if [ -z "$GK_TRACKED_ONLY" ]; then (cd "./$GK_PREFIX" && add -A .); fi
}
unseen() { set -f; g ls-files -z -o $GK_SKIP -- "$@"; }
record() { g update-index -z --add --replace --remove --stdin; }
# Keeps a copy of what the start holds beyond the last commit, since git gc may drop the repository's.
seal() {
  base=$(export GIT_INDEX_FILE="$GK_STORE/base-index"; g write-tree --missing-ok)
  if [ "$base" != "$GK_HEAD" ]; then
    { echo "$base"; [ -z "$GK_HEAD" ] || echo "^$GK_HEAD"; } |
      g pack-objects -q --revs --window=0 "$GK_STORE/objects/pack/base" >/dev/null
    g prune-packed -q
  fi
  echo "$base" >"$GK_STORE/base.new"
  mv "$GK_STORE/base.new" "$GK_STORE/base"
}
# An ignored file counts from the moment that it is first asked about.
adopt() {
  watched=$(cat "$GK_STORE/watched")
  for spec; do
    shift
    case "$watched" in *"<$spec>"*) ;; *) set -- "$@" "$spec" ;; esac
  done
  [ $# -gt 0 ] || return 0
  unseen "$@" >"$GK_STORE/found"
  if [ -s "$GK_STORE/found" ]; then
    look
    unseen "$@" >"$GK_STORE/found"
    record <"$GK_STORE/found"
    (export GIT_INDEX_FILE="$GK_STORE/base-index"; record <"$GK_STORE/found")
    seal
  fi
  printf '<%s>\n' "$@" >>"$GK_STORE/watched"
}
for lock in "$GK_STORE/index.lock" "$GK_STORE/base-index.lock"; do [ ! -e "$lock" ] || rm -f "$lock"; done
`;

const OPENED = `${PRELUDE}\nread -r base <"$GK_STORE/base"\n`;

/** Makes an empty store. Prints its path, the root, the folder's prefix, the git folder and HEAD's tree. */
export const CREATE = String.raw`
set -e
${FORGET_CALLER}
command -v git >/dev/null || { echo 'git is not installed' >&2; exit 1; }
store=$GK_STORE
[ -n "$store" ] || store=$HOME/.local/state/goalkeeper/guard/$GK_GOAL
rm -rf "$store"
(umask 077; mkdir -p "$store/objects/info" "$store/objects/pack")
: >"$store/watched"
rules=$(git config --path core.excludesFile) || rules=${'${XDG_CONFIG_HOME:-$HOME/.config}'}/git/ignore
{ cat "$rules" 2>/dev/null || :; echo; } >"$store/ignore"
prefix= head=
if top=$(git rev-parse --show-toplevel 2>/dev/null) && prefix=$(git rev-parse --show-prefix) &&
  { [ -z "$prefix" ] || ! git check-ignore -q .; }; then
  gitdir=$(git rev-parse --absolute-git-dir)
  (cd "$(git rev-parse --git-path objects)" && { pwd -W 2>/dev/null || pwd -P; }) >"$store/objects/info/alternates"
  # The copy knows which files are unchanged, so only the others are read.
  [ ! -f "$gitdir/index" ] || cp -p "$gitdir/index" "$store/index"
  if head=$(git rev-parse -q --verify 'HEAD^{tree}'); then
    git -c core.hooksPath="$store/none" update-ref "refs/goalkeeper/$GK_GOAL" "$head" || :
  fi
else
  top=$(pwd -W 2>/dev/null || pwd -P) prefix= gitdir=$store/git
  git init -q --bare --template= "$gitdir"
fi
printf '%s\0' "$store" "$top" "$prefix" "$gitdir" "$head"`;

/** Records the start. Arguments: ignore rules. Prints `tracked-only` or `large-files` where it left files out. */
export const CAPTURE = String.raw`${PRELUDE}
printf '%s\n' "$@" >>"$GK_STORE/ignore"
if g ls-files -v | grep -q '^[a-zS]'; then
  for flag in --no-assume-unchanged --no-skip-worktree; do
    g ls-files -z -t | tr '\n\000' '\000\n' | sed -n 's/^[HS] //p' | tr '\n\000' '\000\n' |
      g update-index -z $flag --stdin
  done
fi
g ls-files -z -o --exclude-standard -- ":(literal)./$GK_PREFIX" >"$GK_STORE/found"
if [ -s "$GK_STORE/found" ]; then
  if [ $(tr -cd '\000' <"$GK_STORE/found" | wc -c) -gt ${MAX_UNTRACKED_FILES} ]; then
    GK_TRACKED_ONLY=1
    echo tracked-only
  else
    large=$(tr '\n\000' '\000\n' <"$GK_STORE/found" | sed 's|^|./|' | tr '\n\000' '\000\n' |
      xargs -0 sh -c 'find "$@" -prune -type f -size +${MAX_UNTRACKED_MEGABYTES * 2048}' sh || :)
    if [ -n "$large" ]; then
      printf '%s\n' "$large" | sed 's/^\.//; s/[][*?\\]/\\&/g' >>"$GK_STORE/ignore"
      echo large-files
    fi
  fi
fi
look
[ ! -f "$GIT_INDEX_FILE" ] || cp -p "$GIT_INDEX_FILE" "$GK_STORE/base-index"
seal`;

/** Prints what differs from the start, in git's raw format. Arguments: pathspecs to see even where ignored. */
export const COMPARE = String.raw`${OPENED}
look
if [ $# -gt 0 ]; then
  adopt "$@"
  unseen "$@" | record
fi
changes() { g diff-index --cached --raw -z --no-abbrev --ignore-submodules=none "$@" "$base" --; }
# Finding renames reads contents, which a rewritten history may have taken along.
changes -M -l400 || changes --no-renames`;

/** Prints the file at `$1` as it was at the start, after a `+`. Prints nothing where there was none. */
export const READ_AT_START = String.raw`${OPENED}
adopt ":(literal)$1"
if [ "$(g cat-file -t "$base:$1" 2>/dev/null)" = blob ]; then
  printf +
  g cat-file blob "$base:$1" | head -c ${MAX_READ_BYTES}
else
  g cat-file -e "$base"
fi`;

/** Prints the file at `$1` as it is now. */
export const READ_NOW = `${OPENED}\nif [ -f "./$1" ]; then head -c ${MAX_READ_BYTES} "./$1"; fi`;

/** Prints a unified diff from the start to the last look. Arguments: options, `--` and pathspecs. */
export const PATCH = `${OPENED}\ng diff-index --cached -p -M --no-color --no-ext-diff --no-textconv "$base" "$@"`;

export const RELEASE = `
${FORGET_CALLER}
git --git-dir="$GK_GIT_DIR" -c core.hooksPath="$GK_STORE/none" update-ref -d "refs/goalkeeper/$GK_GOAL"
rm -rf "$GK_STORE"`;
