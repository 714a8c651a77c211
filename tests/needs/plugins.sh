# shellcheck shell=bash
# Sourced from the repository's root. Installs the tools that Python and JavaScript plugins are built and checked with,
# at the versions that a new project pins, into a cache outside the checkout, and names it in TEST_PLUGIN_TOOLS.

install_plugin_tools() {
  local requirements=host/plugin/templates/python/frame/requirements.txt
  local package=host/plugin/templates/js/frame/package.json.in
  local from_pip=(ruff==0.17.8 mypy==2.5.0 "numpy>=2.2,<3")
  local from_npm=(eslint@9.39.5 @eslint/js@9.39.5 typescript@7.1.2 @types/node@20.19.43)
  local program pins
  for program in python3 node npm make; do
    if ! command -v "$program" >/dev/null; then
      echo "The plugin tests need $program. Install make, Python 3.10+ and Node.js 20+, then run them again." >&2
      return 1
    fi
  done
  pins=$({ cat "$requirements"; grep '"@' "$package"; echo "${from_pip[@]}" "${from_npm[@]}"; python3 -V; } | cksum)
  export TEST_PLUGIN_TOOLS=${XDG_CACHE_HOME:-$HOME/.cache}/inquest/plugin-tools-${pins%% *}
  [ ! -e "$TEST_PLUGIN_TOOLS/complete" ] || return 0

  echo "Installing the plugin toolchains in $TEST_PLUGIN_TOOLS" >&2
  python3 -m venv --clear "$TEST_PLUGIN_TOOLS/venv" &&
    "$TEST_PLUGIN_TOOLS/venv/bin/pip" install --quiet --no-compile --disable-pip-version-check \
      --requirement "$requirements" "${from_pip[@]}" &&
    sed 's/{{name}}/plugin-tools/' "$package" >"$TEST_PLUGIN_TOOLS/package.json" &&
    npm install --prefix "$TEST_PLUGIN_TOOLS" --loglevel error --no-audit --no-fund --save-dev "${from_npm[@]}" >&2 &&
    touch "$TEST_PLUGIN_TOOLS/complete"
}

install_plugin_tools
