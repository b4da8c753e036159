//! The rates that buy and sell.

use multiagent_evidence::{Pairs, document::Rate};
use multiagent_model::{Error, Side};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{RowLowering, cited, good};
use crate::{assembly::Assembly, game::problem::GameProblem};

pub(super) struct Trade {
    rate: usize,
    offer: usize,
    verb: &'static str,
}

impl RowLowering {
    /// They get no name yet.
    pub(super) fn add_trades(&mut self, assembly: &mut Assembly) -> Result<(), Error> {
        let mut trades = Vec::new();
        for (at, offer) in self.rows.offers.iter().enumerate() {
            let (item, currency) = (&offer.item, self.currency(offer));
            if item.text == currency {
                let problem = GameProblem::ItemIsCurrency(item.text.clone());
                return Err(assembly.draft.error(problem, item.span));
            }
            let sides = [("buy", &offer.buy, Side::Consume), ("sell", &offer.sell, Side::Produce)];
            for (verb, price, side) in sides {
                let Some(price) = price else { continue };
                let paid = vec![cited(side, currency, price, assembly)?];
                let held = vec![good(&item.text, &offer.quantity, assembly)?];
                let (consume, produce) =
                    if side == Side::Consume { (paid, held) } else { (held, paid) };
                let rate = assembly.draft.document.rates.len();
                if offer.is_fixed {
                    assembly.fix_price(rate);
                }
                assembly.add_rate(Rate { consume, produce, ..Rate::default() }, price.span);
                trades.push(Trade { rate, offer: at, verb });
            }
        }
        self.trades = trades;
        Ok(())
    }

    /// `buy(ITEM)`, or with its shop and then a number, where that name would come twice.
    pub(in crate::game) fn name_trades(&self, assembly: &mut Assembly) {
        let rates = &mut assembly.draft.document.rates;
        let mut taken: FxHashSet<_> = rates.iter().map(|rate| rate.name.clone()).collect();
        let key = |trade: &Trade| (trade.verb, &self.rows.offers[trade.offer].item.text);
        let mut uses = FxHashMap::<_, usize>::default();
        self.trades.iter().for_each(|trade| *uses.entry(key(trade)).or_default() += 1);
        let mut numbers = FxHashMap::<_, usize>::default();
        for trade in &self.trades {
            let ((verb, item), shop) = (key(trade), &self.rows.offers[trade.offer].shop);
            let is_alone = uses[&(verb, item)] == 1 && !taken.contains(&format!("{verb}({item})"));
            let start = match shop.as_ref().filter(|_| !is_alone) {
                Some(shop) => format!("{verb}({item}, {shop}"),
                None => format!("{verb}({item}"),
            };
            let mut name = format!("{start})");
            while !taken.insert(name.clone()) {
                let number = numbers.entry(start.clone()).and_modify(|it| *it += 1).or_insert(2);
                name = format!("{start}, {number})");
            }
            let args = [("item", Some(item)), ("shop", shop.as_ref())].into_iter();
            let args = args.filter_map(|(key, value)| Some((key.to_owned(), value?.clone())));
            (rates[trade.rate].name, rates[trade.rate].args) = (name, Pairs(args.collect()));
        }
    }
}
