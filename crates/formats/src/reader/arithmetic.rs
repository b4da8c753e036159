//! jq's operators. A result is cited where the first of its operands was written.

use std::{
    ops::{Add, Div, Mul, Neg, Rem, Sub},
    rc::Rc,
};

use dashu_ratio::RBig;
use jaq_core::{Error, ValR, ops::Math};

use super::{access::unshared, meter};
use crate::tree::{Kind, Value};

fn impossible(left: Value, op: Math, right: Value) -> ValR<Value> {
    let odd = if left.number().is_some() { &right } else { &left };
    meter::look_at(odd.place);
    Err(Error::math(left, op, right))
}

fn from_both(result: impl Into<Value>, left: &Value, right: &Value) -> Value {
    result.into().cited_at(left.place.or(right.place))
}

/// Adds the entries of one map to another. `merge` settles a key that both have.
fn united(mut left: Value, right: &Value, merge: fn(Value, Value) -> ValR<Value>) -> ValR<Value> {
    for (key, value) in right.map().into_iter().flatten() {
        meter::spend(1);
        left.deepen(value);
        if let Kind::Map(map) = &mut left.kind {
            let held = unshared(map, |map| map.len()).entry(key.clone()).or_default();
            *held = merge(std::mem::take(held), value.clone())?;
        }
    }
    Ok(left)
}

impl Add for Value {
    type Output = ValR<Self>;

    fn add(mut self, other: Self) -> ValR<Self> {
        match (&mut self.kind, &other.kind) {
            (Kind::Null, _) => Ok(other),
            (_, Kind::Null) => Ok(self),
            (Kind::Number(left), Kind::Number(_)) if left.is_zero() => Ok(other),
            (Kind::Number(_), Kind::Number(right)) if right.is_zero() => Ok(self),
            (Kind::Number(left), Kind::Number(right)) => {
                Ok(from_both(&**left + &**right, &self, &other))
            }
            (Kind::Text(left), Kind::Text(_)) if left.is_empty() => Ok(other),
            (Kind::Text(_), Kind::Text(right)) if right.is_empty() => Ok(self),
            (Kind::Text(left), Kind::Text(right)) => {
                Ok(from_both([&**left, right].concat(), &self, &other))
            }
            (Kind::List(left), Kind::List(right)) => {
                meter::spend(right.len());
                unshared(left, Vec::len).extend_from_slice(right);
                right.iter().for_each(|child| self.deepen(child));
                Ok(self)
            }
            (Kind::Map(_), Kind::Map(_)) => united(self, &other, |_, new| Ok(new)),
            _ => impossible(self, Math::Add, other),
        }
    }
}

impl Sub for Value {
    type Output = ValR<Self>;

    fn sub(self, other: Self) -> ValR<Self> {
        match (&self.kind, &other.kind) {
            (Kind::Number(left), Kind::Number(right)) => {
                Ok(from_both(&**left - &**right, &self, &other))
            }
            (Kind::List(left), Kind::List(right)) => {
                Ok(left.iter().filter(|value| !right.contains(value)).cloned().collect())
            }
            _ => impossible(self, Math::Sub, other),
        }
    }
}

impl Mul for Value {
    type Output = ValR<Self>;

    fn mul(self, other: Self) -> ValR<Self> {
        match (&self.kind, &other.kind) {
            (Kind::Number(left), Kind::Number(right)) => {
                let written = if self.place.is_some() { &self } else { &other };
                Ok(Self::from(&**left * &**right).in_place_of(written))
            }
            (Kind::Map(_), Kind::Map(_)) => united(self, &other, |old, new| {
                if old.map().is_some() && new.map().is_some() { old * new } else { Ok(new) }
            }),
            _ => impossible(self, Math::Mul, other),
        }
    }
}

impl Div for Value {
    type Output = ValR<Self>;

    fn div(self, other: Self) -> ValR<Self> {
        match (&self.kind, &other.kind) {
            (Kind::Number(left), Kind::Number(right)) if !right.is_zero() => {
                Ok(Self::from(&**left / &**right).in_place_of(&self))
            }
            (Kind::Text(text), Kind::Text(_)) if text.is_empty() => Ok(Self::from_iter([])),
            (Kind::Text(text), Kind::Text(mark)) => {
                let parts = text.split(&**mark).filter(|part| !mark.is_empty() || !part.is_empty());
                Ok(parts.map(|part| self.part(jaq_core::load::span(text, part))).collect())
            }
            _ => impossible(self, Math::Div, other),
        }
    }
}

impl Rem for Value {
    type Output = ValR<Self>;

    fn rem(self, other: Self) -> ValR<Self> {
        match (&self.kind, &other.kind) {
            (Kind::Number(left), Kind::Number(right)) if !right.is_zero() => {
                let times = RBig::from((&**left / &**right).trunc());
                Ok(from_both(&**left - times * &**right, &self, &other))
            }
            _ => impossible(self, Math::Rem, other),
        }
    }
}

impl Neg for Value {
    type Output = ValR<Self>;

    fn neg(self) -> ValR<Self> {
        match self.kind {
            Kind::Number(number) => {
                Ok(Self::from(-Rc::unwrap_or_clone(number)).cited_at(self.place))
            }
            _ => Err(Error::typ(self, "number")),
        }
    }
}
