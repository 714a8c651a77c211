//! The register, and the vectors that hosts share.

use std::collections::HashSet;

use inquest_store::Repository;

use crate::database::*;

on_both!(
    a_name_belongs_to_one_repository,
    one_path_on_two_hosts_is_two_repositories,
    a_due_repository_goes_to_one_host_that_can_reach_it,
    vectors_are_kept_by_repository_and_model,
);

async fn a_name_belongs_to_one_repository(database: &Database) {
    let store = database.open().await;
    assert!(store.register(&url("shop")).await.unwrap());
    assert!(!store.register(&folder("shop", "a")).await.unwrap());
    let renamed = Repository {
        name: "'; --".into(),
        commit: Some("c0ffee".into()),
        files: 3,
        chunks: 9,
        ..url("shop")
    };
    assert!(store.register(&renamed).await.unwrap());
    assert_eq!(store.repositories().await.unwrap(), [renamed]);
}

async fn one_path_on_two_hosts_is_two_repositories(database: &Database) {
    let store = database.open().await;
    for (name, host) in [("mine", "a"), ("Yours", "b")] {
        assert!(store.register(&folder(name, host)).await.unwrap());
    }
    assert_eq!(store.repositories().await.unwrap(), [folder("Yours", "b"), folder("mine", "a")]);
    store.unregister(&folder("mine", "a")).await.unwrap();
    assert_eq!(store.repositories().await.unwrap(), [folder("Yours", "b")]);
}

async fn a_due_repository_goes_to_one_host_that_can_reach_it(database: &Database) {
    let store = database.open().await;
    for repository in [url("shop"), folder("code", "b")] {
        store.register(&repository).await.unwrap();
    }
    assert_eq!(store.take_due_repositories("a", 1_000).await.unwrap(), []);
    database.execute("UPDATE repositories SET checked_at = checked_at - 2000").await;
    assert_eq!(store.take_due_repositories("a", 1_000).await.unwrap(), [url("shop")]);
    assert_eq!(store.take_due_repositories("b", 1_000).await.unwrap(), [folder("code", "b")]);
}

async fn vectors_are_kept_by_repository_and_model(database: &Database) {
    let (store, shop) = (database.open().await, url("shop"));
    store.register(&shop).await.unwrap();
    let shared = store.shared_vectors(&shop.identity, "small");
    let vectors: Vec<_> = (0..600).map(|n| (u64::MAX / 599 * n, vec![n as f32; n as usize % 3])).collect();
    let keys: Vec<u64> = vectors.iter().map(|(key, _)| *key).collect();
    shared.put(&vectors).await.unwrap();
    let mut found = shared.get(&keys).await.unwrap();
    found.sort_by_key(|(key, _)| *key);
    assert_eq!(found, vectors);
    assert_eq!(store.shared_vectors(&shop.identity, "large").get(&keys).await.unwrap(), []);

    shared.retain(&HashSet::from([keys[599]])).await.unwrap();
    assert_eq!(shared.get(&keys).await.unwrap(), vectors[599..]);
    store.unregister(&shop).await.unwrap();
    shared.put(&vectors[..2]).await.unwrap();
    assert_eq!(shared.get(&keys).await.unwrap(), []);
}
