//! Marking rates as `intended` by their names, in whichever file they are written.

use std::collections::BTreeMap;

use multiagent_model::{Error, Errors, Span, nearest};

use super::{Assembly, problem::AssemblyProblem};
use crate::pattern::{Pattern, family};

/// Patterns in one model. Each is tried on every rate.
const PATTERNS: usize = 100;

/// What `intended` statements name, each with its place, and whether a rate has met it.
#[derive(Default)]
pub(super) struct Intended {
    names: BTreeMap<String, (Span, bool)>,
    patterns: Vec<(String, Pattern)>,
}

impl Assembly {
    /// Names a rate, or a family of them.
    pub(crate) fn intend(&mut self, name: String, span: Span) {
        self.intended.names.entry(name).or_insert((span, false));
    }

    /// Names the rates that fit a [`Pattern`].
    pub(crate) fn intend_all(&mut self, pattern: &str, span: Span) -> Result<(), Error> {
        let too_many = || AssemblyProblem::TooMany { what: "patterns of rates", limit: PATTERNS };
        let parsed = Pattern::new(pattern).filter(|_| self.intended.patterns.len() < PATTERNS);
        let parsed = parsed.ok_or_else(|| self.draft.error(too_many(), span))?;
        self.intended.patterns.push((pattern.to_owned(), parsed));
        self.intend(pattern.to_owned(), span);
        Ok(())
    }

    /// Marks the rates so far.
    pub(crate) fn mark_intended(&mut self) {
        let Intended { names, patterns } = &mut self.intended;
        if names.is_empty() {
            return;
        }
        let rates = self.draft.document.rates.iter_mut().enumerate();
        for (_, rate) in rates.filter(|(at, _)| !self.draft.sets.rates.contains(at)) {
            let (whole, family) = (&*rate.name, family(&rate.name));
            let fitting = patterns.iter().filter(|(_, pattern)| pattern.fits(whole));
            for name in fitting.map(|(pattern, _)| &**pattern).chain([whole, family]) {
                if let Some((_, is_met)) = names.get_mut(name) {
                    (rate.intended, *is_met) = (true, true);
                }
            }
        }
    }

    /// Marks them all. A name that meets none is most likely a slip.
    pub(super) fn finish_intended(&mut self) -> Result<(), Error> {
        self.mark_intended();
        let mut unmet: Vec<_> = self.intended.names.iter().filter(|(_, (_, met))| !met).collect();
        unmet.sort_by_key(|(_, (span, _))| *span);
        unmet.dedup_by_key(|(_, (span, _))| *span);
        Errors::each(unmet, |(name, (span, _))| {
            let rates = self.draft.document.rates.iter().map(|rate| &*rate.name);
            let near = nearest(name, rates.flat_map(|it| [it, family(it)])).map(str::to_owned);
            Err(self.draft.error(AssemblyProblem::NoSuchRate { name: name.clone(), near }, *span))
        })
    }
}
