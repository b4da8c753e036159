//! One rate as a `rate` or an `every` statement.

use multiagent_evidence::document::{
    Chosen, DrawOutcome, Formula, Good, Guard, Part, Place, Rate, Supply, Timing, Varying,
};
use multiagent_kernel::{Operator, Quantity};
use multiagent_model::{Model, algebra};

use super::{
    econ::{comment, good, guard, joined, listed, statement},
    formula::{Speller, Tables, tables},
    spelling::{self, name},
};
use crate::econ::spell_period;

/// The name and the statement of each rate that has a formula or a duration.
pub fn varying_rates(model: &Model) -> Vec<(&str, String)> {
    let rates = &model.document().rates;
    let tables = tables(rates);
    let varies = |it: &&Rate| it.is_timed() && !it.waits() || it.all_formulas().next().is_some();
    rates.iter().filter(varies).map(|it| (&it.name[..], rate(model, it, &tables))).collect()
}

/// The statement of any rate, in one line and with no comment.
pub fn rate_statement(model: &Model, written: &Rate) -> String {
    let text = rate(model, written, &tables(std::slice::from_ref(written)));
    let lines = text.lines().filter(|line| !line.starts_with('#'));
    lines.map(str::trim).collect::<Vec<_>>().join(" ")
}

pub(super) fn rate(model: &Model, rate: &Rate, tables: &Tables) -> String {
    // No `..` here: a new field must not be able to stay out of the file. The arguments are in the name.
    let Rate {
        name: _,
        intended: _,
        by,
        roles: _,
        args: _,
        consume,
        produce,
        outcomes,
        keep,
        guards,
        clauses,
        supply,
        choose,
        formulas,
        timing,
        mints,
        burns,
        offers,
    } = rate;
    let is_hidden = choose.iter().any(|it| model.names().asset(&it.name).is_ok());
    let owner = (by.is_some() || is_hidden).then_some(&*model.document().player);
    let speller = Speller { model, tables, owner };
    let nothing =
        |goods: Vec<String>| if goods.is_empty() { vec!["nothing".to_owned()] } else { goods };
    let sum = |word, goods: Vec<String>| joined(word, "+ ", goods.into_iter());

    let mut parts = sum("", nothing(goods(consume, formulas, Part::Consume, &speller)));
    let given = goods(produce, formulas, Part::Produce, &speller);
    let has_arrow = !given.is_empty() || outcomes.is_empty();
    if has_arrow {
        parts.extend(sum("-> ", nothing(given)));
    }
    for (at, draw) in rate.draws().enumerate() {
        parts.push(format!("{} one of {{", if at == 0 && !has_arrow { "->" } else { "+" }));
        parts.extend(listed(draw.iter().map(|it| {
            let prizes = nothing(goods(&it.produce, &it.formulas, Part::Produce, &speller));
            format!("{}: {}", weight(it, &speller), prizes.join(" + "))
        })));
        parts.push("}".to_owned());
    }
    parts.extend(sum("keep ", goods(keep, formulas, Part::Keep, &speller)));
    let owned = |it: &Guard| Guard { of: it.of.as_deref().or(owner).map(Into::into), ..it.clone() };
    let conditions = of_part(formulas, &Part::When).map(|it| speller.guard(it));
    parts.extend(joined(
        "when ",
        "and ",
        guards.iter().map(|it| guard(model, &owned(it))).chain(conditions),
    ));
    parts.extend(choose.iter().map(|Chosen { name, least, most }| {
        format!("choose {name} in {}..{}", speller.number(least), speller.number(most))
    }));
    parts.extend(formulas.iter().filter_map(|Varying { part, formula }| {
        let Part::Set(Place { of, asset }) = part else { return None };
        Some(format!(
            "set {} to {}",
            spelling::slot(of.as_deref().or(owner), asset),
            speller.balance(formula, asset)
        ))
    }));
    parts.extend(durations(timing.as_deref(), formulas, &speller));
    for (word, names) in [("mints", mints), ("burns", burns), ("offered by", offers)] {
        let names: Vec<_> = names.iter().map(|it| name(it)).collect();
        parts.extend((!names.is_empty()).then(|| format!("{word} {}", names.join(", "))));
    }
    let supply = supply.iter().map(|supply| match supply {
        Supply::Resource(asset) => format!("Limited by {}.", name(asset)),
        Supply::Unlimited(quote) => format!("Never runs out: \"{quote}\""),
    });
    let notes = clauses.iter().map(|quote| format!("\"{quote}\"")).chain(supply);
    notes.map(|note| comment(&note)).collect::<String>() + &statement(head(rate), parts)
}

/// All up to the colon.
fn head(Rate { name: id, intended, by, roles, timing, .. }: &Rate) -> String {
    let roles = roles.iter().map(|role| {
        let accounts: Vec<_> = role.accounts.iter().map(|it| name(it)).collect();
        format!("{} in [{}]", name(&role.name), accounts.join(", "))
    });
    let roles = roles.reduce(|all, role| all + ", " + &role).map(|all| format!("({all})"));
    let keyword = match timing.as_deref() {
        Some(Timing::Every(period)) => format!("every {} as", spell_period(&period.0)),
        _ => "rate".to_owned(),
    };
    format!(
        "{}{keyword} {}{}{}:",
        if *intended { "intended " } else { "" },
        name(id),
        roles.unwrap_or_default(),
        by.iter().map(|by| format!(" by {}", name(by))).collect::<String>(),
    )
}

fn of_part<'r>(formulas: &'r [Varying], part: &'r Part) -> impl Iterator<Item = &'r Formula> {
    formulas.iter().filter(move |it| it.part == *part).map(|it| &it.formula)
}

/// The constant goods of one side, and then those that follow the state.
fn goods(
    constant: &[Good],
    formulas: &[Varying],
    side: fn(Place) -> Part,
    speller: &Speller,
) -> Vec<String> {
    let Speller { model, owner, .. } = *speller;
    let constant =
        constant.iter().map(|it| good(model, it.of.as_deref().or(owner), &it.asset, &it.amount.0));
    let varying = formulas.iter().filter_map(|Varying { part, formula }| {
        let Place { of, asset } = part.place().filter(|&place| *part == side(place.clone()))?;
        Some(format!(
            "{} {}",
            speller.amount(formula, asset),
            spelling::slot(of.as_deref().or(owner), asset)
        ))
    });
    constant.chain(varying).collect()
}

fn weight(DrawOutcome { weight, formulas, .. }: &DrawOutcome, speller: &Speller) -> String {
    let factors =
        of_part(formulas, &Part::Weight).cloned().chain([Formula::number(weight.0.clone())]);
    speller.number(&algebra::apply(Operator::Multiply, factors))
}

/// `takes` and `after`.
fn durations(timing: Option<&Timing>, formulas: &[Varying], speller: &Speller) -> Vec<String> {
    let constants = match timing {
        Some(Timing::Work { takes, after }) => [takes.0.clone(), after.0.clone()],
        _ => [Quantity::ZERO; 2],
    };
    let clauses = [("takes", Part::Takes), ("after", Part::After)].into_iter().zip(constants);
    let clauses = clauses.filter_map(|((word, part), constant)| {
        let time = algebra::apply(
            Operator::Add,
            of_part(formulas, &part).cloned().chain([Formula::number(constant)]),
        );
        (time != Formula::number(0)).then(|| format!("{word} {}", speller.duration(&time)))
    });
    clauses.collect()
}
