//! The tags that mark releases: which one a user means, which came before it, and which first had a commit.

use crate::deadline::Deadline;
use crate::index::{Log, first_containing};
use crate::source::Source;

/// Of the releases that HEAD does not reach, how many are looked into.
const MOST_TAGS_ASKED: usize = 200;

#[derive(Clone)]
pub struct Release {
    pub name: String,
    pub commit: String,
    /// What comes before the version, such as the name of one package among several.
    family: String,
    version: Vec<u64>,
    /// What follows it, such as `-rc1`.
    suffix: String,
}

/// The lowest version first.
pub struct Releases(Vec<Release>);

impl Release {
    fn parse(name: &str, commit: &str) -> Option<Release> {
        let starts_version = |&(at, c): &(usize, char)| {
            c.is_ascii_digit()
                && name[..at].chars().next_back().is_none_or(|before| "vVrR-_/@.".contains(before))
        };
        let (start, _) = name.char_indices().find(starts_version)?;
        let length =
            name[start..].find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(name.len() - start);
        let (numbers, suffix) = name[start..].split_at(length);
        let mut version: Vec<u64> = numbers.split('.').map_while(|number| number.parse().ok()).collect();
        while version.len() > 1 && version.last() == Some(&0) {
            version.pop();
        }
        let family = name[..start].trim_end_matches(['v', 'V', '.']).to_lowercase();
        Some(Release {
            name: name.to_owned(),
            commit: commit.to_owned(),
            family,
            version,
            suffix: suffix.to_lowercase(),
        })
    }

    fn is_final(&self) -> bool {
        matches!(self.suffix.trim_start_matches(['-', '_']), "" | "final" | "release" | "ga")
    }

    fn order(&self) -> (&[u64], bool, usize, &str) {
        (&self.version, self.is_final(), self.suffix.len(), &self.suffix)
    }
}

impl Releases {
    pub fn of_tags(tags: &[(String, String)]) -> Releases {
        let mut all = Vec::from_iter(tags.iter().filter_map(|(name, hash)| Release::parse(name, hash)));
        all.sort_by(|a, b| (a.order(), &a.name).cmp(&(b.order(), &b.name)));
        Releases(all)
    }

    /// Those of the project itself, and not of its parts: with no name before the version, or else with the commonest.
    fn main(&self) -> Vec<&Release> {
        let count = |family: &str| self.0.iter().filter(|release| release.family == family).count();
        let mut families: Vec<&str> = self.0.iter().map(|release| release.family.as_str()).collect();
        families.sort_unstable();
        families.dedup();
        let commonest = families.into_iter().max_by_key(|family| count(family)).unwrap_or_default();
        let main = if count("") * 4 >= count(commonest) { "" } else { commonest };
        self.0.iter().filter(|release| release.family == main).collect()
    }

    /// `3.1` finds `v3.1.0`, and `shop-3.1` if no tag is nearer.
    pub fn named(&self, name: &str) -> Option<&Release> {
        let wanted = Release::parse(name, "")?;
        let suffix = |release: &Release| release.suffix.replace(['-', '.', '_'], "");
        let has_version = |release: &&Release| {
            release.version == wanted.version
                && (suffix(release) == suffix(&wanted) || (release.is_final() && wanted.is_final()))
        };
        let of_any_family = || self.main().into_iter().find(has_version).filter(|_| wanted.family.is_empty());
        (self.0.iter().find(|release| release.name == name))
            .or_else(|| self.0.iter().filter(has_version).find(|release| release.family == wanted.family))
            .or_else(of_any_family)
    }

    /// The final release with the highest version that is not newer than HEAD.
    pub fn latest(&self, log: &Log) -> Option<&Release> {
        let main = self.main();
        let reached = main.iter().rev().filter(|release| log.with_hash(&release.commit).is_some());
        let newest = reached.min_by_key(|release| (!release.is_final(), log.with_hash(&release.commit)));
        newest.or(main.last()).copied()
    }

    /// A final release is compared with the final one before it, and not with its own candidates.
    pub fn before(&self, release: &Release) -> Option<&Release> {
        self.0.iter().rev().find(|other| {
            other.family == release.family
                && other.order() < release.order()
                && (other.is_final() || !release.is_final())
        })
    }

    /// For each of the commits, the first release that had it, of those that HEAD reaches. A final one is preferred.
    pub fn first_with(&self, log: &Log, commits: &[usize]) -> Vec<Option<&Release>> {
        let placed =
            self.main().into_iter().filter_map(|release| Some((release, log.with_hash(&release.commit)?)));
        let mut placed: Vec<(&Release, usize)> = placed.collect();
        placed.sort_by_key(|(release, commit)| (!release.is_final(), log.entries[*commit].committed));
        let tips: Vec<usize> = placed.iter().map(|(_, commit)| *commit).collect();
        let first = first_containing(log, &tips);
        commits.iter().map(|&commit| first[commit].map(|at| placed[at].0)).collect()
    }

    /// A release before `reached` that had the commit, and was cut from a branch that was never merged back.
    pub fn earlier_on_branch(
        &self,
        source: &dyn Source,
        log: &Log,
        commit: usize,
        reached: Option<&Release>,
        deadline: &Deadline,
    ) -> Option<&Release> {
        let entry = &log.entries[commit];
        let is_older = |release: &Release| {
            log.with_hash(&release.commit).is_some_and(|at| log.entries[at].committed < entry.committed)
        };
        let main = self.main();
        let earlier =
            main.iter().rev().filter(|it| it.is_final() && reached.is_none_or(|to| it.order() < to.order()));
        let mut unreached: Vec<&Release> = earlier.take_while(|it| !is_older(it)).copied().collect();
        unreached.retain(|release| log.with_hash(&release.commit).is_none());
        unreached.reverse();
        unreached.truncate(MOST_TAGS_ASKED);
        if unreached.is_empty() {
            return None;
        }
        let names = Vec::from_iter(unreached.iter().map(|release| release.name.as_str()));
        let containing = source.tags_containing(&entry.hash, &names, deadline).ok()?;
        unreached.into_iter().find(|release| containing.contains(&release.name))
    }
}

#[test]
fn a_version_finds_its_tag_and_the_final_release_before_it() {
    let names = ["part-0.1.0", "v2.9.1", "v3.0.0-rc1", "part-3.0.0", "v3.0.0"];
    let releases = Releases(names.iter().filter_map(|name| Release::parse(name, "")).collect());
    let named = |name| releases.named(name).map(|release| release.name.as_str());
    assert_eq!(
        ["3.0", "3.0.0rc1", "part-3", "4"].map(named),
        [Some("v3.0.0"), Some("v3.0.0-rc1"), Some("part-3.0.0"), None]
    );
    assert_eq!(releases.before(releases.named("3.0").unwrap()).unwrap().name, "v2.9.1");
}
