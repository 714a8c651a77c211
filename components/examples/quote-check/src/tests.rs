//! Runs the verifier natively, on a fake host.

use inquest_sdk::{Contribution, FakeHost};

use crate::QuoteCheck;

fn two_claims() -> FakeHost {
    FakeHost::new("how is tax rounded?")
        .evidence("tax.py", "def tax(price):\n    return round_half_up(price * RATE)")
        .claim("Tax goes through `round_half_up`.", "round_half_up(price * RATE)")
        .claim("Tax goes through `round_half_even`.", "round_half_up(price * RATE)")
}

fn verdicts(host: &FakeHost) -> Vec<(u32, bool)> {
    let Ok(Contribution::Verdicts(verdicts)) = host.run::<QuoteCheck>() else { panic!("no verdicts") };
    verdicts.iter().map(|verdict| (verdict.claim, verdict.supported)).collect()
}

#[test]
fn with_no_model_a_claim_about_a_name_that_is_not_there_is_rejected() {
    let host = two_claims().claim("It is rounded.", "round_half_up");
    assert_eq!(verdicts(&host), [(1, true), (2, false)]);
}

#[test]
fn the_model_sees_each_quote_and_is_believed_once_on_each_claim_that_exists() {
    let host = two_claims().grant("model").reply(
        r#"{"verdicts": [
            {"claim": 2, "reason": "Another function.", "supported": false},
            {"claim": 2, "reason": "On second thoughts.", "supported": true},
            {"claim": 9, "reason": "Made up.", "supported": false}
        ]}"#,
    );
    assert_eq!(verdicts(&host), [(2, false)]);
    assert_eq!(host.prompts()[0].user.matches("from tax.py:\nround_half_up(price * RATE)").count(), 2);
}

#[test]
fn a_reply_of_the_wrong_shape_fails_the_stage() {
    let host = two_claims().grant("model").reply(r#"{"verdicts": "fine"}"#);
    assert!(host.run::<QuoteCheck>().unwrap_err().contains("wrong shape"));
}

#[test]
fn a_names_only_view_is_refused() {
    assert!(two_claims().names_only().run::<QuoteCheck>().unwrap_err().contains("view = \"full\""));
}
