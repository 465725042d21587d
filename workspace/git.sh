#!/bin/sh
# The steps that Assay takes with git inside the sandbox: git.sh STEP [ARGUMENT...]
set -eu

# Makes the repository /tmp/git, in which no .gitattributes can convert a file's bytes.
use_plain_repository() {
  export GIT_DIR=/tmp/git
  git init --quiet --bare
  mkdir -p "$GIT_DIR/info"
  echo '* -text -ident -filter -working-tree-encoding !diff' >"$GIT_DIR/info/attributes"
}

case $1 in
  ignored)
    # A folder that an outer repository ignores as a whole is no part of that repository.
    if [ -z "$(git rev-parse --show-prefix)" ] || ! git check-ignore --quiet "$PWD"; then
      git ls-files -z --others --ignored --exclude-standard --directory
    fi 2>/dev/null
    ;;
  resolve)
    object=$(git rev-parse --quiet --verify --end-of-options "$2" 2>/dev/null)
    git rev-parse --quiet --verify "$object^{commit}" 2>/dev/null
    ;;
  copy-history)
    git init --quiet --bare --template= --initial-branch=main /assay/history
    git --git-dir=/assay/history -c gc.auto=0 fetch --quiet --no-tags --update-shallow \
      --no-write-fetch-head --upload-pack='git -c "safe.directory=*" upload-pack' \
      "$PWD" "$2:refs/heads/main"
    ;;
  extract)
    GIT_INDEX_FILE=/tmp/index git --git-dir=/assay/history --work-tree=. read-tree -u --reset HEAD
    ;;
  diff)
    use_plain_repository
    git -C old --work-tree=. add --all --force
    old=$(git write-tree)
    git -C new --work-tree=. add --all --force
    git diff --binary --no-renames "$old" "$(git write-tree)" >./patch
    ;;
  apply)
    use_plain_repository
    git --work-tree=. apply --whitespace=nowarn /assay/patch
    ;;
esac
