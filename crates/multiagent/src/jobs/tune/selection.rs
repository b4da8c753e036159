//! Which written numbers a name stands for.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    path::Path,
};

use multiagent_audit::Ratio;
use multiagent_evidence::document;
use multiagent_formats::{DialKind, Dials, Pattern, Use};
use multiagent_kernel::{Integer, RateId};
use multiagent_model::{Side, Span, nearest};

use super::{
    BadTuning,
    dials::{Dial, DialSet, Good, Site, decimals, unit},
    grid::Grid,
    vary::{Figure, Vary},
};
use crate::{Error, Location, Model, Slot};

/// A number that a name has picked, before it has bounds.
struct Pick {
    name: String,
    site: Site,
    span: Option<Span>,
    today: Ratio,
    /// The last digit that it may have.
    step: Ratio,
    is_percent: bool,
    rates: BTreeSet<String>,
    helps: Option<bool>,
}

struct Selector<'a> {
    model: &'a Model,
    numbers: Option<Dials>,
    /// The currencies, and the target's asset.
    money: BTreeSet<String>,
    /// Whether an asset can have amounts in steps of some size.
    readable: BTreeMap<(String, Ratio), bool>,
}

impl DialSet {
    /// Where several names pick one number, it has the bounds of the last.
    pub(super) fn new(
        model: &Model,
        names: &[String],
        target: Option<&Slot>,
    ) -> Result<Self, Error> {
        let numbers = model.files.as_deref().map(|(files, options)| Dials::find(files, options));
        let target = target.and_then(|slot| model.target(Some(slot)).ok());
        let money =
            model.currencies().map(str::to_owned).chain(target.map(|it| model.names_of(it).1));
        let mut selector = Selector {
            model,
            numbers: numbers.transpose().map_err(Error)?,
            money: money.collect(),
            readable: BTreeMap::new(),
        };
        let (mut all, mut known) = (Vec::<Dial>::new(), HashMap::new());
        for text in names {
            let refuse = |problem| Error::of(problem).within("--vary");
            let vary = Vary::parse(text).map_err(refuse)?;
            for pick in selector.select(vary.name).map_err(refuse)? {
                // A file that is read twice is two sources with one text.
                let place = |span: Span| {
                    let multiagent_model::Location { file, cell, .. } = selector.locate(span);
                    (file, cell, span.bytes().start)
                };
                let key = pick.span.map(place).ok_or_else(|| (pick.name.clone(), pick.helps));
                let dial = selector.bounded(pick, &vary, text).map_err(refuse)?;
                match known.get(&key) {
                    Some(&at) => {
                        let Dial { grid, rates, .. } = &mut all[at];
                        *grid = dial.grid;
                        let is_open = rates.is_empty() || dial.rates.is_empty();
                        *rates = if is_open { BTreeSet::new() } else { &*rates | &dial.rates };
                    }
                    None => {
                        known.insert(key, all.len());
                        all.push(dial);
                    }
                }
            }
        }
        Ok(Self { model: model.clone(), all, numbers: selector.numbers })
    }
}

