//! Targets that are sums, such as `cash + savings - debt`.

use multiagent_evidence::{Digits, document::Weight};
use multiagent_kernel::Integer;

use crate::{Error, Model, Slot};

impl Model {
    /// The model as an audit of some target sees it: with that as its sum if it is one, and otherwise with none.
    pub(crate) fn aimed_at(&self, target: &Slot) -> Result<Self, Error> {
        let is_a_sum = target.of.is_none() && self.resolve(target).is_err();
        let terms = if is_a_sum { terms(&target.asset) } else { Vec::new() };
        let weigh = |(weight, name): (Integer, &str)| {
            let (account, asset) = self.names_of(self.target(Some(&name.into()))?);
            Ok(Weight { of: Some(account), asset, weight: Digits(weight) })
        };
        let weights = terms.into_iter().map(weigh).collect::<Result<Vec<_>, Error>>()?;
        if weights.is_empty() && self.checked().document().target.is_empty() {
            return Ok(self.clone());
        }
        Ok(self.with_built(self.built().with_target(weights).map_err(Error)?))
    }
}

/// The weight and the name of each term of a text, unless it is a lone name. A sign within brackets
/// or quotes is part of a name.
fn terms(text: &str) -> Vec<(Integer, &str)> {
    let (mut depth, mut is_quoted) = (0, false);
    let signs = text.char_indices().filter(|&(_, letter)| {
        is_quoted ^= letter == '"';
        depth += i32::from(letter == '(' && !is_quoted) - i32::from(letter == ')' && !is_quoted);
        matches!(letter, '+' | '-') && depth == 0 && !is_quoted
    });
    let cuts: Vec<_> = [0].into_iter().chain(signs.map(|(at, _)| at)).chain([text.len()]).collect();
    let written =
        cuts.windows(2).map(|ends| text[ends[0]..ends[1]].trim()).filter(|it| !it.is_empty());
    let terms = written.filter(|_| cuts.len() > 2).map(|term| {
        let sign = if term.starts_with('-') { Integer::NEG_ONE } else { Integer::ONE };
        let term = term.trim_start_matches(['+', '-']).trim_start();
        let counted = term
            .split_once([' ', '*'])
            .and_then(|(count, name)| Some((count.parse::<u64>().ok()?, name)));
        let (count, name) = counted.unwrap_or((1, term));
        (sign * count, name.trim_start_matches([' ', '*']))
    });
    terms.collect()
}
