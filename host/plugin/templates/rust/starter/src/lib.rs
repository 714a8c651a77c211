//! A critic that warns when the evidence is marked as unfinished.

use inquest_sdk::{
    Agent, Case, CaseFile, Challenge, ChallengeKind, Contribution, Critique, Host, LogLevel, SettingValue,
    Severity,
};

struct Unfinished;

inquest_sdk::export_agent!(Unfinished);

impl Agent for Unfinished {
    fn run(case: &CaseFile, host: &impl Host) -> Result<Contribution, String> {
        let markers = match case.setting("markers") {
            Some(SettingValue::Texts(markers)) => markers.clone(),
            Some(_) => return Err("the setting `markers` must be a list of texts".to_owned()),
            None => vec!["TODO".to_owned()],
        };
        host.log(LogLevel::Info, &format!("looking for {}", markers.join(", ")));

        let mut challenges = Vec::new();
        for evidence in &case.evidence {
            let content = evidence.content.as_deref().unwrap_or_default();
            if let Some(marker) = markers.iter().find(|marker| content.contains(*marker)) {
                challenges.push(Challenge {
                    kind: ChallengeKind::UnsupportedAssumption,
                    description: format!("{} is marked {marker}, so it may be unfinished.", evidence.path),
                    severity: Severity::High,
                    checkable_by: format!("Read lines {}-{}.", evidence.start_line, evidence.end_line),
                });
            }
        }
        let confidence_adjustment = if challenges.is_empty() { 0.0 } else { -0.1 };
        Ok(Contribution::Critique(Critique { challenges, confidence_adjustment, ..Critique::default() }))
    }
}

#[test]
fn only_marked_evidence_is_challenged() {
    let host = inquest_sdk::FakeHost::new("how is tax rounded?")
        .evidence("tax.py", "tax = price * rate  # TODO: round it")
        .evidence("cart.py", "total = sum(prices)");
    let Ok(Contribution::Critique(critique)) = host.run::<Unfinished>() else { panic!("no critique") };
    assert_eq!(critique.challenges.len(), 1);
    assert!(critique.challenges[0].description.starts_with("tax.py is marked TODO"));
    assert_eq!(host.logs(), ["looking for TODO"]);
}
