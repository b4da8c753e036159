//! Rows to rates, and the money that the player starts with.

use multiagent_evidence::{
    Digits, Pairs,
    document::{Good, Holding, Rate},
};
use multiagent_kernel::{Quantity, limits};
use multiagent_model::{Error, Side, Span, Word, format_amount, parse_amount};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    assets::Currencies,
    assume,
    problem::TableProblem,
    rows::{Offer, Recipe, Tables, Term},
    stock::{Shelves, assume_unlimited},
    tools,
};
use crate::{Options, assembly::Assembly};

/// Adds the tables' rates, once every asset and the player's account are declared.
pub(crate) fn define(
    mut tables: Tables,
    currencies: &Currencies,
    options: &Options,
    assembly: &mut Assembly,
) -> Result<(), Error> {
    // Each is dropped once it is a rate, which lowers the peak of memory.
    let recipes = std::mem::take(&mut tables.recipes);
    let tables = &tables;
    let rows = count_rows(tables, currencies, assembly)?;
    open_balances(tables, currencies, options, assembly)?;
    let shelves = Shelves::open(tables, assembly)?;
    assembly.draft.document.rates.reserve(2 * tables.offers.len() + recipes.len());
    for offer in &tables.offers {
        let currency = currencies.of(offer);
        let mut args = vec![("item", &*offer.item.text)];
        args.extend(offer.shop.as_ref().map(|shop| ("shop", &*shop.text)));
        args.extend((rows[&listing(offer)] > 1).then_some(("currency", currency)));
        define_offer(offer, &args, currency, &shelves, assembly)?;
    }
    let first_recipe = assembly.draft.document.rates.len();
    recipes.into_iter().try_for_each(|recipe| define_recipe(&recipe, assembly))?;
    tools::provide(first_recipe, assembly);
    assume_unlimited(tables, options, assembly)?;
    shelves.assume_restocking(tables, currencies, assembly)?;
    assume(assembly, "columns", tables.unread.iter().map(String::as_str).collect(), |columns| {
        format!(
            "A column that is not read is taken to change no price or recipe: {columns}. If so, \
             put `#` before its header."
        )
    });
    Ok(())
}

/// An item, and the shop that lists it.
type Listing<'a> = (&'a str, Option<&'a str>);

fn listing<'a>(offer: &'a Offer) -> Listing<'a> {
    (&offer.item.text, offer.shop.as_ref().map(|shop| &*shop.text))
}

/// How many currencies each listing is traded in. It may have one row for each.
fn count_rows<'a>(
    tables: &'a Tables,
    currencies: &Currencies,
    assembly: &Assembly,
) -> Result<FxHashMap<Listing<'a>, usize>, Error> {
    let (mut seen, mut rows) = (FxHashMap::default(), FxHashMap::default());
    for offer in &tables.offers {
        if let Some(first) = seen.insert((listing(offer), currencies.of(offer)), offer.item.span) {
            let (item, first) =
                (offer.item.text.to_string(), assembly.draft.sources().locate(first));
            return Err(assembly
                .draft
                .error(TableProblem::DuplicateRow { item, first }, offer.item.span));
        }
        *rows.entry(listing(offer)).or_default() += usize::from(offer.is_traded());
    }
    Ok(rows)
}

fn define_offer(
    offer: &Offer,
    args: &[(&str, &str)],
    currency: &str,
    shelves: &Shelves,
    assembly: &mut Assembly,
) -> Result<(), Error> {
    let trades = [
        ("buy", &offer.buy, [Side::Consume, Side::Produce], shelves.source(offer)),
        ("sell", &offer.sell, [Side::Produce, Side::Consume], shelves.sink(offer)),
    ];
    for (verb, price, [money_side, item_side], shelf) in trades {
        let Some(price) = price else { continue };
        let (item, span) = (&*offer.item.text, offer.item.span);
        // The shop's shelf moves with the money, against the player's item.
        let mut paid = vec![good(money_side, None, currency, (&price.text, price.span), assembly)?];
        paid.extend(
            shelf.map(|_| good(money_side, shelf, item, ("1", span), assembly)).transpose()?,
        );
        let held = vec![good(item_side, None, item, ("1", span), assembly)?];
        let (consume, produce) =
            if money_side == Side::Consume { (paid, held) } else { (held, paid) };
        let values: Vec<_> = args.iter().map(|&(_, value)| value).collect();
        let name = format!("{verb}({})", values.join(", "));
        let args = Pairs(args.iter().map(|&(key, value)| (key.into(), value.into())).collect());
        assembly.add_rate(Rate { name, args, consume, produce, ..Rate::default() }, price.span);
    }
    Ok(())
}

