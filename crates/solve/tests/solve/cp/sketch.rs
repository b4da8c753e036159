//! A short way to write a model of one account, and to hold a path against the kernel.

use std::{collections::BTreeMap, sync::Arc};

use multiagent_kernel::{
    AccountId, AssetId, Blueprint, Budget, Comparison, Economy, Guard, Holder, Integer, Net,
    Quantity, Rate, Role, Rules, SlotId, Unwatched,
};
use multiagent_solve::{End, Interval, Path, Problem, cp};

const OWNER: AccountId = AccountId::new(0);

/// Assets are made as they are named. Goods are written as in `2 ore + pick`.
#[derive(Default)]
pub(crate) struct Sketch {
    assets: BTreeMap<String, AssetId>,
    blueprint: Blueprint,
    problem: Problem,
}

impl Sketch {
    fn asset(&mut self, name: &str) -> AssetId {
        let next = AssetId::new(self.assets.len());
        *self.assets.entry(name.into()).or_insert_with(|| {
            self.blueprint.asset_caps.push(None);
            self.blueprint.opening.push((OWNER, next, Quantity::ZERO));
            next
        })
    }

    fn goods(&mut self, text: &str) -> Vec<(AssetId, Quantity)> {
        let goods = text.split('+').map(str::trim).filter(|good| !good.is_empty());
        let goods = goods.map(|good| good.split_once(' ').unwrap_or(("1", good)));
        goods.map(|(amount, name)| (self.asset(name), amount.parse().unwrap())).collect()
    }

    pub(crate) fn open(&mut self, goods: &str) -> &mut Self {
        for (asset, amount) in self.goods(goods) {
            self.blueprint.opening[asset.index()].2 = amount;
        }
        self
    }

    pub(crate) fn cap(&mut self, goods: &str) -> &mut Self {
        for (asset, amount) in self.goods(goods) {
            self.blueprint.asset_caps[asset.index()] = Some(amount);
        }
        self
    }

    /// Caps at 1 every asset but one.
    pub(crate) fn cap_all_but(&mut self, name: &str) {
        let spared = self.asset(name);
        self.blueprint.asset_caps.fill(Some(Quantity::ONE));
        self.blueprint.asset_caps[spared.index()] = None;
    }

    pub(crate) fn turns(&mut self, turns: u32) -> &mut Self {
        self.blueprint.turns = Some(turns.into());
        self
    }

    pub(crate) fn rate(&mut self, text: &str) -> &mut Self {
        let (text, keep) = text.split_once(" keep ").unwrap_or((text, ""));
        let (consume, produce) = text.split_once("->").unwrap();
        let [consume, produce, keep] =
            [consume, produce, keep].map(|it| self.goods(it).into_iter().collect());
        let role = Role { consume, produce, keep, ..Role::new(Holder::Fixed(OWNER)) };
        self.blueprint.rates.push(Rate { roles: vec![role], ..Rate::default() });
        self
    }

    /// Guards the last rate.
    pub(crate) fn when(&mut self, comparison: Comparison, goods: &str) -> &mut Self {
        for (asset, value) in self.goods(goods) {
            let rate = self.blueprint.rates.last_mut().unwrap();
            rate.roles[0].guards.push((asset, Guard { comparison, value }));
        }
        self
    }

    pub(crate) fn goal(&mut self, goods: &str) -> &mut Self {
        for (asset, least) in self.goods(goods) {
            self.problem.goal.push(Interval {
                slot: SlotId::new(asset.index()),
                least: least.into(),
                most: None,
            });
        }
        self
    }

    pub(crate) fn goal_at_most(&mut self, goods: &str) -> &mut Self {
        for (asset, most) in self.goods(goods) {
            let (slot, most) = (SlotId::new(asset.index()), Some(most.into()));
            self.problem.goal.push(Interval { slot, least: Integer::ZERO, most });
        }
        self
    }

    pub(crate) fn minimize(&mut self, goods: &str) -> &mut Self {
        let weigh =
            |(asset, weight): (AssetId, Quantity)| (SlotId::new(asset.index()), weight.into());
        let cost = self.goods(goods).into_iter().map(weigh).collect();
        self.problem.costs.push(cost);
        self
    }

    pub(crate) fn build(&self) -> Case {
        let rules =
            Arc::new(Rules::new(Blueprint { accounts: 1, ..self.blueprint.clone() }).unwrap());
        Case { net: Net::new(&rules).unwrap(), rules, problem: self.problem.clone() }
    }
}

pub(crate) struct Case {
    pub(crate) rules: Arc<Rules>,
    pub(crate) net: Net,
    pub(crate) problem: Problem,
}

impl Case {
    pub(crate) fn is_goal(&self, economy: &Economy) -> bool {
        self.problem.goal.iter().all(|goal| {
            let balance = Integer::from(economy.balance(goal.slot).clone());
            balance >= goal.least && goal.most.as_ref().is_none_or(|most| balance <= *most)
        })
    }

    pub(crate) fn costs(&self, economy: &Economy, firings: usize) -> Vec<Integer> {
        let added = |(slot, weight): &(SlotId, Integer)| {
            (Integer::from(economy.balance(*slot).clone()) - &self.net.opening[slot.index()])
                * weight
        };
        let costs = self.problem.costs.iter().map(|cost| cost.iter().map(added).sum());
        costs.chain(self.problem.costs.is_empty().then(|| firings.into())).collect()
    }

    /// The costs of a path, which the kernel must accept and which must end in the goal.
    pub(crate) fn replay(&self, path: &Path) -> Vec<Integer> {
        let (mut economy, mut firings) = (Economy::open(self.rules.clone()), 0);
        for (id, units) in path {
            for _ in 0..usize::try_from(units).unwrap() {
                economy.apply(&self.net[*id].exchange(Quantity::ONE)).unwrap();
                firings += 1;
            }
        }
        assert!(self.is_goal(&economy));
        self.costs(&economy, firings)
    }

    pub(crate) fn solve(&self) -> Result<cp::Solved, cp::Unsuitable> {
        cp::solve(&self.net, &self.problem, &Budget::new(&Unwatched))
    }

    /// The first cost, which must be proved the least.
    pub(crate) fn optimum(&self) -> Integer {
        let cp::Solved { proposal, lower_bound, .. } = self.solve().unwrap();
        assert_eq!((proposal.end, proposal.optimal), (End::Found, true));
        let cost = self.replay(&proposal.paths[0]).remove(0);
        assert_eq!(lower_bound.as_ref(), Some(&cost));
        cost
    }
}
