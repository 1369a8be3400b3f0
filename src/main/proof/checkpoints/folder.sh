#!/bin/sh
# Moves files between a goal's folder and its store. The first argument names the command, and GK_* the places.
#
# The store is a bare git repository with no refs. Beside git's own files it holds:
#   index      the folder at the last look          borrowed/  the objects of the start
#   watching   what is seen even where ignored      adopted    files that were first seen for a later glob
#   ignore     global ignore rules, and ours        forced     files that git tracks although they are ignored
#   large      files known by fingerprint alone     unseen     parts of the folder that are left out
#
# A list has one path a line, as git quotes it. Lists are split on purpose:
# shellcheck disable=SC2086
set -ef
unset GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE GIT_OBJECT_DIRECTORY GIT_LITERAL_PATHSPECS CDPATH
NL='
'
TAB='	'
IFS=$NL
store=$GK_STORE top=$GK_TOP prefix=$GK_PREFIX gitdir=$GK_GIT_DIR tracked_only=$GK_TRACKED_ONLY
watching=

fail() { echo "$1" >&2; exit 1; }
here() { pwd -W 2>/dev/null || pwd -P; }
lines() { [ $# = 0 ] || printf '%s\n' "$@"; }
has() { case $NL$1$NL in *"$NL$2$NL"*) ;; *) return 1 ;; esac; }
load() {
  loaded=
  [ ! -f "$store/$1" ] || while read -r line; do loaded=$loaded$line$NL; done <"$store/$1"
}

# The repository's own settings and filters apply, but its index and objects are the store's.
g() {
  GIT_DIR=$gitdir GIT_WORK_TREE=$top GIT_INDEX_FILE=${index:-$store/index} GIT_OBJECT_DIRECTORY=$store/objects \
    git --no-replace-objects -c core.excludesFile="$store/ignore" -c core.hooksPath="$store/none" \
    -c core.fsmonitor= -c core.ignoreStat=false -c core.trustctime=true -c core.checkStat=default \
    -c core.untrackedCache=false -c core.splitIndex=false -c core.sparseCheckout=false -c index.sparse=false \
    -c core.safecrlf=false -c core.quotePath=false -c core.compression=1 -c submodule.recurse=false "$@"
}
s() { GIT_INDEX_FILE=$store/scratch git --git-dir="$store" -c core.quotePath=false -c core.splitIndex=false "$@"; }
change_index() { : >"$store/index-tree"; g update-index "$@"; }

# Lists what differs from the index. The three walks run side by side.
list_changes() {
  : >"$store/new" && : >"$store/new-watched"
  walks=
  if [ -z "$tracked_only" ]; then
    g ls-files -o --exclude-standard -- ":(literal)./$prefix" >"$store/new" &
    walks=$!
  fi
  if [ -n "$pathspecs" ]; then
    g ls-files -o $excludes -- $pathspecs >"$store/new-watched" &
    walks=$walks$NL$!
  fi
  g diff-files --name-status --no-renames >"$store/changed"
  for walk in $walks; do wait "$walk"; done
}

# Git walks into a nested repository once the index has a file there. The next look drops this one again.
enter() {
  empty=$(s hash-object -w --stdin </dev/null)
  for folder; do
    case $folder in \"*) folder=${folder%\"}.goalkeeper-entry\" ;; *) folder=$folder.goalkeeper-entry ;; esac
    printf '100644 %s\t%s\n' "$empty" "$folder"
  done | change_index --index-info
}

list_changes_at_any_depth() {
  for _ in 1 2 3 4 5 6 7 8; do
    list_changes
    nested=
    for list in new new-watched; do
      while read -r path; do
        case $path in */ | */\") nested=$nested$path$NL ;; esac
      done <"$store/$list"
    done
    [ -n "$nested" ] || return 0
    enter $nested
  done
}

