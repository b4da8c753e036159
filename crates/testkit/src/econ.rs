//! A document as `.econ` text, to show the model that a test failed on.

use multiagent_evidence::{
    Document,
    document::{
        Chosen, DrawOutcome, Formula, Good, Guard, Holding, Part, Place, Rate, Timing, Variable,
        Varying,
    },
};
use multiagent_kernel::{Comparison, Operator, Quantity};

/// The rules and the opening state, as `.econ`. What the core of the language cannot say (roles,
/// invariants, and caps on one account) is in comments. Prose and assumptions are left out, and
/// formulas are in minor units.
pub fn to_econ(document: &Document) -> String {
    let writer = Writer(document);
    let mut lines = Vec::new();
    for asset in &document.assets {
        let is_currency = document.currency.as_ref() == Some(&asset.name);
        let keyword = if is_currency { "currency" } else { "asset" };
        let mut line = format!("{keyword} {}", quoted(&asset.name));
        if asset.decimals > 0 {
            line += &format!(" decimals {}", asset.decimals);
        }
        if let Some(max) = &asset.max {
            line += &format!(" max {}", writer.amount(&asset.name, &max.0));
        }
        lines.push(line);
    }
    lines.extend(document.turns.iter().map(|turns| format!("turns {}", turns.0)));

    // A bare asset is the first account's.
    let mut accounts: Vec<_> = document.accounts.iter().collect();
    accounts.sort_by_key(|account| account.name != document.player);
    for account in accounts {
        let mut line = format!("account {}: ", quoted(&account.name));
        line += &writer.holdings(&account.holds);
        if !account.caps.is_empty() {
            line += &format!("  # at most {}", writer.holdings(&account.caps));
        }
        lines.push(line);
    }
    for invariant in &document.invariants {
        let terms = invariant.weights.iter();
        let terms = terms.map(|it| format!("{} {}", it.weight.0, slot(&it.of, &it.asset)));
        lines.push(format!("# invariant {}: {}", quoted(&invariant.name), sum(terms)));
    }
    lines.extend(document.rates.iter().filter(|it| !it.waits()).map(|rate| writer.rate(rate)));
    for allow in &document.allow {
        let good = writer.goods(std::slice::from_ref(&allow.good), &[]);
        lines.push(format!("allow {good} per {}", seconds(&allow.per.0)));
    }
    if !document.target.is_empty() {
        let terms = document.target.iter();
        let terms = terms.map(|it| format!("{} {}", it.weight.0, slot(&it.of, &it.asset)));
        lines.push(format!("# target {}", sum(terms)));
    }
    lines
        .extend(document.ends.chunks(1).map(|end| format!("end when {}", writer.guards(end, &[]))));
    if !document.goal.is_empty() {
        lines.push(format!("goal {}", writer.guards(&document.goal, &[])));
    }
    lines.join("\n") + "\n"
}

struct Writer<'a>(&'a Document);

impl Writer<'_> {
    fn rate(&self, rate: &Rate) -> String {
        let parts = |is_wanted: fn(&Part) -> bool| -> Vec<_> {
            rate.formulas.iter().filter(|it| is_wanted(&it.part)).collect()
        };
        let consume = self.goods(&rate.consume, &parts(|it| matches!(it, Part::Consume(_))));
        let produce = self.goods(&rate.produce, &parts(|it| matches!(it, Part::Produce(_))));
        let draws = rate.draws().map(|draw| self.draw(draw));
        let produce = sum([produce].into_iter().filter(|it| it != "nothing").chain(draws));
        let intended = if rate.intended { "intended " } else { "" };
        let mut line = match rate.timing.as_deref() {
            Some(Timing::Every(period)) => format!("{intended}every {}", seconds(&period.0)),
            _ => format!("{intended}rate {}", quoted(&rate.name)),
        };
        line += &format!(": {consume} -> {produce}");
        let (kept, conditions) =
            (parts(|it| matches!(it, Part::Keep(_))), parts(|it| *it == Part::When));
        if !rate.keep.is_empty() || !kept.is_empty() {
            line += &format!(" keep {}", self.goods(&rate.keep, &kept));
        }
        if !rate.guards.is_empty() || !conditions.is_empty() {
            line += &format!(" when {}", self.guards(&rate.guards, &conditions));
        }
        line += &clauses(rate);
        let roles = rate.roles.iter().map(|it| format!("{} in {}", it.name, it.accounts.join(" ")));
        let mints = rate.mints.iter().map(|name| format!("mints {name}"));
        let burns = rate.burns.iter().map(|name| format!("burns {name}"));
        let by = rate.by.iter().map(|name| format!("by {name}"));
        let notes: Vec<_> = roles.chain(mints).chain(burns).chain(by).collect();
        if notes.is_empty() { line } else { format!("{line}  # {}", notes.join(", ")) }
    }

    fn holdings(&self, holdings: &[Holding]) -> String {
        sum(holdings.iter().map(|it| self.good(&None, &it.asset, &it.amount.0)))
    }

    fn draw(&self, outcomes: &[DrawOutcome]) -> String {
        let outcomes = outcomes.iter().map(|outcome| {
            let (factors, prizes): (Vec<_>, Vec<_>) =
                outcome.formulas.iter().partition(|it| it.part == Part::Weight);
            let factors: String =
                factors.iter().map(|it| " * ".to_owned() + &formula(&it.formula)).collect();
            format!("({}{factors}): {}", outcome.weight.0, self.goods(&outcome.produce, &prizes))
        });
        format!("one of {{ {} }}", outcomes.collect::<Vec<_>>().join(", "))
    }

    fn goods(&self, goods: &[Good], varying: &[&Varying]) -> String {
        let varying = varying.iter().filter_map(|it| {
            Some(format!("({}) {}", formula(&it.formula), place(it.part.place()?)))
        });
        sum(goods.iter().map(|it| self.good(&it.of, &it.asset, &it.amount.0)).chain(varying))
    }

    fn good(&self, of: &Option<String>, asset: &str, amount: &Quantity) -> String {
        format!("{} {}", self.amount(asset, amount), slot(of, asset))
    }

    fn guards(&self, guards: &[Guard], conditions: &[&Varying]) -> String {
        let guards = guards.iter().map(|guard| {
            let op = match guard.op {
                Comparison::AtLeast => ">=",
                Comparison::AtMost => "<=",
                Comparison::Exactly => "==",
            };
            let value = self.amount(&guard.asset, &guard.value.0);
            format!("{} {op} {value}", slot(&guard.of, &guard.asset))
        });
        let conditions = conditions.iter().map(|it| format!("{} != 0", formula(&it.formula)));
        guards.chain(conditions).collect::<Vec<_>>().join(" and ")
    }

    /// In major units.
    fn amount(&self, asset: &str, amount: &Quantity) -> String {
        let declared = self.0.assets.iter().find(|it| it.name == asset);
        let decimals = declared.map_or(0, |it| it.decimals as usize);
        let mut digits = format!("{:0>1$}", amount.to_string(), decimals + 1);
        if decimals > 0 {
            digits.insert(digits.len() - decimals, '.');
        }
        digits
    }
}

