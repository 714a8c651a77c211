//! The queue.

use inquest_store::{Claim, Error, Job, JobKind, JobProgress, JobState, Order, Repository, Store};

use crate::database::*;

on_both!(
    a_job_reports_progress_and_registers_what_it_found,
    the_queue_has_a_limit_and_holds_no_job_twice,
    each_job_goes_to_one_worker,
    a_job_waits_for_its_host_its_worker_and_its_repository,
    a_dead_workers_job_is_taken_over_a_few_times,
    a_removed_repository_is_not_brought_back,
    a_name_that_was_taken_meanwhile_is_not_stolen,
    old_jobs_are_deleted,
    a_folder_goes_ahead_of_a_clone_and_a_cancelled_job_is_taken_away,
);

fn order(id: &str, kind: JobKind, repository: Repository) -> Order {
    Order { id: id.into(), kind, repository }
}

async fn submit(store: &Store, id: &str, repository: Repository) {
    assert_eq!(
        store.enqueue(&order(id, JobKind::Index, repository), None, 99).await.unwrap().unwrap().id,
        id
    );
}

async fn claim(store: &Store, worker: &str) -> Claim {
    store.claim("a", worker).await.unwrap().unwrap()
}

async fn next(store: &Store, host: &str, worker: &str) -> Option<String> {
    store.claim(host, worker).await.unwrap().map(|claim| claim.order.id)
}

async fn job(store: &Store, id: &str) -> Job {
    store.job(id).await.unwrap().unwrap()
}

async fn a_job_reports_progress_and_registers_what_it_found(database: &Database) {
    let store = database.open().await;
    submit(&store, "1", url("shop")).await;
    assert_eq!(store.expected_repositories().await.unwrap(), [url("shop")]);
    let taken = claim(&store, "w").await;
    let progress = JobProgress { phase: "indexing", done: 2, total: 3, message: "so far".into() };
    assert!(taken.report(&progress).await.unwrap());
    let Job { state, phase, done, total, message, .. } = job(&store, "1").await;
    assert_eq!((state, &*phase, done, total, &*message), (JobState::Running, "indexing", 2, 3, "so far"));

    let indexed = Repository { commit: Some("c0ffee".into()), files: 3, chunks: 9, ..url("shop") };
    assert!(taken.finish(&indexed).await.unwrap());
    let Job { state, error, files, chunks, .. } = job(&store, "1").await;
    assert_eq!((state, error, files, chunks), (JobState::Done, None, 3, 9));
    assert_eq!(store.repositories().await.unwrap(), std::slice::from_ref(&indexed));

    let under_old_name = Repository { name: "old".into(), ..url("shop") };
    store.enqueue(&order("2", JobKind::Refresh, under_old_name), None, 99).await.unwrap();
    let moved = Repository { commit: Some("decade".into()), ..indexed };
    assert!(claim(&store, "w").await.finish(&moved).await.unwrap());
    assert_eq!(store.repositories().await.unwrap(), [moved]);
}

async fn the_queue_has_a_limit_and_holds_no_job_twice(database: &Database) {
    let store = database.open().await;
    let submissions = (0..12).map(|number| {
        let (store, name) = (store.clone(), number.to_string());
        async move { store.enqueue(&order(&name, JobKind::Index, url(&name)), None, 3).await.unwrap() }
    });
    let queued: Vec<Job> = at_once(submissions).await.into_iter().flatten().collect();
    assert_eq!(queued.len(), 3);
    let again = store.enqueue(&order("again", JobKind::Index, url(&queued[0].id)), None, 3).await.unwrap();
    assert_eq!(again.unwrap().id, queued[0].id);
    assert!(store.enqueue(&order("s", JobKind::Scheduled, url("s")), None, 3).await.unwrap().is_some());
    assert_eq!(store.recent_jobs().await.unwrap().len(), 3);
}

async fn each_job_goes_to_one_worker(database: &Database) {
    let stores = [database.open().await, database.open().await];
    for id in ["0", "1", "2", "3", "4", "5"] {
        submit(&stores[0], id, url(id)).await;
    }
    let workers = (0..8).map(|number| {
        let store = stores[number % 2].clone();
        async move { next(&store, "a", &number.to_string()).await }
    });
    let mut taken: Vec<String> = at_once(workers).await.into_iter().flatten().collect();
    taken.sort();
    assert_eq!(taken, ["0", "1", "2", "3", "4", "5"]);
}

