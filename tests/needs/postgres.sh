# shellcheck shell=bash
# Source this from the repository's root to start a throwaway PostgreSQL on loopback, installing one if there is none.
# It exports INQUEST_TEST_DB_URL and puts psql on the PATH. Call stop_postgres afterwards.

# shellcheck source=/dev/null
[ -n "${TEST_CERTIFICATE:-}" ] || source tests/needs/certificate.sh

postgres_dir=$(mktemp -d /tmp/inquest-postgres.XXXXXX)

# PostgreSQL refuses to run as root.
as_postgres_owner() (
  cd "$postgres_dir" || exit
  if [ "$(id -u)" = 0 ]; then
    setpriv --reuid=nobody --regid="$(id -g nobody)" --clear-groups "$@"
  else
    "$@"
  fi
)

stop_postgres() {
  if [ -f "$postgres_dir/data/postmaster.pid" ]; then
    as_postgres_owner "$postgres_bin/pg_ctl" stop --silent --pgdata=data --mode=immediate || true
  fi
  rm -rf "$postgres_dir"
}

find_postgres() {
  local initdb
  for initdb in "$(command -v initdb)" /usr/lib/postgresql/*/bin/initdb "$postgres_dir/programs/bin/initdb"; do
    if as_postgres_owner test -x "$initdb"; then
      postgres_bin=$(dirname "$(readlink -f "$initdb")")
      return 0
    fi
  done
  return 1
}

install_postgres() {
  if command -v micromamba >/dev/null; then
    micromamba create --quiet --yes --prefix "$postgres_dir/programs" --channel conda-forge postgresql && return
  fi
  [ "$(id -u)" = 0 ] && command -v apt-get >/dev/null && apt-get update -qq &&
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq postgresql
}

start_postgres() {
  if [ "$(id -u)" = 0 ]; then chown nobody "$postgres_dir" || return; fi
  if ! find_postgres && ! { install_postgres >&2 && find_postgres; }; then
    echo "The tests need PostgreSQL's server programs. Install them or micromamba, then run the tests again." >&2
    return 1
  fi
  local password port
  password=$(od -An -N12 -tx1 /dev/urandom | tr -d ' \n')
  echo "$password" | as_postgres_owner tee password >/dev/null
  as_postgres_owner "$postgres_bin/initdb" --pgdata=data --username=inquest --pwfile=password \
    --auth=scram-sha-256 --encoding=UTF8 --locale=C --no-sync >/dev/null || return
  as_postgres_owner tee data/server.crt <"$TEST_CERTIFICATE/cert.pem" >/dev/null
  (umask 077 && as_postgres_owner tee data/server.key <"$TEST_CERTIFICATE/key.pem" >/dev/null)
  # Below the ports that the system hands out, and another if that one is taken.
  for _ in 1 2 3 4 5; do
    port=$((20000 + RANDOM % 10000))
    if as_postgres_owner "$postgres_bin/pg_ctl" start --silent --wait --timeout=120 --pgdata=data --log=log \
      --options="-p $port -h 127.0.0.1 -k '' -c ssl=on -c fsync=off -c max_connections=500"; then
      export INQUEST_TEST_DB_URL="postgres://inquest:$password@127.0.0.1:$port/postgres"
      export PATH="$PATH:$postgres_bin"
      return 0
    fi
  done
  cat "$postgres_dir/log" >&2
  return 1
}

start_postgres || { stop_postgres; false; }