impl Selector<'_> {
    fn select(&mut self, name: &str) -> Result<Vec<Pick>, BadTuning> {
        let lets = self.named(|kind| kind == DialKind::Let, name);
        if !lets.is_empty() {
            return Ok(lets);
        }
        let of_asset = name.rsplit_once('.').map(|(rates, asset)| (rates, Some(asset)));
        for (pattern, asset) in [(name, None)].into_iter().chain(of_asset) {
            let rates = self.rates(pattern);
            if !rates.is_empty() {
                let picks = self.of_rates(&rates, asset);
                return if picks.is_empty() {
                    Err(BadTuning::NoAmount(name.to_owned()))
                } else {
                    Ok(picks)
                };
            }
        }
        let picks = match self.named(|_| true, name) {
            picks if picks.is_empty() => self.cells(name),
            picks => picks,
        };
        if picks.is_empty() {
            let rates = self.model.checked().document().rates.iter().map(|rate| &*rate.name);
            let numbers = self.numbers.iter().flat_map(Dials::all).map(|dial| &*dial.name);
            let near = nearest(name, rates.chain(numbers)).map(str::to_owned);
            return Err(BadTuning::Unknown { name: name.to_owned(), near });
        }
        Ok(picks)
    }

    fn named(&self, is_kind: impl Fn(DialKind) -> bool, name: &str) -> Vec<Pick> {
        let all = self.numbers.iter().flat_map(Dials::all).enumerate();
        all.filter(|(_, dial)| is_kind(dial.kind) && dial.name == name)
            .map(|(at, _)| self.number(at))
            .collect()
    }

    /// The rates that are written, and not made by a modifier or a set.
    fn written(&self) -> impl Iterator<Item = RateId> {
        let model = self.model;
        model.checked().rules().rate_ids().filter(move |rate| {
            model.modified(rate.index()).is_none()
                && !model.built().sets.rates.contains(&rate.index())
        })
    }

    /// `buy(house)` also stands for that item in every shop and currency, if it has no rate of its own.
    fn rates(&self, pattern: &str) -> BTreeSet<RateId> {
        let anywhere = pattern.strip_suffix(')').map(|open| format!("{open}, *)"));
        let fitting = |pattern: &str| {
            let pattern = Pattern::new(pattern)?;
            let rates =
                self.written().filter(|&rate| pattern.fits(&self.model.checked().rate(rate).name));
            Some(BTreeSet::from_iter(rates)).filter(|rates| !rates.is_empty())
        };
        fitting(pattern).or_else(|| fitting(&anywhere?)).unwrap_or_default()
    }

    /// The amounts of an asset in some rates, or else those of money.
    fn of_rates(&self, rates: &BTreeSet<RateId>, asset: Option<&str>) -> Vec<Pick> {
        let is_asked = |it: &str| asset.map_or(self.money.contains(it), |asset| asset == it);
        let amounts = rates.iter().flat_map(|&rate| self.amounts(rate));
        let mut picks = Vec::from_iter(amounts.filter(|(asset, _)| is_asked(asset)).map(|it| it.1));
        let Some(numbers) = &self.numbers else { return picks };

        let mut users = BTreeMap::<usize, Vec<(RateId, &Use)>>::new();
        for rate in self.written() {
            numbers
                .uses(rate)
                .iter()
                .for_each(|it| users.entry(it.dial).or_default().push((rate, it)));
        }
        // An amount may be worked out from several numbers. The best to change is one that no amount
        // outside the pattern follows, and then the one that the fewest amounts follow.
        let rank = |dial: usize| {
            let is_outside =
                |(rate, it): &(RateId, &Use)| !rates.contains(rate) || !is_asked(&it.asset);
            let kind = numbers.all()[dial].kind;
            (users[&dial].iter().any(is_outside), kind == DialKind::Literal, users[&dial].len())
        };
        let (mut ranks, mut chosen) = (HashMap::new(), BTreeSet::new());
        for &rate in rates {
            let uses = Vec::from_iter(numbers.uses(rate).iter().filter(|it| is_asked(&it.asset)));
            for amount in
                uses.chunk_by(|one, next| (one.side, &one.asset) == (next.side, &next.asset))
            {
                let ranked = amount
                    .iter()
                    .map(|it| (*ranks.entry(it.dial).or_insert_with(|| rank(it.dial)), it.dial));
                let ranked = Vec::from_iter(ranked);
                let best = ranked.iter().map(|it| it.0).min();
                chosen.extend(ranked.iter().filter(|it| Some(it.0) == best).map(|it| it.1));
            }
        }
        picks.extend(chosen.into_iter().map(|dial| {
            let (users, pick) = (&users[&dial], self.number(dial));
            // A cell is most often the amount itself, and a `let` or a literal as often a divisor.
            let is_plain = numbers.all()[dial].kind == DialKind::Cell
                && users.iter().all(|it| it.1.side == users[0].1.side);
            Pick {
                rates: users.iter().map(|(rate, _)| self.model.rate_name(*rate)).collect(),
                helps: is_plain.then_some(users[0].1.side == Side::Produce),
                ..pick
            }
        }));
        picks
    }

    /// Each amount of a rate that has a place of its own, after its asset.
    fn amounts(&self, id: RateId) -> Vec<(&str, Pick)> {
        let (model, rate) = (self.model, self.model.checked().rate(id));
        let sides = [(Side::Consume, &rate.consume), (Side::Produce, &rate.produce)];
        let goods =
            sides.into_iter().flat_map(|(side, goods)| goods.iter().map(move |it| (side, it)));
        let span = |(side, good): (Side, &document::Good)| {
            let span = model.origins().amount_span(id, side, good.of.as_deref(), &good.asset);
            span.filter(|&span| !model.origins().sources().is_formula(span))
        };
        let mut taken = Vec::<&document::Good>::new();
        let mut in_order = Vec::from_iter(goods.clone());
        in_order.sort_by_key(|(_, good)| good.of.is_some());
        let picks = in_order.into_iter().filter_map(|(side, good)| {
            // What one party pays, the other gets.
            let is_mirror = |(other_side, other): &(Side, &document::Good)| {
                *other_side != side
                    && other.of != good.of
                    && (&other.asset, &other.amount) == (&good.asset, &good.amount)
            };
            let mirror = goods.clone().find(is_mirror);
            let is_counted = |it: &document::Invariant| {
                it.weights.iter().any(|it| it.asset == good.asset)
                    && !rate.mints.contains(&it.name)
                    && !rate.burns.contains(&it.name)
            };
            let is_tied =
                mirror.is_none() && model.checked().document().invariants.iter().any(is_counted);
            let both = || [(side, good)].into_iter().chain(mirror);
            let is_written = model.files.is_none() || both().all(|it| span(it).is_some());
            if is_tied || !is_written || taken.iter().any(|it| std::ptr::eq(*it, good)) {
                return None;
            }
            taken.extend(mirror.map(|it| it.1));
            let (decimals, is_money) =
                (decimals(model, &good.asset), self.money.contains(&good.asset));
            let goods =
                both().map(|(side, it)| Good { side, of: it.of.clone(), asset: it.asset.clone() });
            let pick = Pick {
                name: if is_money {
                    rate.name.clone()
                } else {
                    format!("{}.{}", rate.name, good.asset)
                },
                site: Site::Amount {
                    rate: rate.name.clone(),
                    goods: goods.collect(),
                    decimals,
                    cell: None,
                },
                span: span((side, good)),
                today: Ratio::from(good.amount.0.clone()) / unit(decimals),
                step: Ratio::ONE / unit(decimals),
                is_percent: false,
                rates: [rate.name.clone()].into(),
                helps: good.of.is_none().then_some(side == Side::Produce),
            };
            Some((&*good.asset, pick))
        });
        picks.collect()
    }

    fn number(&self, at: usize) -> Pick {
        let dial = &self.numbers.as_ref().expect("it is one of them").all()[at];
        Pick {
            name: dial.name.clone(),
            site: Site::Number(at),
            span: Some(dial.span),
            today: dial.value.clone(),
            step: Ratio::ONE / Integer::from(10).pow(dial.places),
            is_percent: dial.is_percent,
            rates: BTreeSet::new(),
            helps: None,
        }
    }

    /// The numbers in `game.xlsx:crops!C2`, `crops!C*` or `prices.csv:B7`.
    fn cells(&mut self, name: &str) -> Vec<Pick> {
        let (file, cell) = name.rsplit_once(':').unwrap_or(("", name));
        let plain = |cell: &str| cell.replace(['\'', '$'], "").to_uppercase();
        let (wanted, Some(numbers)) = (plain(cell), &self.numbers) else { return Vec::new() };
        if file.is_empty() && !cell.contains('!') {
            return Vec::new();
        }
        let sources = numbers.sources();
        let is_wanted = |span: Span| {
            let cell =
                Path::new(sources.name(span.file())).ends_with(file).then(|| numbers.cell(span));
            cell.flatten().map(|it| plain(&it)).is_some_and(|cell| {
                let cell = if wanted.contains('!') {
                    &cell
                } else {
                    cell.rsplit('!').next().unwrap_or(&cell)
                };
                wanted.strip_suffix('*').map_or(cell == wanted, |column| {
                    cell.trim_end_matches(|it: char| it.is_ascii_digit()) == column
                })
            })
        };
        let has_digits = |span: Span| {
            sources.text(span.file())[span.bytes()].contains(|it: char| it.is_ascii_digit())
        };
        let amounts = self.written().flat_map(|rate| self.amounts(rate)).map(|(_, pick)| pick);
        let mut picks = Vec::from_iter(
            amounts.filter(|it| it.span.is_some_and(|it| has_digits(it) && is_wanted(it))),
        );
        let mut seen = BTreeSet::from_iter(
            picks
                .iter()
                .filter_map(|it| it.span)
                .map(|it| (sources.name(it.file()), numbers.cell(it))),
        );
        let mut is_new = |span: Span| {
            is_wanted(span) && seen.insert((sources.name(span.file()), numbers.cell(span)))
        };
        picks.extend(
            (0..numbers.all().len())
                .filter(|&at| is_new(numbers.all()[at].span))
                .map(|at| self.number(at)),
        );
        let grids = (0..sources.count()).filter_map(|file| sources.grid(file));
        let others = Vec::from_iter(
            grids.flat_map(|grid| &grid.cells).map(|cell| cell.span).filter(|&span| is_new(span)),
        );
        for span in others {
            let added = self.numbers.as_mut().and_then(|numbers| numbers.add_cell(span));
            picks.extend(added.map(|at| self.number(at)));
        }
        picks
    }

    /// The goods of tables have just the decimal places that their numbers need. So a cell such as
    /// `24.00` may move in finer steps than its asset has today, if a copy with one such step can be read.
    fn finer(
        &mut self,
        span: Span,
        asset: &str,
        (today, finest): (&Ratio, &Ratio),
        asked: Option<&Ratio>,
    ) -> Option<(usize, Ratio)> {
        let numbers = self.numbers.as_mut()?;
        let cell = numbers.sources().grid(span.file())?.cell(span)?;
        let at = numbers.add_cell(cell.span)?;
        let dial = &numbers.all()[at];
        let step = asked.cloned().unwrap_or_else(|| Ratio::ONE / unit(dial.places as u32));
        if dial.value != *today || dial.is_percent || (&step / finest).is_int() {
            return None;
        }
        let is_read = || self.model.turned(numbers, &[(at, today + &step)].into()).is_ok();
        self.readable
            .entry((asset.to_owned(), step.clone()))
            .or_insert_with(is_read)
            .then_some((at, step))
    }

    fn locate(&self, span: Span) -> multiagent_model::Location {
        let place = self.model.origins().sources().locate(span);
        multiagent_model::Location {
            cell: self.numbers.as_ref().and_then(|it| it.cell(span)),
            ..place
        }
    }

    fn bounded(&mut self, pick: Pick, vary: &Vary, text: &str) -> Result<Dial, BadTuning> {
        let Pick { name, mut site, span, today, step: mut finest, is_percent, rates, helps } = pick;
        let value = |figure: &Option<Figure>| {
            let value = |figure: &Figure| {
                figure.value(&today, is_percent).ok_or_else(|| BadTuning::Unit {
                    dial: name.clone(),
                    today: format!("{}{}", today.to_f64_fast(), if is_percent { "%" } else { "" }),
                    written: figure.text.to_owned(),
                })
            };
            figure.as_ref().map(value).transpose()
        };
        let (least, most, step) = (value(&vary.least)?, value(&vary.most)?, value(&vary.step)?);
        let is_mixed = vary
            .least
            .iter()
            .zip(&vary.most)
            .any(|(one, other)| one.is_relative() != other.is_relative());
        if !is_mixed && least.iter().zip(&most).any(|(least, most)| least > most) {
            return Err(BadTuning::Crossed(text.to_owned()));
        }
        if let Site::Amount { goods, cell, .. } = &mut site {
            let finer = span.and_then(|span| {
                self.finer(span, &goods[0].asset, (&today, &finest), step.as_ref())
            });
            if let Some((at, step)) = finer {
                (*cell, finest) = (Some(at), step);
            }
            if let Some((written, _)) = vary
                .step
                .as_ref()
                .zip(step.as_ref())
                .filter(|(_, step)| !(*step / &finest).is_int())
            {
                return Err(BadTuning::Step { dial: name, step: written.text.to_owned() });
            }
        }
        let grid = Grid::new(today, step.unwrap_or(finest), least, most);
        let location = span.map(|span| Location::of(self.locate(span)));
        Ok(Dial { name, site, grid, rates, helps, location })
    }
}