# Turns `watching` into pathspecs, and opens the way to each place that they name.
read_watching() {
  pathspecs='' excludes='' behind_links=''
  for word in $watching; do
    case $word in :*) pathspecs=$pathspecs$word$NL && continue ;; esac
    path=$word
    while [ "$path" != . ]; do
      if [ -L "$path" ]; then
        behind_links=$behind_links$word$NL
      elif [ -e "$path/.git" ] && [ -z "$(g ls-files -- ":(literal)$path")" ]; then
        enter "${path#./}/"
      fi
      path=${path%/*}
    done
  done
  for name in $GK_SKIPPED; do
    case $pathspecs in *[/\)]"$name"[/"$NL"]*) ;; *) excludes=$excludes--exclude=$name$NL ;; esac
  done
}

# Prints the files that can be stored, and adds the others to `large`.
weigh() {
  [ $# -gt 0 ] || return 0
  heavy=$(find -L "$@" -prune -size +"$GK_MAX_FILE_BYTES"c 2>/dev/null) || :
  for file; do
    if [ -r "$file" ] && ! has "$heavy" "$file"; then lines "${file#./}"; else large=$large${file#./}$NL; fi
  done
}

# Does the same for any paths on its input, and adds those that hold no file to `gone`.
sift() {
  set --
  while read -r path; do
    case $path in */ | */\") continue ;; \"*) lines "$path" && continue ;; esac
    if [ -L "$path" ]; then
      lines "$path"
      links_changed=1
    elif [ -f "$path" ]; then
      set -- "$@" "./$path"
    else
      gone=$gone$path$NL
    fi
    [ $# -lt 200 ] || { weigh "$@" && set --; }
  done
  weigh "$@"
}

update_index() {
  load large
  was_large=$loaded large='' gone=''
  {
    lines $was_large
    while read -r path; do
      case $path in D*) gone=$gone${path#?"$TAB"}$NL ;; *) lines "${path#?"$TAB"}" ;; esac
    done <"$store/changed"
    for list in new new-watched; do
      while read -r path; do has "$was_large" "$path" || lines "$path"; done <"$store/$list"
    done
  } >"$store/paths"
  sift <"$store/paths" >"$store/small"
  for path in $large; do has "$was_large" "$path" || gone=$gone$path$NL; done
  [ "$large" = "$was_large" ] || lines $large >"$store/large"
  [ -z "$gone" ] || lines $gone | change_index --force-remove --stdin
  [ -s "$store/small" ] || return 0
  # A file that shrinks while git reads it fails the first try.
  change_index --add --replace --remove --stdin <"$store/small" 2>/dev/null ||
    change_index --add --replace --remove --stdin <"$store/small"
}

# Lists the watched files that lie behind links, which git does not follow.
list_linked() {
  if [ -n "$links_changed" ] && [ -n "$pathspecs" ]; then
    g ls-files -s -- $pathspecs | sed -n "s|^120000 [^$TAB]*$TAB|./|p" >"$store/links"
  fi
  load links
  for path in $loaded; do [ ! -L "$path" ] || behind_links=$behind_links$path$NL; done
  : >"$store/linked"
  [ -n "$behind_links" ] || return 0
  set -- -name .git
  for name in $excludes; do set -- "$@" -o -name "${name#*=}"; done
  find -L $behind_links \( "$@" \) -prune -o -type f -print 2>/dev/null |
    head -n "$((GK_MAX_LINKED_FILES + 1))" | sort -u >"$store/paths"
  load paths
  set -- $loaded
  [ $# -le "$GK_MAX_LINKED_FILES" ] || : >"$store/many-linked"
  weigh "$@" >"$store/linked"
}

fingerprints() { stat -L -c '%s|%y|%z|%n' -- "$@" 2>/dev/null || stat -L -f '%z|%Fm|%Fc|%N' -- "$@" 2>/dev/null || :; }

# Linked files and fingerprints go into a folder of their own, since the index cannot hold them.
add_extras() {
  prints=
  [ -z "$large" ] || prints=$(fingerprints $large)
  ids=
  [ ! -s "$store/linked" ] || ids=$(s hash-object -w --no-filters --stdin-paths <"$store/linked")
  load linked
  state=$(lines "$tree" $prints $ids $loaded | s hash-object --stdin)
  known=
  [ ! -s "$store/extras" ] || read -r known <"$store/extras"
  case $known in "$state "*) tree=${known#* } && return 0 ;; esac
  rm -f "$store/scratch" "$store/scratch.lock"
  {
    set -- $ids
    for path in $loaded; do
      printf '100644 %s\tlinked/%s\n' "$1" "$path"
      shift
    done
    for print in $prints; do
      printf '100644 %s\tlarge/%s\n' "$(lines "$print" | s hash-object -w --stdin)" "${print#*|*|*|}"
    done
  } | s update-index --index-info
  extras=$(s write-tree)
  s ls-tree "$tree" >"$store/paths"
  printf '040000 tree %s\t%s\n' "$extras" "$GK_EXTRAS" >>"$store/paths"
  tree=$(s mktree <"$store/paths")
  echo "$state $tree" >"$store/extras"
}

# Sets `tree` to the files as they are now.
look() {
  read_watching
  list_changes_at_any_depth
  update_index
  if ! read -r tree <"$store/index-tree"; then
    tree=$(g write-tree)
    echo "$tree" >"$store/index-tree"
    grew=1
  fi
  list_linked
  if [ -n "$large" ] || [ -s "$store/linked" ]; then add_extras; fi
}

# Versions of a file shrink to their differences only within one pack.
pack_if_worthwhile() {
  for line in $(s count-objects -v); do
    case $line in size:*) loose_kb=${line#* } ;; size-pack:*) packed_kb=${line#* } ;; esac
  done
  [ "$loose_kb" -gt $((512 + packed_kb / 2)) ] || return 0
  rm -f "$store/scratch"
  s -c repack.writeBitmaps=false repack -q -a -d -l -k -n
}

# Hard links cost no space, and outlast `git gc` and the repository itself. Where there are none, `seal` copies.
borrow() {
  objects=$(cd "$(git --git-dir="$gitdir" rev-parse --git-path objects)" && here)
  rm -rf "$store/borrowed"
  if [ ! -s "$objects/info/alternates" ] && cp -Rl "$objects" "$store/borrowed" 2>/dev/null; then
    echo ../borrowed >"$store/objects/info/alternates"
    is_linked=1
  else
    rm -rf "$store/borrowed"
    echo "$objects" >"$store/objects/info/alternates"
  fi
  git --git-dir="$gitdir" --work-tree="$top" -c core.quotePath=false -c core.fsmonitor= \
    -c core.excludesFile="$store/ignore" ls-files -c -i --exclude-standard >"$store/forced"
}

seal() {
  [ -z "$is_linked" ] || return 0
  mkdir -p "$store/borrowed/pack"
  lines "$@" | s pack-objects -q --revs --window=0 "$store/borrowed/pack/pack" >/dev/null
  echo ../borrowed >"$store/objects/info/alternates"
  s prune-packed -q
}

# An empty file in the git folder tells this repository from one that takes its place.
mark() { if touch "$gitdir/goalkeeper-$GK_GOAL" 2>/dev/null; then : >"$store/marked"; fi; }

# Drops submodules, files over $1 bytes, and flags that tell git not to look.
clean_index() {
  g ls-files -v -s --debug >"$store/paths"
  LARGE=$store/large awk -v max="$1" '
    /^[^ ]/ { tag = $1; mode = $2; id = $3; path = substr($0, index($0, "\t") + 1) }
    /^  size:/ {
      heavy = max > 0 && $2 > max + 0 && path !~ /^"/
      if (heavy) print path >ENVIRON["LARGE"]
      if (heavy || mode == 160000) print "0 " id "\t" path
      else if (tag ~ /[a-zS]/) print mode " " id "\t" path
    }' "$store/paths" | change_index --index-info
}

leave_out_crowds() {
  g ls-files -o --exclude-standard -- ":(literal)./$prefix" >"$store/new"
  [ "$(wc -l <"$store/new")" -le "$GK_MAX_UNTRACKED_FILES" ] || tracked_only=1
  sed -n '/\/$/p' "$store/new" | while read -r path; do
    [ "$(git -C "$path" -c core.fsmonitor= ls-files | wc -l)" -gt "$GK_MAX_UNTRACKED_FILES" ] || continue
    lines "repository ${path%/}" >>"$store/unseen"
    lines "/$path" | sed 's/[][*?\\]/\\&/g' >>"$store/ignore"
  done
}

note_links_that_leave() {
  g ls-files -s -- ":(literal)./$prefix" | sed -n "s|^120000 [^$TAB]*$TAB||p" | while read -r path; do
    [ -d "$path" ] || continue
    case $(cd "./$path" && here)/ in "$top"/*) ;; *) lines "link $path" ;; esac
  done >>"$store/unseen"
}

# Prints the places, the first tree, and which of GK_NAMES lead to the goal's folder.
begin() {
  command -v git >/dev/null || exit 127
  cd "$GK_DIRECTORY" 2>/dev/null || fail "There is no folder $GK_DIRECTORY"
  folder=$(here) names=
  for name in $GK_NAMES; do
    if [ "$(cd "$name" 2>/dev/null && here)" = "$folder" ]; then names=$names$name$NL; fi
  done
  [ -n "$store" ] || store=$HOME/.local/state/goalkeeper/guard/$GK_GOAL
  rm -rf "$store"
  (umask 077 && mkdir -p "$store")
  rules=$(git config --path core.excludesFile) || rules=${XDG_CONFIG_HOME:-$HOME/.config}/git/ignore
  { cat "$rules" 2>/dev/null || :; lines '' $GK_CACHES; } >"$store/ignore"
  if top=$(git rev-parse --show-toplevel 2>/dev/null) && prefix=$(git rev-parse --show-prefix) &&
    { [ -z "$prefix" ] || ! git check-ignore -q .; }; then
    gitdir=$(git rev-parse --absolute-git-dir)
    cd "$top"
    GIT_DEFAULT_HASH=$(git rev-parse --show-object-format) git init -q --bare --template= "$store"
    # The copy knows which files are unchanged, so only the others are read. It comes first, so that
    # every object that it names is there to borrow.
    [ ! -f "$gitdir/index" ] || cp -p "$gitdir/index" "$store/index"
    borrow
  else
    top=$folder prefix='' gitdir=$store
    git init -q --bare --template= "$store"
  fi
  if [ -n "$GK_DATA_FOLDER" ]; then
    data_rule=$(lines "/$prefix$GK_DATA_FOLDER" | sed 's/[][*?\\]/\\&/g')
    lines "$data_rule" >>"$store/ignore"
    GK_SKIPPED=$GK_SKIPPED$NL$data_rule
  fi
  clean_index "$GK_MAX_FILE_BYTES"
  leave_out_crowds
  look
  note_links_that_leave
  seal "$tree"
  [ "$gitdir" = "$store" ] || mark
  printf '%s\0' "$store" "$top" "$prefix" "$gitdir" "$tracked_only" "$tree" "$data_rule" "$names"
}

open() {
  [ -f "$store/HEAD" ] || fail "The checkpoints in $store are gone"
  cd "$top" 2>/dev/null || fail "There is no folder $top"
  if [ -f "$store/marked" ] && [ ! -f "$gitdir/goalkeeper-$GK_GOAL" ]; then
    fail "The git repository in $top was removed or replaced"
  fi
  [ ! -e "$store/index.lock" ] || rm -f "$store/index.lock"
  load watching
  watching=$loaded
}

# Arguments: what to watch. What only a new one of them brings to light is nobody's change.
take() {
  open
  added=
  for word; do has "$watching" "$word" || added=$added$word$NL; done
  if [ -n "$added" ]; then
    [ -s "$store/adopting" ] || { look; echo "$tree" >"$store/adopting"; }
    read -r before <"$store/adopting"
    watching=$watching$added links_changed=1
    look
    s diff-tree -r -z --no-renames --diff-filter=A "$before" "$tree" >>"$store/adopted"
    lines $added >>"$store/watching"
    rm "$store/adopting"
  else
    look
  fi
  [ -z "$grew" ] || pack_if_worthwhile
  echo "$tree"
}

# Makes the files that match the pathspec $1 as they are in `target`.
put_back() {
  look
  read -r before <"$store/index-tree"
  rm -f "$store/scratch" "$store/scratch.lock"
  s read-tree "$target"
  {
    g ls-files -c -i --exclude-standard
    (index=$store/scratch && g ls-files -c -i --exclude-standard)
  } >"$store/ignored"
  { lines $large; s ls-tree -r --name-only "$target:$GK_EXTRAS/large" 2>/dev/null || :; } >"$store/kept"
  s diff-tree -r --no-renames "$before" "$target" -- "$1" ":(exclude)$GK_EXTRAS" >"$store/paths"
  : >>"$store/forced"
  (cd "$store" && awk '
    FILENAME == "forced" { forced[$0]; next }
    FILENAME == "ignored" { if (!($0 in forced)) ignored[$0]; next }
    FILENAME == "kept" { kept[$0]; next }
    { path = substr($0, index($0, "\t") + 1) }
    path in kept || $2 == 160000 { next }
    path in ignored { if ($5 == "D") print path >"forgotten"; next }
    { print $2 " " $4 "\t" path }' forced ignored kept paths) >"$store/small"
  s read-tree "$before"
  s update-index --index-info <"$store/small"
  after=$(s write-tree)
  : >"$store/index-tree"
  g read-tree -m -u "$before" "$after"
  [ -f "$store/forgotten" ] || return 0
  change_index --force-remove --stdin <"$store/forgotten"
  rm "$store/forgotten"
}

# The target's ignore rules come first: a file that they hide was never in it, and must not be deleted.
restore() {
  open
  target=$1
  put_back ":(glob)$(lines "$prefix" | sed 's/[][*?\\]/\\&/g')**/.gitignore"
  put_back ":(literal)./$prefix"
}

drop_format_1_ref() {
  git --git-dir="${GK_GIT_DIR%/worktrees/*}" -c core.hooksPath="$store/none" \
    update-ref -d "refs/goalkeeper/$GK_GOAL" 2>/dev/null || :
}

# Makes a store of format 1 stand on its own. $1 is the tree of its HEAD. Prints its start and its last look.
upgrade() {
  if [ ! -s "$store/upgraded" ]; then
    [ -f "$store/base" ] || fail "The checkpoints in $store are gone"
    read -r start <"$store/base"
    [ ${#start} = 40 ] && hash=sha1 || hash=sha256
    GIT_DEFAULT_HASH=$hash git init -q --bare --template= "$store"
    rm -f "$store/index.lock"
    sed 's/^<//; s/>$//' "$store/watched" >"$store/watching"
    if [ "$gitdir" = "$store/git" ]; then
      is_linked=1
    elif cd "$top" 2>/dev/null && git --git-dir="$gitdir" cat-file -e "${1:-$(git hash-object -t tree /dev/null)}"; then
      borrow
      mark
    else
      : >"$store/marked"
      gitdir=$store top=$store
    fi
    [ -s "$store/last-look" ] || g write-tree --missing-ok >"$store/last-look"
    read -r last <"$store/last-look"
    clean_index 0
    seal "$start" "$last"
    echo "$start $last" >"$store/upgraded"
    drop_format_1_ref
  fi
  cat "$store/upgraded"
}

release() {
  [ ! -f "$store/base" ] || drop_format_1_ref
  rm -rf "$gitdir/goalkeeper-$GK_GOAL" "$store"
}

index='' links_changed='' grew='' is_linked='' data_rule=''
"$@"
