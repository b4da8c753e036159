//! The columns of a recipe table.

use multiagent_model::{Error, Side};

use super::{Cost, Goods, Layout, casting::Casting, costs, counts};
use crate::table::{
    heading::Heading,
    problem::TableProblem,
    reshape,
    role::{Kind, PRICES, RECIPES, Role},
    words::fold,
};

pub(super) fn cast<'s, 'a>(mut casting: Casting<'s, 'a, '_>) -> Result<Layout<'s, 'a>, Error> {
    let is_enough = casting.header.kind().is_some();
    if casting.header.has(Role::Inputs) {
        casting.take_all(Role::Inputs);
        if !is_enough {
            return cast_turned(casting);
        }
    } else if take_matrix(&mut casting) {
        let says_made = |it: &Heading| {
            it.may_be(Role::Outputs) || it.surely_is(Role::Recipe) || it.says("product")
        };
        if let Some(at) = casting.header.position(Role::Item)
            && !casting.header.0.iter().any(says_made)
        {
            return Err(casting.refuse(at, TableProblem::WhichWayRound));
        }
    } else {
        let at = second_name(&casting).filter(|_| is_enough).ok_or_else(|| unfit(&casting))?;
        casting.roles[at] = Some(Role::Inputs);
    }
    cast_beside_inputs(&mut casting, None)
}

/// A row for each ingredient, and a column for each product.
fn cast_turned<'s, 'a>(mut casting: Casting<'s, 'a, '_>) -> Result<Layout<'s, 'a>, Error> {
    let key = casting.column(Role::Inputs).filter(|_| casting.columns(Role::Inputs).count() == 1);
    let key = key.filter(|_| take_matrix(&mut casting)).ok_or_else(|| unfit(&casting))?;
    Ok(casting.layout(Kind::Recipes, key))
}

/// In `product,recipe` and in `recipe,item`, the second column is what the first is made of.
fn second_name(casting: &Casting) -> Option<usize> {
    let is_name = |&at: &usize| {
        [Role::Item, Role::Outputs, Role::Recipe].iter().any(|&it| casting.heading(at).may_be(it))
    };
    let is_parts = |&at: &usize| {
        casting.heading(at).says("item") || casting.heading(at).surely_is(Role::Recipe)
    };
    (0..casting.roles.len()).filter(is_name).skip(1).find(is_parts)
}

/// Takes the columns whose headers are items, if any of them has a number.
pub(super) fn take_matrix(casting: &mut Casting) -> bool {
    let is_item = |&at: &usize| {
        casting.heading(at).may_be_item()
            && !casting.is_idle[at]
            && (casting.items)().contains(&fold(&casting.heading(at).cell.text))
    };
    let mut columns: Vec<_> = (0..casting.roles.len()).filter(is_item).collect();
    if !columns.iter().any(|&at| casting.sheet.cells(at).any(|cell| cell.is_numeric())) {
        columns.clear();
    }
    columns.extend(casting.candidates(Role::Matrix));
    columns.iter().for_each(|&at| casting.roles[at] = Some(Role::Matrix));
    !columns.is_empty()
}

/// The rest of a recipe table, once it has its inputs. `item` is that of a price table.
pub(super) fn cast_beside_inputs<'s, 'a>(
    casting: &mut Casting<'s, 'a, '_>,
    item: Option<usize>,
) -> Result<Layout<'s, 'a>, Error> {
    take_outputs(casting);
    casting.take_all(Role::Tools);
    let name = casting.take(Role::Recipe)?;
    casting.check_near(&[Role::Outputs], Heading::resembles)?;
    casting.check_near(&[Role::Recipe, Role::Tools], Heading::is_typo)?;
    let key = take_key(casting, name, item)?;
    casting.take(Role::Intended)?;
    if casting.candidates(Role::Side).into_iter().any(|at| casting.heading(at).is_given()) {
        casting.take(Role::Side)?;
    }
    let goods = counts::goods(casting, key)?;
    let inputs: Vec<&Goods> = goods.iter().filter(|it| it.side == Side::Consume).collect();
    let is_tall = match inputs[..] {
        [only] if casting.roles[only.at] == Some(Role::Inputs) => {
            // `product,input` may well list two ways to make one thing.
            let heading = casting.heading(only.at);
            only.count.is_some()
                || heading.is_singular() && (!heading.says("input") || name == Some(key))
        }
        _ => false,
    };
    let costs = costs::find(casting, item.is_some());
    for (at, cost) in &costs {
        casting.roles[*at] = Some(if let Cost::Time(_) = cost { Role::Time } else { Role::Matrix });
    }
    Ok(Layout { goods, costs, is_tall, ..casting.layout(Kind::Recipes, key) })
}

/// `makes` and `yield` may stand over products, or over how many. Where the inputs are numbers,
/// both are ids.
fn take_outputs(casting: &mut Casting) {
    let sheet = casting.sheet;
    let holds_numbers = |at: usize| sheet.cells(at).next().is_some_and(|cell| cell.is_number());
    if !casting.column(Role::Inputs).is_some_and(holds_numbers) {
        for at in casting.candidates(Role::Outputs) {
            if casting.heading(at).may_be(Role::OutputCount) && holds_numbers(at) {
                casting.roles[at] = Some(Role::OutputCount);
            }
        }
    }
    casting.take_all(Role::Outputs);
}

/// The column that says what a row is about: the recipe's name, or else its product. With no
/// outputs, and no column that says which rows are outputs, what names the row is the product.
fn take_key(
    casting: &mut Casting,
    name: Option<usize>,
    item: Option<usize>,
) -> Result<usize, Error> {
    let is_main = |&at: &usize| !casting.heading(at).says("byproduct");
    if let Some(product) = casting.columns(Role::Outputs).find(is_main) {
        return Ok(name.unwrap_or(product));
    }
    let says_output =
        |&at: &usize| casting.sheet.cells(at).any(|it| reshape::side(&it) == Some(Side::Produce));
    if let Some(name) = name
        && let Some(side) = casting.candidates(Role::Side).into_iter().find(says_output)
    {
        casting.roles[side] = Some(Role::Side);
        return Ok(name);
    }
    let other = if item.is_some() { item } else { casting.take(Role::Item)? };
    let product = other.or(name).ok_or_else(|| casting.missing(Role::Outputs))?;
    casting.roles[product] = Some(Role::Outputs);
    Ok(item.or(name).unwrap_or(product))
}

/// What the header lacks for the kind of table that it is nearest to.
fn unfit(casting: &Casting) -> Error {
    let header = &casting.header;
    let is_prices = header.nearness(PRICES) > header.nearness(RECIPES);
    let roles = if is_prices { PRICES } else { [Role::Inputs, Role::Outputs, Role::Recipe] };
    let lacking: Vec<_> = roles.into_iter().filter(|&role| !header.has(role)).collect();
    let near = casting.check_near(&lacking, Heading::resembles).err();
    near.unwrap_or_else(|| casting.missing(lacking.first().copied().unwrap_or(roles[0])))
}
