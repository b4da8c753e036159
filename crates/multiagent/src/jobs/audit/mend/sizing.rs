//! How far to go along a [`Path`].
//!
//! A copy is read for each position that is tried. Known loops are cheap to try on it, so bisection
//! first finds where they end, and only that copy is audited. Loops that the audit still lists join
//! the known ones. If that goes on for long, each try gets an audit of its own.

use multiagent_kernel::Integer;

use super::{
    mender::Prices,
    pass::Pass,
    path::Path,
    search::{Reading, Search},
    share::Halt,
};
use crate::Model;

/// The audits that only confirm a position, before each try gets one.
const CONFIRMATIONS: usize = 3;

/// What a position must achieve.
#[derive(Clone, Copy)]
pub(super) enum Aim<'a> {
    /// It ends each loop that needs a dial, and that depends on one of the path's.
    Own,
    /// With these prices too, it is proved that no loop is left.
    Proof(&'a Prices),
}

/// What a try says of a position.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Sign {
    Short,
    Enough,
    /// The copy does not read, or has other rules. The answer can only lie before it.
    Broken,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Test {
    KnownLoops,
    Audit,
}

pub(super) struct Sizing<'s, 'a> {
    search: &'s mut Search<'a>,
    path: &'s Path,
    aim: Aim<'s>,
    /// The loops that must end. Some may pay only further along this path.
    passes: Vec<Pass>,
}

impl<'s, 'a> Sizing<'s, 'a> {
    pub(super) fn new(search: &'s mut Search<'a>, path: &'s Path, aim: Aim<'s>) -> Self {
        let mut sizing = Self { search, path, aim, passes: Vec::new() };
        let passes = sizing.search.known.iter().filter(|pass| sizing.concerns(pass));
        sizing.passes = passes.cloned().collect();
        sizing
    }

    fn concerns(&self, pass: &Pass) -> bool {
        self.path.dials().any(|dial| pass.dials.contains(&dial))
    }

    /// The first position that achieves the aim.
    pub(super) fn size(&mut self) -> Result<Option<Integer>, Halt> {
        self.least()?.map_or(Ok(None), |least| self.settle(least))
    }

    /// Whether the known loops have ended by the end of the path.
    pub(super) fn could_end(&mut self) -> Result<bool, Halt> {
        Ok(self.probe(&self.path.length(), Test::KnownLoops)? == Sign::Enough)
    }

    /// The first position at which the known loops have ended.
    pub(super) fn least(&mut self) -> Result<Option<Integer>, Halt> {
        // A dial that is turned back may not be needed at all.
        let near = Integer::from(if matches!(self.aim, Aim::Proof(_)) { -1 } else { 0 });
        self.least_past(near)
    }

    fn least_past(&mut self, near: Integer) -> Result<Option<Integer>, Halt> {
        let far = self.path.length();
        if near >= far {
            return Ok(None);
        }
        match self.probe(&far, Test::KnownLoops)? {
            Sign::Short => Ok(None),
            sign => self.bisect(near, (far, sign), Test::KnownLoops),
        }
    }

    /// The first position from the [least](Self::least) on that an audit agrees with.
    pub(super) fn settle(&mut self, mut position: Integer) -> Result<Option<Integer>, Halt> {
        let mut stride = Integer::ONE;
        for audits in 1.. {
            if self.probe(&position, Test::Audit)? == Sign::Enough {
                return Ok(Some(position));
            } else if audits == 1 && self.is_hopeless()? {
                return Ok(None);
            } else if audits == CONFIRMATIONS {
                break;
            }
            let Some(next) = self.least_past(position.clone())? else { return Ok(None) };
            stride = &next - position;
            position = next;
        }
        // Far along the path other loops may open, so the strides start small.
        while position < self.path.length() {
            let far = (&position + &stride).min(self.path.length());
            match self.probe(&far, Test::Audit)? {
                Sign::Short => (position, stride) = (far, stride * 2),
                sign => return self.bisect(position, (far, sign), Test::Audit),
            }
        }
        Ok(None)
    }

    /// Whether an audit at the end of the path lists a loop that pays at its start too. An audit
    /// lists few loops, so without this it could take many to learn that one never ends.
    fn is_hopeless(&mut self) -> Result<bool, Halt> {
        let (passes, known) = (self.passes.len(), self.search.known.len());
        if let Aim::Own = self.aim {
            self.probe(&self.path.length(), Test::Audit)?;
        }
        // The others that it lists were opened by going too far.
        self.passes.truncate(passes);
        Ok(self.search.known[known..].iter().any(|pass| self.concerns(pass)))
    }

    /// The first position after `near` that is not short, if it is enough.
    fn bisect(
        &mut self,
        mut near: Integer,
        (mut far, sign): (Integer, Sign),
        test: Test,
    ) -> Result<Option<Integer>, Halt> {
        let mut enough = (sign == Sign::Enough).then(|| far.clone());
        while &far - &near > Integer::ONE {
            let middle: Integer = &near + (&far - &near) / 2;
            match self.probe(&middle, test)? {
                Sign::Short => near = middle,
                Sign::Broken => far = middle,
                Sign::Enough => (enough, far) = (Some(middle.clone()), middle),
            }
        }
        Ok(enough)
    }

    fn probe(&mut self, position: &Integer, test: Test) -> Result<Sign, Halt> {
        let none = Prices::new();
        let prices = if let Aim::Proof(prices) = self.aim { prices } else { &none };
        let Reading::Read(copy) = self.search.read(&self.path.at(position), prices)? else {
            return Ok(Sign::Broken);
        };
        let is_enough = !self.passes.iter().any(|pass| pass.pays(&copy))
            && (test == Test::KnownLoops || self.audit_agrees(&copy)?);
        Ok(if is_enough { Sign::Enough } else { Sign::Short })
    }

    fn audit_agrees(&mut self, copy: &Model) -> Result<bool, Halt> {
        let (mender, dials) = (self.search.mender, self.search.dials);
        let report = mender.audit(copy)?;
        let loops = report.loops.iter().map(|listed| (Pass::new(copy, listed, dials), listed));
        if let Aim::Proof(_) = self.aim {
            self.passes.extend(loops.map(|(pass, _)| pass));
            return Ok(mender.proof(copy, &report).is_proved);
        }
        let start = self.search.turned(self.path.start())?;
        let mut agrees = true;
        for (pass, listed) in loops {
            let is_known = self.search.known.iter().any(|known| known.id == pass.id);
            if !is_known && !self.search.needs_dial(listed) {
                continue;
            }
            let is_own = self.concerns(&pass);
            if is_own {
                agrees = false;
                self.passes.push(pass.clone());
            }
            // A loop that this path has opened says nothing of any other.
            if (is_own || !is_known) && start.as_ref().is_some_and(|start| pass.pays(start)) {
                self.search.learn(pass, listed);
            }
        }
        Ok(agrees)
    }
}
