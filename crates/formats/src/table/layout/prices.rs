//! The columns of a price table, which may also say what each item is made of.

use multiagent_model::Error;
use rustc_hash::FxHashMap;

use super::{Layout, casting::Casting, recipes};
use crate::table::{
    cells::Cell,
    heading::Heading,
    problem::TableProblem,
    role::{Kind, Role},
    unread,
};

/// The table of prices, and that of recipes if they share the rows.
pub(super) fn cast<'s, 'a>(mut casting: Casting<'s, 'a, '_>) -> Result<Vec<Layout<'s, 'a>>, Error> {
    casting.take_each(Kind::Prices.roles())?;
    check_sides(&casting)?;
    casting.check_near(&[Role::Currency], Heading::resembles)?;
    casting.check_near(&[Role::Stock, Role::Shop, Role::Restocks], Heading::is_typo)?;
    casting.take_each(&[Role::Label, Role::Fixed, Role::Id])?;
    let item = tell_rows_apart(&mut casting)?;
    let inputs = take_inputs(&mut casting);
    for at in casting.candidates(Role::Quantity) {
        let heading = casting.heading(at);
        let is_plain = heading.surely_is(Role::Quantity) && heading.number.is_none();
        if is_plain && is_stack(&casting, at, &inputs)? {
            casting.roles[at] = Some(Role::Quantity);
            break;
        }
    }
    let mut prices = casting.layout(Kind::Prices, item);
    if inputs.is_empty() {
        return Ok(vec![prices]);
    }
    // Each of the two tables ignores what the other reads.
    let ignored = |role: Option<Role>| role.and(Some(Role::Ignore));
    for at in (0..casting.roles.len()).filter(|at| !inputs.contains(at)) {
        casting.roles[at] = ignored(casting.roles[at]);
    }
    let recipes = recipes::cast_beside_inputs(&mut casting, Some(item))?;
    for (at, role) in prices.roles.iter_mut().enumerate() {
        *role = role.filter(|_| !inputs.contains(&at)).or(ignored(recipes.roles[at]));
    }
    Ok([prices, recipes].map(|layout| Layout { is_shared: true, ..layout }).into())
}

/// With one price, no other column may look like the second, and the one must say which it is.
fn check_sides(casting: &Casting) -> Result<(), Error> {
    let buy = casting.column(Role::Buy);
    if buy.is_some() && casting.column(Role::Sell).is_some() {
        return Ok(());
    }
    casting.check_near(&[Role::Buy, Role::Sell], Heading::resembles)?;
    let is_loose = |&at: &usize| !casting.heading(at).surely_is(Role::Buy);
    let vague = buy.filter(is_loose).or(casting.candidates(Role::Buy).first().copied());
    vague.map_or(Ok(()), |at| Err(casting.refuse(at, TableProblem::WhichPrice)))
}

/// Gives the column of items. A vendor is a shop, and an id is the item, only where two rows would
/// otherwise be for the same thing.
fn tell_rows_apart(casting: &mut Casting) -> Result<usize, Error> {
    let name = casting.required(Role::Item)?;
    let is_vendor = |&at: &usize| !casting.heading(at).surely_is(Role::Shop);
    if let Some(vendor) = casting.column(Role::Shop).filter(is_vendor) {
        casting.roles[vendor] = tells_apart(casting, vendor).then_some(Role::Shop);
    }
    let Some(id) = casting.column(Role::Id).filter(|&id| tells_apart(casting, id)) else {
        return Ok(name);
    };
    (casting.roles[name], casting.roles[id]) = (Some(Role::Label), Some(Role::Item));
    Ok(id)
}

/// Whether two rows of one item, shop and currency differ in a column.
fn tells_apart(casting: &Casting, at: usize) -> bool {
    let [item, shop, currency, buy, sell] =
        [Role::Item, Role::Shop, Role::Currency, Role::Buy, Role::Sell]
            .map(|role| casting.column(role).filter(|&other| other != at));
    let rows = casting.sheet.scan([Some(at), item, shop, currency, buy, sell]);
    let mut firsts = FxHashMap::default();
    let mut priced = rows.filter(|[.., buy, sell]| buy.is_numeric() || sell.is_numeric());
    priced.any(|[cell, item, shop, currency, ..]| {
        let first = firsts.insert([item.text, shop.text, currency.text], cell.text.clone());
        first.is_some_and(|first| first != cell.text)
    })
}

/// The columns of inputs. One of prose, such as `at the forge`, is none.
fn take_inputs(casting: &mut Casting) -> Vec<usize> {
    // With no count beside it, a `material` is more likely a word about the item.
    if !casting.header.has(Role::Quantity) && !casting.header.has(Role::InputCount) {
        for at in casting.candidates(Role::Item) {
            casting.is_idle[at] = true;
        }
    }
    let holds_goods = |at: usize| {
        let is_goods = |cell: Cell| {
            cell.opens_with_count() && !cell.is_date()
                || unread::has_name(&cell.text, (casting.items)())
        };
        casting.heading(at).is_given() || casting.sheet.cells(at).any(is_goods)
    };
    let is_recipe = |&at: &usize| casting.heading(at).surely_is(Role::Recipe);
    let inputs = casting.candidates(Role::Inputs).first().copied();
    let recipe = casting.candidates(Role::Recipe).into_iter().find(is_recipe);
    if inputs.is_some_and(holds_goods) {
        casting.take_all(Role::Inputs);
    } else if let Some(at) = recipe.filter(|&at| holds_goods(at)) {
        casting.roles[at] = Some(Role::Inputs);
    } else {
        recipes::take_matrix(casting);
    }
    casting.columns(Role::Inputs).chain(casting.columns(Role::Matrix)).collect()
}

/// Whether a count is how many the prices are for, and not a part of the recipe. It is if it says
/// something in a row with no inputs.
fn is_stack(casting: &Casting, at: usize, inputs: &[usize]) -> Result<bool, Error> {
    if inputs.is_empty() || casting.heading(at).is_given() {
        return Ok(true);
    }
    let cells = |at: usize| casting.sheet.scan([Some(at)]).map(|[cell]| cell);
    let mut is_alone: Vec<_> = cells(at).map(|it| it.is_numeric() && it.text != "1").collect();
    let is_always_one = !is_alone.contains(&true);
    for &input in inputs {
        is_alone.iter_mut().zip(cells(input)).for_each(|(it, goods)| *it &= goods.is_nothing());
    }
    let is_its_ingredient = |&it: &usize| it.abs_diff(at) == 1 && casting.heading(it).is_singular();
    match () {
        () if is_alone.contains(&true) => Ok(true),
        () if inputs.iter().any(is_its_ingredient) => Ok(false),
        () if is_always_one => Ok(true),
        () => Err(casting.refuse(at, TableProblem::StackOrCount)),
    }
}
