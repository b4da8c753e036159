//! The statistics of a tree search as accounts and assets. `docs/players.md` lists them.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use multiagent_evidence::{Digits, Document, document};
use multiagent_kernel::{Economy, Integer, Move, MoveId, SlotId, Snapshot, Term};
use multiagent_model::Problem;
use multiagent_solve::play::{Edge, Node, Playbook, Statistics};

use super::Mcts;
use crate::{Error, Model, jobs::game};

/// The format of statistics that this engine writes.
const FORMAT: u64 = 1;
const SEARCH: &str = "search";

type Holdings = Vec<(String, Integer)>;
/// The moves that have each name. There are several where a rate with formulas has cases.
type Actions<'a> = HashMap<String, Vec<(MoveId, &'a Move)>>;

impl Mcts {
    /// All that it has learnt, as the opening state of a model with no rates. That can be
    /// [written as `.econ`](crate::convert) and read again like any other.
    pub fn statistics(&self) -> Result<Model, Error> {
        let (model, playbook) = (self.model.checked(), self.model.playbook()?);
        let position = |seat, depth: u64, sight: &mut dyn Iterator<Item = (SlotId, Integer)>| {
            let seen = sight.map(|(slot, held)| (format!("sees({})", model.slot_name(slot)), held));
            let player = (format!("player({})", self.model.seat_name(seat)), Integer::ONE);
            seen.chain([player, ("depth".into(), depth.into())]).collect::<Holdings>()
        };
        let mut search =
            position(self.seat, self.depth, &mut playbook.net.slot_ids().zip(self.sight.clone()));
        let counts =
            [("format", FORMAT), ("seed", self.seed), ("iterations", self.statistics.iterations)];
        search.extend(counts.map(|(name, count)| (name.into(), count.into())));
        search.push((format!("model({})", model.version()), Integer::ONE));

        let mut accounts = vec![account(SEARCH.into(), search)];
        for (at, node) in self.statistics.nodes.iter().enumerate() {
            let mut held = position(node.player, node.depth, &mut node.sight.iter().cloned());
            held.extend([
                ("lowest".into(), node.range.0.clone()),
                ("highest".into(), node.range.1.clone()),
            ]);
            for Edge { action, visits, gain } in &node.edges {
                let action = name(model, playbook, *action);
                let counts = [
                    ("action", Integer::ONE),
                    ("visits", (*visits).into()),
                    ("gain", gain.clone()),
                ];
                held.extend(counts.map(|(family, count)| (format!("{family}({action})"), count)));
            }
            accounts.push(account(format!("node({at})"), held));
        }
        let assets: BTreeSet<_> =
            accounts.iter().flat_map(|it| &it.holds).map(|it| it.asset.clone()).collect();
        let assets = assets.into_iter().map(|name| document::Asset { name, ..Default::default() });
        let document = Document { assets: assets.collect(), accounts, ..Document::new(SEARCH) };
        multiagent_model::build(document).map(Model::new).map_err(Error)
    }

    /// Takes up a search of a model from its [statistics](Self::statistics). It goes on exactly as
    /// if it had not stopped.
    pub fn resume(model: &Model, statistics: &Model) -> Result<Self, Error> {
        let (playbook, game) = (model.playbook()?, game(model, None)?);
        let (net, mut actions) = (game.net, Actions::new());
        for id in (0..game.seats.len()).flat_map(|player| game.menus(player)) {
            actions.entry(name(model.checked(), playbook, id)).or_default().push((id, &net[id]));
        }
        let accounts = &statistics.checked().document().accounts;
        let accounts: HashMap<_, _> =
            accounts.iter().map(|it| (it.name.as_str(), Held::of(it))).collect();
        let refuse = |account: &str| Error::of(Unresumable::Account(account.to_owned()));
        let search = accounts.get(SEARCH).ok_or_else(|| refuse(SEARCH))?;
        if search.count("format") != Some(FORMAT) {
            return Err(Error::of(Unresumable::Format));
        } else if !search.family("model").map(|it| it.0).eq([model.version()]) {
            return Err(Error::of(Unresumable::OtherModel));
        }
        let nodes = (0..accounts.len() - 1).map(|at| {
            let name = format!("node({at})");
            accounts
                .get(&*name)
                .and_then(|held| held.node(model, &actions))
                .ok_or_else(|| refuse(&name))
        });
        let nodes = nodes.collect::<Result<_, _>>()?;
        let resumed = || {
            let Node { depth, player, sight: seen, .. } = search.node(model, &actions)?;
            let mut sight = vec![Integer::ZERO; net.opening.len()];
            seen.into_iter().for_each(|(slot, held)| sight[slot.index()] = held);
            // The kernel is to play on from it, so it has to be a state.
            let held = net.slot_ids().zip(&sight).map(|(id, it)| (id, it.clone().into_parts().1));
            Economy::resume(model.checked().rules().clone(), &Snapshot(held.collect())).ok()?;
            let statistics = Statistics { iterations: search.count("iterations")?, nodes };
            Some(Self {
                model: model.clone(),
                seat: player,
                sight,
                depth,
                seed: search.count("seed")?,
                statistics,
            })
        };
        resumed().ok_or_else(|| refuse(SEARCH))
    }
}

