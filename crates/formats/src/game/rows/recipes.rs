//! Recipes, with their alternatives, chances and loot.

use dashu_base::Gcd;
use dashu_ratio::RBig;
use multiagent_evidence::document::{Good, Rate};
use multiagent_kernel::{Quantity, limits::DRAWS};
use multiagent_model::{Error, Errors, Side, nearest};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{cited, good, portion};
use crate::{
    assembly::{
        Assembly, Member,
        draws::{self, Draw},
    },
    game::problem::GameProblem,
    reader::rows::{Amount, Choice, Input, Name, Output, Prize, Product, Recipe, Rows, Stack},
};

type Loot<'a> = FxHashMap<&'a str, Vec<&'a Prize>>;

/// Puts a set in the place of each list of alternatives.
pub(super) fn name_alternatives(recipe: &mut Recipe, assembly: &mut Assembly) {
    for input in recipe.inputs.iter_mut().chain(&mut recipe.tools) {
        if let Input::Any(..) = input {
            *input = Input::Stack(as_stack(input, assembly));
        }
    }
}

fn as_stack(input: &Input, assembly: &mut Assembly) -> Stack {
    let (choices, count) = match input {
        Input::Stack(stack) => return stack.clone(),
        Input::Any(choices, count) => (choices, count),
    };
    let stacks: Vec<_> = choices.iter().map(|choice| as_stack(&choice.takes, assembly)).collect();
    // With nothing to choose from, the count stays where a mend can change it.
    if let ([only], [Choice { returns, .. }]) = (&stacks[..], &choices[..])
        && returns.is_empty()
        && count.places == 0
    {
        let written = if only.count.is_written { &only.count } else { count };
        let (value, places) = (&only.count.value * &count.value, only.count.places);
        return Stack {
            item: only.item.clone(),
            count: Amount { value, places, ..written.clone() },
        };
    }
    let member = |(stack, choice): (&Stack, &Choice)| Member {
        returns: choice.returns.iter().map(portion).collect(),
        ..portion(stack).into()
    };
    let set = assembly.any_of(stacks.iter().zip(choices).map(member).collect(), count.span);
    assembly.provide(&set, count.places, count.span);
    Stack { item: Name { text: set, span: count.span }, count: count.clone() }
}

pub(super) fn add(rows: &Rows, assembly: &mut Assembly) -> Result<(), Error> {
    let mut loot = Loot::default();
    rows.loot.iter().for_each(|prize| loot.entry(&prize.table.text).or_default().push(prize));
    let written: FxHashSet<_> = rows.recipes.iter().map(|recipe| &*recipe.name.text).collect();
    let mut versions = FxHashMap::<&str, usize>::default();
    Errors::each(&rows.recipes, |recipe| {
        let first = &*recipe.name.text;
        let name = loop {
            match versions.entry(first).and_modify(|version| *version += 1).or_insert(1) {
                1 => break first.to_owned(),
                version if written.contains(&*format!("{first}_v{version}")) => {}
                version => break format!("{first}_v{version}"),
            }
        };
        let rate = rate(recipe, &loot, assembly).inspect_err(|_| assembly.draft.discard_marks())?;
        assembly.add_rate(Rate { name, ..rate }, recipe.name.span);
        Ok(())
    })
}

fn rate(recipe: &Recipe, loot: &Loot, assembly: &mut Assembly) -> Result<Rate, Error> {
    let mut inputs = |side, inputs: &[Input]| -> Result<Vec<Good>, Error> {
        let good = |input| {
            let Stack { item, count } = as_stack(input, assembly);
            cited(side, &item.text, &count, assembly)
        };
        inputs.iter().map(good).collect()
    };
    let (consume, keep) =
        (inputs(Side::Consume, &recipe.inputs)?, inputs(Side::Keep, &recipe.tools)?);
    let (mut produce, mut together, mut drawn) = (Vec::new(), Vec::new(), Vec::new());
    for Output { product, chance } in &recipe.outputs {
        match product {
            Product::Stack(Stack { item, count }) if chance.is_one() && recipe.chance.is_one() => {
                produce.push(cited(Side::Produce, &item.text, count, assembly)?);
            }
            Product::Stack(stack) if chance.is_one() => together.extend(goods([stack], assembly)?),
            _ => {
                let (chance, each) = (chance * &recipe.chance, draws_of(product, loot, assembly)?);
                drawn.extend(each.into_iter().map(|draw| draws::by_chance(&chance, draw)));
            }
        }
    }
    drawn.push(draws::by_chance(&recipe.chance, vec![(RBig::ONE, together)]));
    let outcomes = assembly.outcomes(drawn.into_iter().map(lowest).collect(), recipe.name.span)?;
    let (timing, intended) = (recipe.timing.clone(), recipe.is_intended);
    Ok(Rate { consume, keep, produce, outcomes, timing, intended, ..Rate::default() })
}

fn goods<'a>(
    stacks: impl IntoIterator<Item = &'a Stack>,
    assembly: &Assembly,
) -> Result<Vec<Good>, Error> {
    stacks.into_iter().map(|stack| good(&stack.item.text, &stack.count, assembly)).collect()
}

fn draws_of(product: &Product, loot: &Loot, assembly: &Assembly) -> Result<Vec<Draw>, Error> {
    Ok(match product {
        Product::Stack(stack) => vec![vec![(RBig::ONE, goods([stack], assembly)?)]],
        Product::Range { item, least, most } => {
            vec![assembly.range(&item.text, *least, *most, item.span)?]
        }
        Product::Loot { table, draws } => {
            let prizes = loot.get(&*table.text).ok_or_else(|| {
                let near = nearest(&table.text, loot.keys().copied()).map(str::to_owned);
                assembly
                    .draft
                    .error(GameProblem::UnknownLoot { name: table.text.clone(), near }, table.span)
            })?;
            let entry = |prize: &&Prize| Ok((prize.weight.clone(), goods(&prize.goods, assembly)?));
            let draw: Draw = prizes.iter().map(entry).collect::<Result<_, Error>>()?;
            // One more than the limit is enough to be refused.
            vec![draw; (*draws).min(DRAWS as u64 + 1) as usize]
        }
    })
}

/// The same draw with its weights in lowest terms, so that their scale is no part of a version.
fn lowest(mut draw: Draw) -> Draw {
    let tops = draw.iter().filter(|(weight, _)| !weight.is_zero()).map(|(it, _)| it.numerator());
    let common = tops.fold(Quantity::ZERO, |common, top| common.gcd(top));
    let common = RBig::from(common.max(Quantity::ONE));
    draw.iter_mut().for_each(|(weight, _)| *weight /= &common);
    draw
}
