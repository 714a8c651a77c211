//! Traces and conversations.

use inquest_pipeline::trace::Trace;

use crate::database::*;

on_both!(
    a_trace_comes_back_whole_whatever_its_text,
    traces_make_up_conversations,
    many_askers_are_all_recorded_and_one_refusal_spoils_no_other,
    only_old_traces_expire,
    the_latest_traces_are_kept_and_the_space_of_the_rest_comes_back,
);

fn trace(id: &str, session_id: &str, repo_name: &str) -> Trace {
    let mut trace = Trace {
        trace_id: id.into(),
        session_id: session_id.into(),
        repo_name: repo_name.into(),
        question: format!("why {id}?"),
        timestamp: "2026-01-07T12:00:00.000Z".into(),
        confidence: 1.0,
        ..Trace::default()
    };
    trace.reply.answer = format!("because {id}");
    trace
}

async fn a_trace_comes_back_whole_whatever_its_text(database: &Database) {
    let (store, text) = (database.open().await, "a\0b '); DROP TABLE traces; -- $1 {now} \\u0000 💥");
    let mut odd = Trace { question: text.into(), ..trace("ab-1", text, "shop") };
    odd.reply.answer = text.into();
    store.save_trace(&odd).await.unwrap();
    store.save_trace(&trace("ab-2", "other", "shop")).await.unwrap();
    let read = store.trace("ab-1").await.unwrap().unwrap();
    assert_eq!(serde_json::to_value(read).unwrap(), serde_json::to_value(odd).unwrap());
    assert_eq!(store.turns(text).await.unwrap()[0].question, text.replace('\0', "\u{fffd}"));
    assert!(store.trace("ab").await.unwrap().is_none() && store.trace("\0").await.unwrap().is_none());
    for (prefix, count) in [("", 2), ("ab", 2), ("ab-1", 1), ("b", 0), ("%", 0)] {
        assert_eq!(store.traces_starting_with(prefix).await.unwrap().len(), count, "{prefix}");
    }
}

async fn traces_make_up_conversations(database: &Database) {
    let store = database.open().await;
    for (id, session_id, repo_name) in [("1", "x", "shop"), ("2", "y", "bank"), ("3", "x", "shop")] {
        store.save_trace(&trace(id, session_id, repo_name)).await.unwrap();
    }
    let listed = async |repo_name, limit| -> Vec<String> {
        let filter = inquest_store::ConversationFilter { repo_name, limit, ..Default::default() };
        let conversations = store.conversations(&filter).await.unwrap().into_iter();
        conversations
            .map(|c| format!("{} {} {} {}", c.session_id, c.repo_name, c.question, c.turns))
            .collect()
    };
    assert_eq!(listed(None, 9).await, ["x shop why 1? 2", "y bank why 2? 1"]);
    assert_eq!(listed(None, 1).await, ["x shop why 1? 2"]);
    assert_eq!(listed(Some("bank"), 9).await, ["y bank why 2? 1"]);

    let turns: Vec<_> = store.turns("x").await.unwrap().into_iter().map(|turn| turn.trace_id).collect();
    assert_eq!(turns, ["1", "3"]);
    assert_eq!(store.conversation("x", None).await.unwrap()[1].answer, "because 3");
    assert_eq!(store.conversation("x", Some("3")).await.unwrap().len(), 1);
    assert_eq!(store.recent_traces(Some("bank"), 9).await.unwrap()[0].trace_id, "2");
}

async fn many_askers_are_all_recorded_and_one_refusal_spoils_no_other(database: &Database) {
    let store = database.open().await;
    let saves = (0..65).map(|number| {
        let store = store.clone();
        async move { store.save_trace(&trace(&(number % 64).to_string(), "x", "shop")).await }
    });
    assert_eq!(at_once(saves).await.iter().filter(|saved| saved.is_err()).count(), 1);
    assert_eq!(database.open().await.turns("x").await.unwrap().len(), 64);
}

async fn only_old_traces_expire(database: &Database) {
    let store = database.open().await;
    let saves = (0..450).map(|number| {
        let (store, timestamp) = (store.clone(), format!("2026-01-07T12:00:00.{number:03}Z"));
        async move { store.save_trace(&Trace { timestamp, ..trace(&number.to_string(), "x", "shop") }).await }
    });
    assert!(at_once(saves).await.iter().all(Result::is_ok));
    assert_eq!(store.delete_traces_before("2026-01-07T12:00:00.449Z").await.unwrap(), 449);
    let left: Vec<_> = store.turns("x").await.unwrap().into_iter().map(|turn| turn.trace_id).collect();
    assert_eq!(left, ["449"]);
}

async fn the_latest_traces_are_kept_and_the_space_of_the_rest_comes_back(database: &Database) {
    let store = database.open().await;
    for number in 0..12_u64 {
        let mut large = trace(&number.to_string(), "x", "shop");
        let noise =
            |place: u64| xxhash_rust::xxh3::xxh3_64(&(number << 32 | place).to_le_bytes()).to_string();
        large.reply.warnings = (0..5_000).map(noise).collect();
        store.save_trace(&large).await.unwrap();
    }
    let (_, full) = store.count_traces().await.unwrap();
    assert_eq!(
        (store.keep_latest_traces(20).await.unwrap(), store.keep_latest_traces(2).await.unwrap()),
        (0, 10)
    );
    let left: Vec<_> = store.turns("x").await.unwrap().into_iter().map(|turn| turn.trace_id).collect();
    assert_eq!(left, ["10", "11"]);
    assert_eq!(store.keep_latest_traces(0).await.unwrap(), 2);
    // PostgreSQL keeps rows for as long as any older transaction on the server runs.
    let has_shrunk = async || {
        store.vacuum().await.unwrap();
        let (traces, bytes) = store.count_traces().await.unwrap();
        (bytes < full / 2).then_some(traces)
    };
    assert_eq!(eventually(has_shrunk).await, 0);
}
