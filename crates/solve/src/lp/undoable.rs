//! Presolve for recipes that can be undone without loss.
//!
//! Such a pair of columns fixes the price of a product at that of its parts, which leaves no slack
//! for a sweep to land in. So the product is written as its parts in every other column.

use rustc_hash::FxHashMap;

use super::sketch::{Core, Entry, Sketch};

/// A product with more parts than this, all the way down, stays as it is.
const PARTS: usize = 64;

/// A fee, and amounts of rows.
#[derive(Clone, Default)]
struct Sum {
    fee: f64,
    parts: Vec<Entry>,
}

pub(super) struct Substitution {
    /// The same columns and rows, where no column names a product.
    pub(super) sketch: Sketch,
    /// What each product is worth, in rows that are none.
    products: Vec<Option<Sum>>,
}

impl Substitution {
    /// There is none where nothing can be undone.
    pub(super) fn of(core: &Core) -> Option<Self> {
        let products = expanded(definitions(core));
        products.iter().flatten().next()?;
        let columns = (0..core.has.len()).map(|column| {
            let uses = if core.has[column] { core.sketch.uses(column) } else { &[] };
            let Sum { fee, parts } = substituted(-core.sketch.gains[column], uses, &products);
            (-fee, parts)
        });
        Some(Self { sketch: Sketch::new(core.sketch.rows, columns), products })
    }

    /// Gives each product the price of its parts.
    pub(super) fn restore(&self, prices: &mut [f64]) {
        for (row, product) in self.products.iter().enumerate() {
            if let Some(Sum { fee, parts }) = product {
                let costs = parts.iter().map(|&(part, each)| each * prices[part as usize]);
                prices[row] = fee + costs.sum::<f64>();
            }
        }
    }
}

/// For each row that is the one product of a column with an exact opposite, what that column takes.
fn definitions(core: &Core) -> Vec<Option<Sum>> {
    let sketch = core.sketch;
    let shape = |column: usize, sign: f64| -> Option<Vec<(u32, u64)>> {
        let scale = sign / sketch.uses(column).first()?.1.abs();
        let all = sketch.uses(column).iter().copied().chain([(u32::MAX, sketch.gains[column])]);
        // Adding zero makes a negative zero positive.
        Some(all.map(|(row, each)| (row, (each * scale + 0.0).to_bits())).collect())
    };
    let shapes = core.columns.iter().filter_map(|&column| Some((shape(column, 1.0)?, column)));
    let shapes: FxHashMap<_, _> = shapes.collect();
    let mut definitions = vec![None; sketch.rows];
    let mut is_taken = vec![false; core.has.len()];
    for &column in core.columns.iter().filter(|&&column| sketch.gains[column] <= 0.0) {
        let mut outputs = sketch.uses(column).iter().filter(|entry| entry.1 < 0.0);
        let (Some(&(product, made)), None) = (outputs.next(), outputs.next()) else { continue };
        let Some(&opposite) = shape(column, -1.0).and_then(|it| shapes.get(&it)) else { continue };
        let row = product as usize;
        if !is_taken[opposite] && core.pins[row].is_none() && definitions[row].is_none() {
            let inputs = sketch.uses(column).iter().filter(|entry| entry.0 != product);
            let parts = inputs.map(|&(part, each)| (part, each / -made)).collect();
            definitions[row] = Some(Sum { fee: sketch.gains[column] / made, parts });
            is_taken[column] = true;
        }
    }
    definitions
}

/// The same, with parts that are products written out in turn. One that leads back to itself is dropped.
fn expanded(mut waiting: Vec<Option<Sum>>) -> Vec<Option<Sum>> {
    let mut products = vec![None; waiting.len()];
    let mut is_named = vec![false; waiting.len()];
    for first in 0..waiting.len() {
        let mut path = Vec::from_iter(waiting[first].take().map(|sum| (first, sum)));
        while let Some((row, sum)) = path.pop() {
            let parts = || sum.parts.iter().map(|entry| entry.0 as usize);
            if let Some(part) = parts().find(|&part| waiting[part].is_some()) {
                let inner = waiting[part].take().map(|sum| (part, sum));
                path.extend([(row, sum)].into_iter().chain(inner));
                continue;
            }
            let sum = substituted(sum.fee, &sum.parts, &products);
            sum.parts.iter().for_each(|entry| is_named[entry.0 as usize] = true);
            products[row] = Some(sum).filter(|sum| !is_named[row] && sum.parts.len() <= PARTS);
        }
    }
    products
}

fn substituted(fee: f64, uses: &[Entry], products: &[Option<Sum>]) -> Sum {
    let mut terms = vec![(u32::MAX, fee)];
    for &(row, each) in uses {
        match &products[row as usize] {
            None => terms.push((row, each)),
            Some(Sum { fee, parts }) => {
                let all = parts.iter().copied().chain([(u32::MAX, *fee)]);
                terms.extend(all.map(|(part, amount)| (part, amount * each)));
            }
        }
    }
    terms.sort_by_key(|term| term.0);
    let mut sum = Sum::default();
    for same in terms.chunk_by(|one, next| one.0 == next.0) {
        let total: f64 = same.iter().map(|term| term.1).sum();
        let is_noise = total.abs() <= 1e-14 * same.iter().map(|term| term.1.abs()).sum::<f64>();
        match same[0].0 {
            _ if is_noise => {}
            u32::MAX => sum.fee = total,
            row => sum.parts.push((row, total)),
        }
    }
    sum
}