/// `buy`, `buy ["ann"]`, `buy n=3`, or for a move of the menu of a wide range, `buy 30%`.
fn name(model: &multiagent_model::Model, playbook: &Playbook, id: MoveId) -> String {
    let (action, rate) = (&playbook.net[id], model.rate(playbook.net[id].rate));
    let accounts: Vec<_> = action.accounts.iter().map(|&it| model.account_name(it)).collect();
    let mut words = vec![rate.name.clone()];
    words.extend((!accounts.is_empty()).then(|| serde_json::json!(accounts).to_string()));
    words.extend(rate.choose.iter().zip(&action.chosen).map(|(it, n)| format!("{}={n}", it.name)));
    words.extend(playbook.percent(id).map(|percent| format!("{percent}%")));
    words.join(" ")
}

fn account(name: String, held: Holdings) -> document::Account {
    let holds = held.into_iter().filter(|it| !it.1.is_zero()).map(|(asset, amount)| {
        let asset = if amount < Integer::ZERO { format!("-{asset}") } else { asset };
        document::Holding { asset, amount: Digits(amount.into_parts().1) }
    });
    document::Account { name, holds: holds.collect(), caps: Vec::new() }
}

/// The signed balances of an account.
struct Held<'a>(BTreeMap<&'a str, Integer>);

impl<'a> Held<'a> {
    fn of(account: &'a document::Account) -> Self {
        let signed = |it: &'a document::Holding| {
            let amount = Integer::from(it.amount.0.clone());
            it.asset
                .strip_prefix('-')
                .map_or((it.asset.as_str(), amount.clone()), |name| (name, -amount))
        };
        Self(account.holds.iter().map(signed).collect())
    }

    fn get(&self, asset: &str) -> Integer {
        self.0.get(asset).cloned().unwrap_or_default()
    }

    fn count(&self, asset: &str) -> Option<u64> {
        self.get(asset).try_into().ok()
    }

    /// The argument of each asset of a family, and its balance.
    fn family(&self, name: &str) -> impl Iterator<Item = (&'a str, &Integer)> {
        self.0.iter().filter_map(move |(asset, held)| {
            Some((asset.strip_prefix(name)?.strip_prefix('(')?.strip_suffix(')')?, held))
        })
    }

    fn node(&self, model: &Model, actions: &Actions) -> Option<Node> {
        let seen = |(slot, held): (_, &Integer)| {
            Some((
                model.checked().slot_named(slot).filter(|_| *held > Integer::ZERO)?,
                held.clone(),
            ))
        };
        let mut sight: Vec<_> = self.family("sees").map(seen).collect::<Option<_>>()?;
        sight.sort_unstable();
        let admits = |term: &Term| {
            let at = sight.binary_search_by_key(&term.slot, |it| it.0);
            term.admits(at.map_or(&Integer::ZERO, |at| &sight[at].1))
        };
        let edge = |(action, _): (&str, _)| {
            let (visits, gain) =
                (self.count(&format!("visits({action})"))?, self.get(&format!("gain({action})")));
            let cases = actions.get(action)?;
            let case = cases.iter().find(|(_, case)| case.terms.iter().all(admits));
            Some(Edge { action: case.or(cases.first())?.0, visits, gain })
        };
        let mut node = Node {
            depth: self.count("depth")?,
            player: model.seat(self.family("player").next()?.0).ok()?,
            range: (self.get("lowest"), self.get("highest")),
            edges: self.family("action").map(edge).collect::<Option<_>>()?,
            sight,
        };
        node.edges.sort_unstable_by_key(|edge| edge.action);
        Some(node)
    }
}

#[derive(Debug, thiserror::Error)]
enum Unresumable {
    #[error("these are not statistics of a tree search, in a format that this engine reads")]
    Format,
    #[error("the statistics are of another model")]
    OtherModel,
    #[error("account `{0}` of the statistics is missing, or does not fit the model")]
    Account(String),
}

impl Problem for Unresumable {
    fn code(&self) -> &'static str {
        "bad-statistics"
    }
}
