#!/usr/bin/env bash
# Installs the last commit from its packages and from its git URL, and uses each outside the checkout.
# Arguments go to `cargo install`: `--debug` makes it quicker.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export CARGO_TARGET_DIR=$scratch/target

use() {
  local program=$1/bin/mapwright address
  cd "$(mktemp -d "$scratch/user.XXXX")"
  "$program" demo >/dev/null
  exec 3< <(exec "$program" open --no-browser)
  local editor=$!
  read -r address <&3
  curl --fail --silent --show-error --location --cookie-jar cookies --output page.html "$address" || true
  kill "$editor"
  grep --quiet '<script' page.html
  echo "$1 works"
}

cd "$checkout"
cargo package --workspace --locked --no-verify --exclude=mapwright-{bench,fuzz,testkit}
mkdir "$scratch/packages" "$scratch/.cargo"
cd "$scratch/packages"
# The packages stand in for the registry that they would be published to.
echo '[patch.crates-io]' >"$scratch/.cargo/config.toml"
for package in "$CARGO_TARGET_DIR"/package/*.crate; do
  folder=$(basename "$package" .crate)
  tar xzf "$package"
  if [[ $folder != mapwright-[0-9]* ]]; then
    echo "${folder%-*} = { path = \"$PWD/$folder\" }" >>"$scratch/.cargo/config.toml"
  fi
done
cargo install --path mapwright-[0-9]* --root "$scratch/from-packages" "$@"
rm -r "$scratch/packages" "$scratch/.cargo"
use "$scratch/from-packages"

cargo install --git "file://$checkout" --rev "$(git -C "$checkout" rev-parse HEAD)" --locked --root "$scratch/from-git" mapwright "$@"
use "$scratch/from-git"
