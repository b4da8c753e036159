//! Whether a program has a ray, whatever its limits: a mix of columns that gains and uses nothing up.
//! Where it has none, there are prices at which no column gains.
//!
//! The methods are tried from the cheapest on: [propagation](super::costs), [sweeps](super::sweep),
//! [the simplex in floats](super::float), and the exact one. The first three only point to a few
//! columns, among which the exact simplex looks for a ray, or to prices that are then
//! [made exact](super::exact). Each question starts from where the last one ended.

use multiagent_kernel::{Budget, Integer, Stop};

use super::{
    Effort, Part, Prices, Program, Ratio, Solution, Sparse,
    costs::Costs,
    place,
    search::{Aim, Found, Memory, Search},
    sketch::{Core, Sketch, rough},
};

/// A program that is asked about again and again, with small changes.
pub struct Cone {
    program: Program,
    sketch: Option<Sketch>,
    in_play: Vec<bool>,
    pins: Vec<(usize, Ratio)>,
    memory: Memory,
}

/// A mix that gains and uses nothing up. No part of it does so alone.
#[derive(Clone, Debug)]
pub struct Ray {
    /// Its columns, in their proportions.
    pub mix: Vec<(usize, Ratio)>,
    /// Those, and others near them with which it may gain more.
    pub nearby: Vec<usize>,
}

/// The answer about a [`Cone`].
#[derive(Clone, Debug)]
pub enum Verdict<P> {
    /// There is no ray, as these prices show.
    Priced(P),
    /// There is at least one, and those with the fewest columns come first.
    Rays(Vec<Ray>),
    /// The effort ran out.
    GaveUp,
}

impl<P> Verdict<P> {
    /// The same, with its prices in another form.
    pub fn map<Q>(self, form: impl FnOnce(P) -> Q) -> Verdict<Q> {
        match self {
            Self::Priced(prices) => Verdict::Priced(form(prices)),
            Self::Rays(rays) => Verdict::Rays(rays),
            Self::GaveUp => Verdict::GaveUp,
        }
    }
}

impl Cone {
    /// Every column is in play at first.
    pub fn new(program: Program) -> Self {
        let (sketch, in_play) = (Sketch::of(&program), vec![true; program.columns.len()]);
        Self { program, sketch, in_play, pins: Vec::new(), memory: Memory::default() }
    }

    /// The program, with the changes that were made to it.
    pub fn program(&self) -> &Program {
        &self.program
    }

    /// Takes a column out of play, or puts it back.
    pub fn set_in_play(&mut self, column: usize, is_in_play: bool) {
        self.in_play[column] = is_in_play;
    }

    /// Changes what a column uses of a row, or with no row what it gains.
    pub fn set(&mut self, column: usize, row: Option<usize>, amount: Integer) {
        let (rough, sign) = (rough(&amount), amount.signum());
        let written = &mut self.program.columns[column];
        let old = std::mem::replace(
            row.map_or(&mut written.gain, |row| place(&mut written.uses, row)),
            amount,
        );
        match (&mut self.sketch, rough) {
            (Some(sketch), Some(rough)) if row.is_none() || old.signum() == sign => {
                sketch.set(column, row, rough);
            }
            _ => self.sketch = Sketch::of(&self.program),
        }
    }

    /// Lets any amount of some rows be bought and sold at given prices, in place of any earlier ones.
    /// The rows come in order.
    pub fn pin(&mut self, pins: Vec<(usize, Ratio)>) {
        self.pins = pins;
        self.memory.prices.clear();
    }

    /// Exact prices, or rays.
    pub fn solve(&mut self, effort: &mut Effort, budget: &Budget) -> Result<Verdict<Prices>, Stop> {
        Ok(self.search(Aim::Proof, effort, budget)?.map(|it| it.expect("a proof was the aim")))
    }

    /// Rays, or the word of floats that there is none. In a large program, it may miss a ray that
    /// gains less than one part in 10^13.
    pub fn test(&mut self, effort: &mut Effort, budget: &Budget) -> Result<Verdict<()>, Stop> {
        Ok(self.search(Aim::Rays, effort, budget)?.map(drop))
    }

    fn search(&mut self, aim: Aim, effort: &mut Effort, budget: &Budget) -> Result<Found, Stop> {
        let Self { program, sketch, in_play, pins, memory } = self;
        let exactly = |effort: &mut Effort| by_simplex((program, in_play), pins, effort, budget);
        let Some(sketch) = sketch else { return exactly(effort) };
        let mut rough_pins = vec![None; sketch.rows];
        pins.iter().for_each(|(row, price)| rough_pins[*row] = Some(price.to_f64_fast()));
        let core = Core::new(sketch, in_play, rough_pins);
        let mut search = Search { program, costs: &Costs::new(&core), pins, aim, effort, budget };
        if let Some(rays) = search.by_costs()? {
            return Ok(rays);
        }
        match program.briefly(search.effort, exactly)? {
            Some(Verdict::GaveUp) | None if !program.is_small() => {}
            found => return Ok(found.unwrap_or(Verdict::GaveUp)),
        }
        search.at_length(memory)?.map_or_else(|| exactly(effort), Ok)
    }
}

fn by_simplex(
    (program, in_play): (&Program, &[bool]),
    pins: &[(usize, Ratio)],
    effort: &mut Effort,
    budget: &Budget,
) -> Result<Found, Stop> {
    let columns: Vec<_> = (0..in_play.len()).filter(|&column| in_play[column]).collect();
    let Part { program: part, rows, scale } = program.part(&columns, pins);
    Ok(match part.simplex(effort, budget)? {
        Solution::GaveUp => Verdict::GaveUp,
        Solution::Ray(mix) => {
            let mix: Sparse = mix.into_iter().map(|(at, share)| (columns[at], share)).collect();
            let own = || mix.iter().map(|(column, _)| *column).collect();
            let nearby = if program.is_small() { columns } else { own() };
            Verdict::Rays(vec![Ray { mix, nearby }])
        }
        Solution::Optimal(optimum) => {
            let mut all = vec![Ratio::ZERO; program.limits.len()];
            rows.iter().zip(optimum.prices).for_each(|(&row, price)| all[row] = price / &scale);
            pins.iter().for_each(|(row, price)| all[*row] = price.clone());
            Verdict::Priced(Some(Prices::of(&all)))
        }
    })
}