/// What a rate sets and chooses, and how long it takes.
fn clauses(rate: &Rate) -> String {
    let listed = |keyword, items: Vec<String>| match items.is_empty() {
        true => String::new(),
        false => format!(" {keyword} {}", items.join(", ")),
    };
    let sets = rate.formulas.iter().filter_map(|it| match &it.part {
        Part::Set(slot) => Some(format!("{} to {}", place(slot), formula(&it.formula))),
        _ => None,
    });
    let range =
        |it: &Chosen| format!("{} in {}..{}", it.name, formula(&it.least), formula(&it.most));
    let mut text = listed("set", sets.collect());
    text += &listed("choose", rate.choose.iter().map(range).collect());
    let constants = match rate.timing.as_deref() {
        Some(Timing::Work { takes, after }) => [Some(&takes.0), Some(&after.0)],
        _ => [None; 2],
    };
    for ((keyword, part), constant) in
        [("takes", Part::Takes), ("after", Part::After)].into_iter().zip(constants)
    {
        let varying =
            rate.formulas.iter().filter(|it| it.part == part).map(|it| formula(&it.formula));
        let constant = constant.filter(|it| !it.is_zero()).map(Quantity::to_string);
        let terms: Vec<_> = constant.into_iter().chain(varying).collect();
        if !terms.is_empty() {
            text += &format!(" {keyword} (({}) / 1000) seconds", terms.join(" + "));
        }
    }
    text
}

fn formula(tree: &Formula) -> String {
    let (operator, operands) = match tree {
        Formula::Number(number) if number.is_int() && *number >= 0.into() => {
            return number.to_string();
        }
        Formula::Number(number) => return format!("({number})"),
        Formula::Variable(Variable::Balance(it)) => return place(it),
        Formula::Variable(Variable::Room(it)) => return format!("room({})", place(it)),
        Formula::Variable(Variable::Chosen(name)) => return quoted(name),
        Formula::Apply(operator, operands) => (operator, operands),
    };
    let operands: Vec<_> = operands.iter().map(formula).collect();
    let between = |sign| format!("({})", operands.join(sign));
    match operator {
        Operator::Add => between(" + "),
        Operator::Subtract => between(" - "),
        Operator::Multiply => between(" * "),
        Operator::Divide => between(" / "),
        Operator::Power => between(" ^ "),
        Operator::AtLeast => between(" >= "),
        Operator::Equal => between(" == "),
        Operator::If => format!("(if {} then {} else {})", operands[0], operands[1], operands[2]),
        function => format!("{function:?}").to_lowercase() + &between(", "),
    }
}

fn seconds(milliseconds: &Quantity) -> String {
    format!("{}.{:03} seconds", milliseconds / 1000u16, milliseconds % 1000u16)
}

fn place(place: &Place) -> String {
    slot(&place.of, &place.asset)
}

fn sum(terms: impl Iterator<Item = String>) -> String {
    terms.reduce(|sum, term| format!("{sum} + {term}")).unwrap_or_else(|| "nothing".to_owned())
}

fn slot(of: &Option<String>, asset: &str) -> String {
    of.as_ref().map_or_else(|| quoted(asset), |of| format!("{}.{}", quoted(of), quoted(asset)))
}

fn quoted(name: &str) -> String {
    let is_word = name.starts_with(|first: char| first.is_ascii_alphabetic())
        && name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_');
    if is_word { name.to_owned() } else { format!("{name:?}") }
}
