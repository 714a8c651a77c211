# shellcheck shell=bash
# Sourced by tests/run. Installs the official MCP client once, and exports TEST_MCP_PYTHON, a Python that has it.
mcp_version=2.4.1
mcp_folder=${XDG_CACHE_HOME:-$HOME/.cache}/inquest/mcp-client-$mcp_version
if [ ! -e "$mcp_folder/installed" ]; then
  python3 -m venv --clear "$mcp_folder" &&
    "$mcp_folder/bin/python" -m pip install --quiet --disable-pip-version-check "mcp==$mcp_version" &&
    touch "$mcp_folder/installed" ||
    echo "The MCP client was not installed, so its test will fail. It needs Python 3.10 or later, with venv." >&2
fi
export TEST_MCP_PYTHON=$mcp_folder/bin/python
unset mcp_version mcp_folder