async fn a_job_waits_for_its_host_its_worker_and_its_repository(database: &Database) {
    let store = database.open().await;
    store.enqueue(&order("scheduled", JobKind::Scheduled, url("old")), None, 99).await.unwrap();
    store.enqueue(&order("reserved", JobKind::Index, url("private")), Some("keeper"), 99).await.unwrap();
    submit(&store, "folder", folder("code", "b")).await;
    submit(&store, "first", url("shop")).await;
    submit(&store, "second", Repository { name: "store".into(), ..url("shop") }).await;

    let first = claim(&store, "w").await;
    assert_eq!(first.order.id, "first");
    assert_eq!(next(&store, "a", "w").await.unwrap(), "scheduled");
    assert_eq!(next(&store, "a", "w").await, None);
    assert_eq!(next(&store, "b", "v").await.unwrap(), "folder");
    assert_eq!(next(&store, "a", "keeper").await.unwrap(), "reserved");
    first.fail("no\0way").await.unwrap();
    assert_eq!(job(&store, "first").await.error.unwrap(), "no\u{fffd}way");
    assert_eq!(next(&store, "a", "w").await.unwrap(), "second");
}

async fn a_dead_workers_job_is_taken_over_a_few_times(database: &Database) {
    let store = database.open().await;
    submit(&store, "1", url("shop")).await;
    for _ in 0..9 {
        claim(&store, "stops in good order").await;
        store.release_jobs("stops in good order").await.unwrap();
    }
    store.recover_jobs().await.unwrap();
    let mut states = Vec::new();
    for worker in ["v", "w", "x", "y", "z"] {
        let life = store.try_lock(worker).await.unwrap().unwrap();
        let taken = claim(&store, worker).await;
        store.recover_jobs().await.unwrap();
        assert_eq!(job(&store, "1").await.state, JobState::Running);
        drop(life);
        let recovered = async || {
            store.recover_jobs().await.unwrap();
            Some(job(&store, "1").await.state).filter(|state| *state != JobState::Running)
        };
        states.push(eventually(recovered).await);
        assert!(
            !taken.report(&JobProgress::default()).await.unwrap()
                && !taken.finish(&url("shop")).await.unwrap()
        );
    }
    assert_eq!(states[3..], [JobState::Queued, JobState::Failed]);
    assert_eq!(store.repositories().await.unwrap(), []);
}

async fn a_removed_repository_is_not_brought_back(database: &Database) {
    let store = database.open().await;
    store.register(&url("shop")).await.unwrap();
    submit(&store, "1", url("shop")).await;
    let taken = claim(&store, "w").await;
    store.unregister(&url("shop")).await.unwrap();
    assert!(!taken.finish(&url("shop")).await.unwrap());
    assert!(job(&store, "1").await.error.unwrap().contains("removed"));
    assert_eq!(store.repositories().await.unwrap(), []);
}

async fn a_name_that_was_taken_meanwhile_is_not_stolen(database: &Database) {
    let store = database.open().await;
    submit(&store, "1", url("shop")).await;
    store.register(&folder("shop", "a")).await.unwrap();
    assert!(matches!(claim(&store, "w").await.finish(&url("shop")).await, Err(Error::Taken(_))));
    assert_eq!(store.repositories().await.unwrap(), [folder("shop", "a")]);
}

async fn old_jobs_are_deleted(database: &Database) {
    let store = database.open().await;
    for id in ["running", "old", "new", "newest"] {
        submit(&store, id, url(id)).await;
    }
    claim(&store, "w").await;
    database.execute("UPDATE jobs SET submitted_at = 0 WHERE id IN ('running', 'old')").await;
    store.delete_old_jobs().await.unwrap();
    let left: Vec<_> = store.recent_jobs().await.unwrap().into_iter().map(|job| job.id).collect();
    assert_eq!(left, ["newest", "new", "running"]);
}

async fn a_folder_goes_ahead_of_a_clone_and_a_cancelled_job_is_taken_away(database: &Database) {
    let store = database.open().await;
    submit(&store, "clone", url("shop")).await;
    submit(&store, "folder", folder("till", "a")).await;
    assert_eq!(store.claim_folder("a", "w").await.unwrap().unwrap().order.id, "folder");
    assert!(store.claim_folder("a", "w").await.unwrap().is_none());

    let taken = claim(&store, "w").await;
    store.cancel_job("clone").await.unwrap();
    assert!(job(&store, "clone").await.was_cancelled());
    assert!(!taken.finish(&url("shop")).await.unwrap());
    assert_eq!(store.repositories().await.unwrap(), []);
}
