//! A URL that is accepted parses back to itself, gives git no option, and shows no credentials.
#![no_main]

use inquest_git::Remote;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok(remote) = Remote::parse(text) else { return };
    let location = remote.location();
    assert!(!location.starts_with('-') && !location.contains(char::is_control), "{location:?}");
    assert!(!matches!(remote.name(), "" | "." | ".."), "{location:?}");
    let again = Remote::parse(&location).unwrap_or_else(|error| panic!("{location:?}: {error}"));
    assert_eq!((again.location(), again.identity()), (location, remote.identity()));
    assert_eq!((again.scheme(), again.host()), (remote.scheme(), remote.host()));
    assert!(!again.has_credentials());
});
