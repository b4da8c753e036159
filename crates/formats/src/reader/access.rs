//! What jaq needs of a value: to make one, to look into it, and to change a part of it.

use std::{mem::take, ops, rc::Rc};

use dashu_ratio::RBig;
use jaq_core::{Error, Exn, ValR, ValX, box_iter::BoxIter, path::Opt, val::Range};

use super::{meter, overlooked};
use crate::tree::{Key, Kind, Map, Value, number};

/// A list or a map to change. One that is shared is copied, at a step for each of its parts.
pub(super) fn unshared<T: Clone>(shared: &mut Rc<T>, parts: fn(&T) -> usize) -> &mut T {
    if Rc::strong_count(shared) > 1 {
        meter::spend(parts(shared));
    }
    Rc::make_mut(shared)
}

pub(super) fn unfit(value: Value, wanted: &'static str) -> Error<Value> {
    meter::look_at(value.place);
    Error::typ(value, wanted)
}

fn key(value: Value) -> ValR<Key, Value> {
    Key::of(value).map_err(|value| unfit(value, "the key of an object"))
}

fn whole(value: &Value) -> Option<isize> {
    value.number().filter(|number| number.is_int())?.numerator().try_into().ok()
}

/// A position in a list of some length. A negative one counts from the end.
fn position(index: &Value, length: usize) -> Option<usize> {
    let index = whole(index)?;
    let at = if index < 0 { length.checked_add_signed(index)? } else { index.unsigned_abs() };
    Some(at).filter(|&at| at < length)
}

fn bounds(range: Range<&Value>, length: usize) -> ValR<ops::Range<usize>, Value> {
    let bound = |bound: Option<&Value>, otherwise| match bound.filter(|it| !it.is_null()) {
        Some(bound) => match whole(bound) {
            Some(at @ ..0) => Ok(length.saturating_add_signed(at)),
            Some(at) => Ok(length.min(at.unsigned_abs())),
            None => Err(unfit(bound.clone(), "integer")),
        },
        None => Ok(otherwise),
    };
    let start = bound(range.start, 0)?;
    Ok(start..bound(range.end, length)?.max(start))
}

impl jaq_core::ValT for Value {
    fn from_num(digits: &str) -> ValR<Self> {
        number::parse(digits).map(Self::from).ok_or_else(|| Error::typ(digits.into(), "number"))
    }

    fn from_map<I: IntoIterator<Item = (Self, Self)>>(entries: I) -> ValR<Self> {
        let entries = entries.into_iter().map(|(name, value)| Ok((key(name)?, value)));
        entries.collect::<ValR<Map, Self>>().map(Self::from)
    }

