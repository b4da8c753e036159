//! What [propagation](super::costs) says of each row and column, for a caller that wants figures and
//! no proof. Each figure is that of a real route, and is the true one where no column has by-products.

use super::{
    Program, Ratio,
    costs::Costs,
    sketch::{Core, Sketch},
};

/// Figures in floats, in the unit of a program's gains.
#[derive(Clone, Debug)]
pub struct Estimate {
    /// What one of each row can be sold for.
    pub sales: Vec<f64>,
    /// What the cheapest way that was found to get one costs. It is infinite where there is none.
    pub costs: Vec<f64>,
    /// The last column of that way.
    pub makers: Vec<Option<usize>>,
    /// What each column loses at those figures. It is negative for one that pays.
    pub losses: Vec<f64>,
}

impl Program {
    /// Any amount of a pinned row is bought and sold at its price. There is none where an amount is
    /// too large for floats.
    pub fn estimate(&self, in_play: &[bool], pins: &[(usize, Ratio)]) -> Option<Estimate> {
        let sketch = Sketch::of(self)?;
        let mut rough_pins = vec![None; sketch.rows];
        pins.iter().for_each(|(row, price)| rough_pins[*row] = Some(price.to_f64_fast()));
        let core = Core::new(&sketch, in_play, rough_pins);
        let bounds = Costs::firm(&core);
        let costs = Vec::from_iter((0..sketch.rows).map(|row| bounds.limit(row)));
        let loss = |column: usize| {
            let price = |row: u32, each: f64| {
                if each > 0.0 { costs[row as usize] } else { bounds.least[row as usize] }
            };
            let uses = sketch.uses(column).iter().map(|&(row, each)| each * price(row, each));
            uses.sum::<f64>() - sketch.gains[column]
        };
        let losses = (0..self.columns.len()).map(loss).collect();
        let makers = (0..sketch.rows).map(|row| bounds.maker(row)).collect();
        Some(Estimate { sales: bounds.least, costs, makers, losses })
    }
}
