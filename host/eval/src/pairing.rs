//! Makes unanswerable questions, by pairing each with a repository that it is not about.

use crate::Question;

/// For each question, a repository outside `group` if its own is in it, and one in `group` if its own is not.
/// The choice depends only on the seed and the question's id.
pub fn unrelated_repositories(
    questions: &[Question],
    group: &[String],
    seed: u64,
) -> Result<Vec<String>, String> {
    let mut all: Vec<&String> = questions.iter().filter_map(|question| question.repo.as_ref()).collect();
    all.sort();
    all.dedup();
    if let Some(unknown) = group.iter().find(|name| !all.contains(name)) {
        return Err(format!("no question has the `repo` {unknown}"));
    }
    let choose = |question: &Question| {
        let own =
            question.repo.as_ref().ok_or_else(|| format!("question `{}` has no `repo`", question.id))?;
        let others: Vec<&&String> =
            all.iter().filter(|other| group.contains(other) != group.contains(own)).collect();
        let draw = xxhash_rust::xxh3::xxh3_64_with_seed(question.id.as_bytes(), seed);
        let place =
            draw.checked_rem(others.len() as u64).ok_or("the group must leave some repositories out")?;
        Ok((*others[place as usize]).clone())
    };
    questions.iter().map(choose).collect()
}

#[test]
fn a_question_goes_to_the_other_side_and_the_seed_decides_where() {
    let question = |n: usize| Question {
        id: n.to_string(),
        repo: Some(["a", "b", "c", "d"][n % 4].into()),
        ..Question::default()
    };
    let questions: Vec<_> = (0..40).map(question).collect();
    let group = ["a".to_owned(), "b".to_owned()];
    let paired = unrelated_repositories(&questions, &group, 1).unwrap();
    assert!(paired.iter().enumerate().all(|(n, other)| group.contains(other) == (n % 4 >= 2)));
    assert_eq!(paired, unrelated_repositories(&questions, &group, 1).unwrap());
    assert_ne!(paired, unrelated_repositories(&questions, &group, 2).unwrap());
}
