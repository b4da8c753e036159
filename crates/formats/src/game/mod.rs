//! Files as games and their plugins ship them: the rows of readers, and EssentialsX, GUIShop and
//! minecraft-data, whose names must be matched with those of every other file.
//!
//! They were not written to fit together, and say less than the game does. Whatever is guessed or
//! left out on the way to a model is named in an open assumption.

mod crafting;
mod doubts;
mod gaps;
mod kind;
mod listing;
pub(crate) mod lists;
mod lower;
mod names;
mod opening;
mod price;
mod problem;
mod rows;
mod sales;
mod settings;
mod shops;
mod supply;
mod variant;
mod worth;

pub(crate) use kind::Kind;
use multiagent_model::{Error, Sources};

use self::{
    crafting::Crafting,
    doubts::{Accepted, Doubt},
    listing::{Form, Listings},
    names::Glossary,
    price::Decimal,
    problem::GameProblem,
    worth::Factors,
};
use crate::{Options, reader::rows::Rows, tree::yaml};

/// What all the game files say.
#[derive(Default)]
pub(crate) struct Game {
    listings: Listings,
    crafting: Option<Crafting>,
    glossary: Glossary,
    rows: Rows,
    accepted: Accepted,
}

impl Game {
    /// Reads the files at these positions, if there are any.
    pub(crate) fn read(
        sources: &Sources,
        files: &[(usize, Kind)],
        rows: Option<Rows>,
        options: &Options,
    ) -> Result<Option<Self>, Error> {
        let markup = options.markup.as_deref().map(markup).transpose()?;
        let has_rows = rows.is_some();
        check_company(sources, files, rows.as_ref())?;
        let mut game = Self { rows: rows.unwrap_or_default(), ..Self::default() };
        let find = |kind| files.iter().find(|it| it.1 == kind).map(|it| it.0);
        let settings = find(Kind::Settings);
        let multipliers = settings.map(|file| settings::read(sources, file)).transpose()?;
        let factors = Factors { markup, multipliers: multipliers.unwrap_or_default() };
        for &(file, kind) in files {
            match kind {
                Kind::Yaml => read_prices(sources, file, &factors, &mut game.listings)?,
                Kind::Flattening => game.glossary.flattening = crafting::flattening(sources, file)?,
                Kind::Numbers => game.glossary.numbers = lists::numbers(sources, file)?,
                Kind::Aliases => lists::aliases(sources, file, &mut game.glossary.aliases)?,
                Kind::Accepted => lists::accepted(sources, file, has_rows, &mut game.accepted)?,
                Kind::Items | Kind::Recipes | Kind::Settings => {}
            }
        }
        let Listings { all, doubts, .. } = &mut game.listings;
        let has_worth = all.iter().any(|listing| listing.form == Form::Worth);
        match (has_worth, settings) {
            (true, None) => doubts.raise_whole(Doubt::Multipliers),
            (false, Some(file)) => {
                let (given, needed) = (Kind::Settings.description(), "its worth.yml");
                let problem = GameProblem::Alone { given, needed };
                return Err(Error::in_file(problem, sources.name(file)));
            }
            _ => {}
        }
        match (has_worth, factors.markup) {
            (true, None) => doubts.raise_whole(Doubt::Markup),
            (false, Some(_)) => return Err(Error::new(GameProblem::NoWorth)),
            _ => {}
        }
        if !options.unlimited_stock && all.iter().any(|listing| listing.buy.is_some()) {
            doubts.raise_whole(Doubt::Stock);
        }
        match find(Kind::Items).zip(find(Kind::Recipes)) {
            Some(pair) => game.crafting = Some(crafting::read(sources, pair.into(), doubts)?),
            None if !has_rows => doubts.raise_whole(Doubt::Crafting),
            None => {}
        }
        game.question_rows(options);
        Ok((has_rows || !files.is_empty()).then_some(game))
    }

    /// Raises what readers assume, and what their rows leave open.
    fn question_rows(&mut self, options: &Options) {
        rows::apply_aliases(&mut self.rows, &self.glossary.aliases);
        let (has_prices, Rows { files, offers, recipes, assumptions, .. }) =
            (self.has_prices(), &self.rows);
        let doubts = &mut self.listings.doubts;
        let slips = [rows::split_items(&self.rows), rows::idle_modifiers(&self.rows)].concat();
        assumptions.iter().chain(&slips).for_each(|assumed| doubts.assume(assumed));
        if !options.unlimited_stock && offers.iter().any(|it| it.buy.is_some() && !it.is_unlimited)
        {
            doubts.raise_whole(Doubt::ReadStock);
        }
        // A shop's reader makes those by itself.
        let has_recipes = recipes.iter().any(|recipe| !recipe.name.text.starts_with("as_plain("));
        if !files.is_empty() && has_prices && !has_recipes && self.crafting.is_none() {
            doubts.raise_whole(Doubt::ReadCrafting);
        }
    }

    /// The options that it has no use for, which only a table can then give a meaning to.
    pub(crate) fn unused(&self, options: &Options) -> Options {
        let unlimited_stock = options.unlimited_stock && !self.has_prices();
        Options { start: None, unlimited_stock, ..options.clone() }
    }

    fn has_prices(&self) -> bool {
        !self.listings.all.is_empty() || !self.rows.offers.is_empty()
    }
}

fn markup(text: &str) -> Result<Decimal, Error> {
    let factor = Decimal::parse(text).ok().filter(|factor| !factor.is_zero());
    factor.ok_or_else(|| Error::new(GameProblem::Markup(text.to_owned())).within("--markup"))
}

/// Refuses a file that would have no effect, and two that would contradict each other.
fn check_company(
    sources: &Sources,
    files: &[(usize, Kind)],
    rows: Option<&Rows>,
) -> Result<(), Error> {
    for (at, &(file, kind)) in files.iter().enumerate() {
        let refuse = |problem| Err(Error::in_file(problem, sources.name(file)));
        let is_absent = |any: &&&[Kind]| !files.iter().any(|(_, it)| any.contains(it));
        let serves_rows = rows.is_some() && matches!(kind, Kind::Aliases | Kind::Accepted);
        if let Some(any) = kind.needs().iter().find(is_absent).filter(|_| !serves_rows) {
            let (given, needed) = (kind.description(), any[0].description());
            return refuse(GameProblem::Alone { given, needed });
        }
        let is_single = !matches!(kind, Kind::Yaml | Kind::Aliases | Kind::Accepted);
        if is_single && files[..at].iter().any(|it| it.1 == kind) {
            return refuse(GameProblem::Twice(kind.description()));
        }
    }
    Ok(())
}

fn read_prices(
    sources: &Sources,
    file: usize,
    factors: &Factors,
    listings: &mut Listings,
) -> Result<(), Error> {
    let before = listings.all.len();
    if let Some(root) = yaml::parse(sources, file, yaml::Twice::Refused)? {
        match root.members().filter(|it| it.iter().any(|member| worth::is_root(&member.key))) {
            Some(members) => worth::read(members, factors, sources, listings)?,
            None => shops::read(&root, sources, listings)?,
        }
    }
    if listings.all.len() == before {
        return Err(Error::in_file(GameProblem::NoPrices, sources.name(file)));
    }
    Ok(())
}
