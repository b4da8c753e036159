//! `modifier`.

use multiagent_model::Error;

use super::{
    super::{
        problem::Expected,
        syntax::{Expression, Modifier},
    },
    Parser,
};
use crate::assembly::Rounding;

impl<'a> Parser<'a, '_> {
    pub(super) fn modifier(&mut self) -> Result<Modifier<'a>, Error> {
        let (name, each) = (self.member(Expected::Name)?, self.each()?);
        self.expect(":", Expected::Colon)?;
        let (buy, sell, group, shop, item, keep, round) = Default::default();
        let mut modifier = Modifier { name, each, buy, sell, group, shop, item, keep, round };
        self.list(",", |parser| parser.modifier_part(&mut modifier))?;
        Ok(modifier)
    }

    fn modifier_part(&mut self, modifier: &mut Modifier<'a>) -> Result<(), Error> {
        if self.clause("buy", modifier.buy.is_some())? {
            modifier.buy = Some(self.factor()?);
        } else if self.clause("sell", modifier.sell.is_some())? {
            modifier.sell = Some(self.factor()?);
        } else if self.clause("group", modifier.group.is_some())? {
            modifier.group = Some(self.member(Expected::Name)?);
        } else if self.clause("shop", modifier.shop.is_some())? {
            modifier.shop = Some(self.member(Expected::Name)?);
        } else if self.clause("item", modifier.item.is_some())? {
            modifier.item = Some(self.member(Expected::Asset)?);
        } else if self.clause("keep", modifier.keep.is_some())? {
            modifier.keep = Some(self.member(Expected::Asset)?);
        } else if self.clause("round", modifier.round.is_some())? {
            modifier.round = Some(match self.token.text {
                "down" => Rounding::Down,
                "up" => Rounding::Up,
                "nearest" => Rounding::Nearest,
                _ => return Err(self.expected(Expected::Rounding)),
            });
            self.advance();
        } else {
            return Err(self.expected(Expected::ModifierPart));
        }
        Ok(())
    }

    fn factor(&mut self) -> Result<Expression<'a>, Error> {
        self.expect("at", Expected::Factor)?;
        self.value()
    }
}
