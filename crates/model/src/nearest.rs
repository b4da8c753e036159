//! The name that a typo most likely meant.

/// Characters in the longest name that gets a suggestion. A comparison costs their square.
const LONGEST: usize = 64;
/// Candidates of a like length that are compared, so that an error in a huge model is quick.
const COMPARED: usize = 200_000;

/// The candidate that the fewest slips of the keyboard turn into `name`, if any is close.
///
/// Letter case costs nothing, and a tie goes to the first in the order of names.
pub fn nearest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let length = name.chars().count();
    if length > LONGEST {
        return None;
    }
    let slips = ((length + 1) / 3).max(usize::from(length > 1));
    let name = name.to_lowercase();
    (candidates.into_iter())
        .filter(|candidate| candidate.chars().count().abs_diff(length) <= slips)
        .take(COMPARED)
        .map(|candidate| (strsim::osa_distance(&name, &candidate.to_lowercase()), candidate))
        .filter(|&(distance, _)| distance <= slips)
        .min()
        .map(|(_, candidate)| candidate)
}
