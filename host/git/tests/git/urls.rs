//! URLs as people paste them. Nothing here connects to anything.

use inquest_git::Remote;

fn parse(text: &str) -> Remote {
    Remote::parse(text).unwrap_or_else(|error| panic!("{text}: {error}"))
}

#[test]
fn spellings_of_one_repository_share_an_identity() {
    for text in [
        "https://github.com/acme/shop",
        " https://GitHub.com/Acme/shop.git/\n",
        "http://github.com/acme/shop/",
        "https://github.com:443/acme/shop?tab=readme#top",
        "https://user:secret@github.com/acme/shop",
        "git@github.com:acme/shop.git",
        "ssh://git@github.com:2222/acme/shop",
        "git+https://github.com/acme/shop",
    ] {
        assert_eq!(parse(text).identity(), "github.com/acme/shop", "{text}");
    }
}

#[test]
fn owners_ports_and_references_make_different_repositories() {
    let texts = ["h.test/a/utils", "h.test/b/utils", "h.test:8443/a/utils", "h.test/a/utils/tree/next"];
    let identities: std::collections::HashSet<_> =
        texts.iter().map(|text| parse(&format!("https://{text}")).identity()).collect();
    assert_eq!(identities.len(), texts.len());
}

#[test]
fn urls_give_their_location_owner_and_name() {
    for (text, location, owner, name) in [
        ("https://h.test:8443/a/b.git/", "https://h.test:8443/a/b.git", Some("a"), "b"),
        (
            "https://h.test/g/sub/b/-/tree/feature/x?ref_type=heads",
            "https://h.test/g/sub/b/tree/feature/x",
            Some("sub"),
            "b",
        ),
        ("https://h.test/a/b/tree/fix%2312", "https://h.test/a/b/tree/fix%2312", Some("a"), "b"),
        ("https://h.test/a/b/tree/pkg@1.0", "https://h.test/a/b/tree/pkg@1.0", Some("a"), "b"),
        ("https://h.test/a/tree", "https://h.test/a/tree", Some("a"), "tree"),
        ("https://h.test/a/tree/tree/main", "https://h.test/a/tree/tree/main", Some("a"), "tree"),
        (
            "https://github.com/a/b/blob/main/src/x.rs#L3",
            "https://github.com/a/b/tree/main/src/x.rs",
            Some("a"),
            "b",
        ),
        ("git@host:a/b/tree/feature/x", "git@host:a/b/tree/feature/x", Some("a"), "b"),
        ("git@host:/srv/b.git", "git@host:/srv/b.git", Some("srv"), "b"),
        ("ssh://git:secret@[::1]:22/b", "ssh://git@[::1]/b", None, "b"),
        ("file:///srv/my code/b/", "file:///srv/my code/b", Some("my code"), "b"),
    ] {
        let remote = parse(text);
        assert_eq!((remote.location().as_str(), remote.owner(), remote.name()), (location, owner, name));
    }
}

#[test]
fn paths_and_names_do_not_look_like_urls() {
    for text in ["shop", "a/utils", ".", "../a:b/c", "/srv/a@b:c", "C:\\code", "C:/code", "notes.txt:12", ""]
    {
        assert!(!Remote::looks_like(text), "{text}");
    }
}

#[test]
fn urls_that_would_be_options_or_commands_are_refused() {
    for text in [
        "ext::sh -c x",
        "ftp://h.test/a/b",
        "ssh://-oProxyCommand=x/a",
        "-oProxyCommand=x@host:a",
        "git@host:-x",
        "https://h.test",
        "https:///a/b",
        "https://h.test:port/a/b",
        "https://h.test/a/..",
        "https://h.test/a\nb",
        "https://user:a%0Ahost=b@h.test/a/b",
    ] {
        assert!(Remote::parse(text).is_err(), "{text}");
    }
}

#[test]
fn credentials_are_never_shown() {
    for text in [
        "https://user:secret@h.test/a/b",
        "https://secret@h.test/a/b",
        "https://user:p@ss:secret@h.test/a/b",
        "https://user:12/secret@h.test/a/b",
        "https://user:p@ss/secret@h.test/a/b",
        "https://secret:12#x@h.test/a/b",
        "https://h.test/a/b?private_token=secret",
        "user:secret@h.test:a/b",
        "ftp://user:secret@h.test/a/b",
    ] {
        let shown = match Remote::parse(text) {
            Ok(remote) => format!("{remote} {remote:?} {}", remote.identity()),
            Err(error) => format!("{error} {error:?}"),
        };
        assert!(!shown.contains("secret"), "{shown}");
    }
}

#[test]
fn any_location_parses_back_to_itself() {
    let starts = ["https://h.test/", "https://", "ssh://", "file:///", "git@h:", "h.test:"];
    let pieces: Vec<_> =
        "/|/|/|a|b|é|.git|tree|/tree/|/blob/|-|@|:|%|%2F|%40|%20|#|?| |.|[|]|22".split('|').collect();
    let (mut seed, mut parsed) = (1u64, 0);
    let mut random = |below: usize| {
        seed = seed.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (seed >> 33) as usize % below
    };
    for _ in 0..50_000 {
        let mut text = starts[random(starts.len())].to_owned();
        text.extend((0..random(10)).map(|_| pieces[random(pieces.len())]));
        let Ok(remote) = Remote::parse(&text) else { continue };
        let again = Remote::parse(&remote.location()).map(|again| (again.location(), again.identity()));
        assert_eq!(again.ok(), Some((remote.location(), remote.identity())), "{text:?}");
        parsed += 1;
    }
    assert!(parsed > 5000);
}

#[test]
fn urls_give_the_scheme_and_host_that_git_will_use() {
    for (text, scheme, host) in [
        ("https://other.test@H.test:443/a/b", "https", "h.test"),
        ("git+http://h.test:8080/a/b", "http", "h.test:8080"),
        ("git@h.test:a/b", "ssh", "h.test"),
        ("ssh://git@[::1]:2222/b", "ssh", "[::1]:2222"),
        ("file:///srv/b", "file", ""),
    ] {
        assert_eq!((parse(text).scheme(), parse(text).host()), (scheme, host));
    }
}
