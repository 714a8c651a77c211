# shellcheck shell=bash
# Sourced from the repository's root. Makes a certificate for 127.0.0.1 that is its own authority, and exports
# TEST_CERTIFICATE, a folder that holds it as cert.pem and its key as key.pem.

export TEST_CERTIFICATE=$PWD/target/tmp/certificate
mkdir -p "$TEST_CERTIFICATE"
cat >"$TEST_CERTIFICATE/config" <<'END'
[req]
distinguished_name = name
x509_extensions = extensions
[name]
[extensions]
subjectAltName = IP:127.0.0.1
END
(cd "$TEST_CERTIFICATE" && openssl req -x509 -newkey rsa:2048 -nodes -days 30 -subj /CN=inquest-tests \
  -config config -keyout key.pem -out cert.pem 2>log) ||
  { echo "The tests need openssl. Install it, then run them again: $(cat "$TEST_CERTIFICATE/log")" >&2 && false; }