    fn key_values(self) -> BoxIter<'static, ValR<(Self, Self), Self>> {
        match self.kind {
            Kind::List(_) => {
                Box::new(self.values().enumerate().map(|(at, value)| Ok((at.into(), value?))))
            }
            Kind::Map(map) => Box::new((0..map.len()).map(move |at| {
                meter::spend(1);
                let (key, value) = map.get_index(at).expect("it is below the length");
                Ok((key.value().clone(), value.clone()))
            })),
            _ => Box::new([Err(unfit(self, "array or object"))].into_iter()),
        }
    }

    fn values(self) -> Box<dyn Iterator<Item = ValR<Self>>> {
        let spend = |_: &usize| meter::spend(1);
        match self.kind {
            Kind::List(list) => {
                Box::new((0..list.len()).inspect(spend).map(move |at| Ok(list[at].clone())))
            }
            Kind::Map(map) => {
                Box::new((0..map.len()).inspect(spend).map(move |at| Ok(map[at].clone())))
            }
            _ => Box::new([Err(unfit(self, "array or object"))].into_iter()),
        }
    }

    /// What is missing is a null that is cited where it is missing from.
    fn index(self, index: &Self) -> ValR<Self> {
        let found = match (&self.kind, &index.kind) {
            (Kind::Null, _) | (Kind::Map(_), Kind::Null) => None,
            (Kind::List(list), Kind::Number(_)) => position(index, list.len()).map(|at| &list[at]),
            (Kind::Map(map), Kind::Text(name)) => map.get(&**name),
            (Kind::Map(map), Kind::Number(id)) => map.get(&*number::spell(id)),
            _ => {
                meter::look_at(self.place);
                return Err(Error::index(self, index.clone()));
            }
        };
        found.inspect(|found| overlooked::see(found));
        Ok(found.cloned().unwrap_or_else(|| Self::default().cited_at(self.place)))
    }

    fn range(self, range: Range<&Self>) -> ValR<Self> {
        match &self.kind {
            Kind::Null => Ok(self),
            Kind::List(list) => Ok(list[bounds(range, list.len())?].iter().cloned().collect()),
            Kind::Text(text) => {
                meter::spend_bytes(text.len());
                let characters = bounds(range, text.chars().count())?;
                let byte = |at| text.char_indices().nth(at).map_or(text.len(), |(byte, _)| byte);
                Ok(self.part(byte(characters.start)..byte(characters.end)))
            }
            _ => Err(unfit(self, "array or string")),
        }
    }

    fn map_values<'a, I: Iterator<Item = ValX<'a, Self>>>(
        self,
        opt: Opt,
        change: impl Fn(Self) -> I,
    ) -> ValX<'a, Self> {
        let changed = match self.kind {
            Kind::List(list) => Rc::unwrap_or_clone(list).into_iter().flat_map(change).collect(),
            Kind::Map(map) => {
                let entry = |(key, old)| Some(change(old).next()?.map(|new| (key, new)));
                let entries = Rc::unwrap_or_clone(map).into_iter().filter_map(entry);
                entries.collect::<ValX<Map, Self>>().map(Self::from)
            }
            _ => return opt.fail(self, |value| unfit(value, "array or object").into()),
        };
        changed.map(|changed| changed.cited_at(self.place))
    }

    fn map_index<'a, I: Iterator<Item = ValX<'a, Self>>>(
        mut self,
        index: &Self,
        opt: Opt,
        change: impl Fn(Self) -> I,
    ) -> ValX<'a, Self> {
        if self.is_null() && index.text().is_some() {
            self = Map::default().into();
        }
        let change = |held: &mut Self| change(take(held)).next().transpose();
        let at = self.list().and_then(|list| position(index, list.len()));
        let new = match (&mut self.kind, at) {
            (Kind::Map(map), _) => {
                let (map, key) = (unshared(map, Map::len), key(index.clone())?);
                let new = change(map.entry(key.clone()).or_default())?;
                match &new {
                    Some(new) => drop(map.insert(key, new.clone())),
                    None => meter::spend(map.shift_remove(&key).map_or(0, |_| map.len() / 8)),
                }
                new
            }
            (Kind::List(list), Some(at)) => {
                let list = unshared(list, Vec::len);
                let new = change(&mut list[at])?;
                list.splice(at..=at, new.clone());
                new
            }
            _ => return opt.fail(self, |value| Exn::from(Error::index(value, index.clone()))),
        };
        new.iter().for_each(|new| self.deepen(new));
        Ok(self)
    }

    fn map_range<'a, I: Iterator<Item = ValX<'a, Self>>>(
        self,
        range: Range<&Self>,
        opt: Opt,
        change: impl Fn(Self) -> I,
    ) -> ValX<'a, Self> {
        let Some(list) = self.list() else {
            return opt.fail(self, |value| unfit(value, "array").into());
        };
        let part = bounds(range, list.len())?;
        let new = change(list[part.clone()].iter().cloned().collect()).next().transpose()?;
        let new = new.unwrap_or_else(|| Self::from_iter([]));
        let middle = new.list().ok_or_else(|| unfit(new.clone(), "array"))?;
        Ok([&list[..part.start], middle, &list[part.end..]]
            .into_iter()
            .flatten()
            .cloned()
            .collect())
    }

    fn as_bool(&self) -> bool {
        !matches!(self.kind, Kind::Null | Kind::Bool(false))
    }

    fn into_string(self) -> Self {
        if self.text().is_some() { self } else { Self::from(self.json()).cited_at(self.place) }
    }
}

impl jaq_std::ValT for Value {
    fn into_seq<S: FromIterator<Self>>(self) -> Result<S, Self> {
        let Kind::List(list) = self.kind else { return Err(self) };
        meter::spend(list.len());
        Ok(Rc::unwrap_or_clone(list).into_iter().collect())
    }

    fn is_int(&self) -> bool {
        self.number().is_some_and(RBig::is_int)
    }

    fn as_isize(&self) -> Option<isize> {
        whole(self)
    }

    fn as_f64(&self) -> Option<f64> {
        self.number().map(|number| number.to_f64().value())
    }

    fn is_utf8_str(&self) -> bool {
        self.text().is_some()
    }

    fn as_bytes(&self) -> Option<&[u8]> {
        self.text().map(str::as_bytes)
    }

    fn as_sub_str(&self, part: &[u8]) -> Self {
        let start = part.as_ptr().addr().saturating_sub(self.text().unwrap_or("").as_ptr().addr());
        self.part(if part.is_empty() { 0..0 } else { start..start + part.len() })
    }

    fn from_utf8_bytes(bytes: impl AsRef<[u8]> + Send + 'static) -> Self {
        Self::from(&*String::from_utf8_lossy(bytes.as_ref()))
    }
}

impl From<isize> for Value {
    fn from(number: isize) -> Self {
        RBig::from(number).into()
    }
}

impl From<usize> for Value {
    fn from(number: usize) -> Self {
        RBig::from(number).into()
    }
}

/// jaq's library asks for this, though none of its functions that a reader has makes a float.
impl From<f64> for Value {
    fn from(number: f64) -> Self {
        RBig::simplest_from_f64(number).map(Self::from).unwrap_or_default()
    }
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        Self::from(&*text)
    }
}

/// A slice, as a path gives it.
impl From<Range<Self>> for Value {
    fn from(range: Range<Self>) -> Self {
        let bounds = [("start", range.start), ("end", range.end)].into_iter();
        bounds.map(|(name, at)| (name.into(), at.unwrap_or_default())).collect::<Map>().into()
    }
}
