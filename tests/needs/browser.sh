# shellcheck shell=bash
# Source this from the repository's root to get what the web page's tests need: Chromium, Node 20 or
# later, and the npm packages of components/shared/web. It installs only what is missing.

browser_apt_install() {
  [ "$(id -u)" = 0 ] && command -v apt-get >/dev/null && apt-get update -qq &&
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@"
}

# The same names as in components/shared/web/tests/rig/browser.js.
has_chromium() {
  [ -n "${CHROMIUM:-}" ] || command -v chromium || command -v chromium-browser || command -v google-chrome
} >/dev/null

has_node() {
  command -v npm && node -e 'process.exit(parseInt(process.versions.node) >= 20 ? 0 : 1)'
} >/dev/null 2>&1

install_node() {
  # Debian 12's own Node is too old, so conda-forge's comes first.
  local prefix="$PWD/target/tmp/node"
  if [ -x "$prefix/bin/node" ] ||
    { command -v micromamba >/dev/null && micromamba create --quiet --yes --prefix "$prefix" --channel conda-forge 'nodejs>=20'; }; then
    export PATH="$prefix/bin:$PATH"
  else
    browser_apt_install nodejs npm
  fi
}

prepare_browser() {
  if ! has_chromium && ! browser_apt_install chromium fonts-dejavu-core >&2; then
    echo "The page's tests need Chromium. Install it or set CHROMIUM to its path, then run the tests again." >&2
    return 1
  fi
  if ! has_node && ! { install_node >&2 && has_node; }; then
    echo "The page's tests need Node 20 or later, with npm. Install it, then run the tests again." >&2
    return 1
  fi
  local lock=components/shared/web/package-lock.json installed=components/shared/web/node_modules/.installed-lock.json
  cmp -s "$lock" "$installed" && return
  (cd components/shared/web && npm ci --include=dev --ignore-scripts --no-audit --no-fund >&2) && cp "$lock" "$installed"
}

prepare_browser