fn define_recipe(Recipe { name, sums }: &Recipe, assembly: &mut Assembly) -> Result<(), Error> {
    let mut goods = |terms: &[Term], side| {
        let mut goods = Vec::with_capacity(terms.len());
        for Term { amount, item, .. } in terms {
            let amount = amount.as_ref().map_or(("1", item.span), |it| (&it.text, it.span));
            goods.push(good(side, None, &item.text, amount, assembly)?);
        }
        Ok::<_, Error>(goods)
    };
    let rate = Rate {
        name: name.text.to_string(),
        consume: goods(&sums[0], Side::Consume)?,
        produce: goods(&sums[1], Side::Produce)?,
        keep: goods(&sums[2], Side::Keep)?,
        ..Rate::default()
    };
    assembly.add_rate(rate, name.span);
    Ok(())
}

fn good(
    side: Side,
    of: Option<&str>,
    asset: &str,
    (amount, span): (&str, Span),
    assembly: &mut Assembly,
) -> Result<Good, Error> {
    assembly.draft.mark(Word::Amount(side, of, asset), span);
    let amount = assembly.amount(amount, asset, span)?;
    Ok(Good { of: of.map(str::to_owned), asset: asset.to_owned(), amount })
}

/// Gives the player each currency that no `.econ` file gives it.
fn open_balances(
    tables: &Tables,
    currencies: &Currencies,
    options: &Options,
    assembly: &mut Assembly,
) -> Result<(), Error> {
    let stated = &assembly.draft.document.accounts[0].holds;
    let stated: FxHashSet<_> = stated.iter().map(|holding| &holding.asset).collect();
    let unstated: Vec<_> = currencies.all.iter().filter(|name| !stated.contains(name)).collect();
    if options.start.is_some() && unstated.is_empty() {
        return Err(Error::new(TableProblem::StartIsGiven));
    }
    let start = options.start.clone().unwrap_or_else(|| ample(tables));
    let holding = |name: &&String| {
        let decimals = assembly.asset(name).map_or(0, |asset| asset.decimals);
        let mut amount =
            parse_amount(&start, decimals).map_err(|it| Error::new(it).within("--start"))?;
        if let Some(Digits(max)) = assembly.asset(name).and_then(|asset| asset.max.as_ref()) {
            // Half full leaves room both to spend and to gain.
            amount = if options.start.is_some() {
                amount
            } else {
                amount.min(max / Quantity::from(2u8))
            };
        }
        Ok(Holding { asset: (*name).clone(), amount: Digits(amount) })
    };
    let holdings: Vec<_> = unstated.iter().map(holding).collect::<Result<_, Error>>()?;
    if options.start.is_none() {
        let shown = |it: &Holding| {
            let decimals = assembly.asset(&it.asset).map_or(0, |asset| asset.decimals);
            format!("{} {}", format_amount(&it.amount.0.clone().into(), decimals), it.asset)
        };
        let balances: Vec<_> = holdings.iter().map(shown).collect();
        assume(assembly, "start", balances.iter().map(String::as_str).collect(), |balances| {
            format!(
                "The player is taken to start with {balances}. Pass `--start AMOUNT` to say \
                 how much."
            )
        });
    }
    assembly.add_holdings(0, holdings);
    Ok(())
}

/// A power of ten that buys a million of the dearest item, and is a billion at the least.
fn ample(tables: &Tables) -> String {
    let prices = tables.offers.iter().flat_map(Offer::prices);
    let digits = prices.map(|price| price.text.find('.').unwrap_or(price.text.len())).max();
    let zeros = (digits.unwrap_or(0) + 6).clamp(9, limits::DIGITS - limits::DECIMALS as usize - 1);
    format!("1{}", "0".repeat(zeros))
}
