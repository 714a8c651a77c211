//! Plays back what a capable model replied about the shop, when it saw only the prompts.
//!
//! Each file in `recorded` has one question's replies in order, with a line of `====` between them.

use std::sync::{Arc, Mutex};

use inquest_stand_in::Reply;
use serde_json::{Value, json};

use crate::model::Model;
use crate::shop::QUESTION;
use crate::user::{assert_says, column, verified_citations};

/// The answer, once every reply has been used, and how many of its citations of files hold.
fn replay(question: &str, recorded: &str) -> (Value, usize) {
    let replies = Arc::new(Mutex::new(Vec::<String>::new()));
    let unplayed = replies.clone();
    let (user, _model) = Model::capable(move |_| match unplayed.lock().unwrap().pop() {
        Some(reply) => Reply::chat(&reply),
        None => Reply::text(400, "The recording has ended."),
    });
    // The shop's commits have other hashes each time.
    let recorded = recorded.replace("HASH_OF_HEAD", &user.git(&["rev-parse", "HEAD"])[..7]);
    replies.lock().unwrap().extend(recorded.rsplit("\n====\n").map(str::to_owned));

    let reply = user.json(&["ask", question]);
    assert!(replies.lock().unwrap().is_empty(), "{reply}");
    assert_eq!((&reply["failures"], &reply["unknown_names"]), (&json!([]), &json!([])));
    let verified = verified_citations(&reply, &user.cwd);
    (reply, verified)
}

#[test]
fn a_reason_comes_from_its_commit_with_no_look_up() {
    let (reply, verified) = replay(QUESTION, include_str!("recorded/why.txt"));
    assert_eq!(column(&reply["commits"], "hash"), [reply["claims"][0]["commit"].as_str().unwrap()]);
    assert_eq!((verified, &reply["usage"]["look_ups"]), (1, &json!(0)));
    assert_eq!(reply["confidence_label"], "high");
}

#[test]
fn a_flow_is_read_across_files_in_one_turn() {
    let (reply, verified) =
        replay("what happens when an order is placed?", include_str!("recorded/flow.txt"));
    assert_eq!((column(&reply["cited_files"], "lines"), verified), (vec!["5-5", "6-8", "2-2", "6-6"], 4));
    assert_says(&reply["answer"], "3. `place_order` returns `charge(cart.owner, due)`.");
    assert_eq!(reply["confidence_label"], "high");
}

#[test]
fn what_the_shop_lacks_is_not_found() {
    let (reply, verified) = replay("how are refunds issued?", include_str!("recorded/absent.txt"));
    assert_eq!((&reply["found"], verified), (&json!(false), 0));
    assert_says(&reply["answer"], "log refund: 0 of 0 commits");
}
