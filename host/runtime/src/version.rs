//! Which versions of the contract this host can run.

use semver::Version;

/// That of `wit/`, which a test checks.
pub(crate) const VERSION: &str = "1.1.0";

#[derive(Debug, PartialEq)]
pub(crate) enum Fit {
    /// The host's major version, and no later than the host's.
    Supported,
    TooNew,
    /// An earlier major version, or none at all.
    Unsupported,
}

pub(crate) fn fit(plugin: &str, host: &str) -> Fit {
    match (Version::parse(plugin), Version::parse(host)) {
        (Ok(plugin), Ok(host)) if plugin > host => Fit::TooNew,
        (Ok(plugin), Ok(host)) if plugin.major == host.major => Fit::Supported,
        _ => Fit::Unsupported,
    }
}

#[test]
fn the_version_is_that_of_the_contract() {
    assert!(
        include_str!("../../../wit/agent.wit").starts_with(&format!("package inquest:plugin@{VERSION};"))
    );
}

#[test]
fn a_host_supports_every_earlier_minor_version() {
    for plugin in ["1.0.0", "1.0.3", "1.2.0", "1.10.0"] {
        assert_eq!(fit(plugin, "1.10.0"), Fit::Supported, "{plugin}");
    }
    assert_eq!([fit("1.10.0", "1.2.0"), fit("2.0.0", "1.2.0")], [Fit::TooNew, Fit::TooNew]);
    assert_eq!([fit("0.9.0", "1.2.0"), fit("none", "1.2.0")], [Fit::Unsupported, Fit::Unsupported]);
}
