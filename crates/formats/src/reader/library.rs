//! The functions that a reader may call. None reaches anything but its arguments and `--set`.

use std::{cell::RefCell, collections::BTreeSet};

use dashu_base::Abs;
use dashu_ratio::RBig;
use jaq_core::{
    Cv, DataT, Error, Lut, Native, RunPtr, ValR, ValT,
    box_iter::box_once,
    data::HasLut,
    load::{self, parse::Def},
    native::{Filter, Fun, bome, run, unary, v},
};
use multiagent_kernel::Integer;

use super::{
    access::unfit,
    meter,
    patterns::{Patterns, Wanted},
};
use crate::tree::{Key, Kind, Value, number};

/// The function that [markers](super::markers) call. No program can spell its name.
pub(super) const MARKER: &str = "!at";
/// What jaq defines for floats, dates, processes and the web, which readers have no use for.
const LEFT_OUT: &str = "nan infinite isnan isinfinite isfinite isnormal finites normals logb \
    significand pow10 drem nexttoward scalb gamma todate fromdate halt halt_error stderr \
    @html @htmld @uri @urid @base64 @base64d";

/// The types that jaq works with.
pub(super) struct Types;

impl DataT for Types {
    type V<'a> = Value;
    type Data<'a> = &'a Context<'a>;
}

/// All that a running reader can reach.
pub(super) struct Context<'a> {
    pub(super) terms: &'a Lut<Types>,
    pub(super) patterns: Patterns,
    /// The names and values of `--set`.
    pub(super) settings: &'a [(String, String)],
    /// The settings that it has asked for.
    pub(super) asked: &'a RefCell<BTreeSet<String>>,
}

impl<'a> HasLut<'a, Types> for &'a Context<'a> {
    fn lut(&self) -> &'a Lut<Types> {
        self.terms
    }
}

/// Those that are written in jq, less any that is also a [native](natives).
pub(super) fn definitions() -> impl Iterator<Item = Def<&'static str>> {
    let replaced: Vec<_> = own().into_iter().map(|(name, ..)| name).collect();
    let is_kept = move |it: &Def| {
        !replaced.contains(&it.name) && !LEFT_OUT.split(' ').any(|name| name == it.name)
    };
    let added = load::parse(include_str!("library.jq"), |parser| parser.defs());
    jaq_core::defs().chain(jaq_std::defs()).filter(is_kept).chain(added.expect("a test parses it"))
}

pub(super) fn natives() -> impl Iterator<Item = Fun<Types>> {
    let own = own();
    let mut others: Vec<_> = jaq_core::funs().chain(jaq_std::base_funs()).collect();
    others.retain(|(name, ..)| *name != "halt" && own.iter().all(|it| it.0 != *name));
    let marker = Native::<Types>::new(|mut cv| {
        reach(&cv.0.pop_var(), &cv.1);
        box_once(Ok(cv.1))
    })
    .with_paths(|mut cv| {
        reach(&cv.0.pop_var(), &cv.1.0);
        box_once(Ok(cv.1))
    })
    .with_update(|mut cv, update| {
        reach(&cv.0.pop_var(), &cv.1);
        update(cv.1)
    });
    others.into_iter().chain(own.into_iter().map(run::<Types>)).chain([(MARKER, v(1), marker)])
}

fn reach(byte: &Value, input: &Value) {
    meter::reach(byte.number().and_then(|byte| byte.numerator().try_into().ok()));
    meter::look_at(input.place);
}

/// Besides what jaq lacks, these keep places, stay exact, or are too common to be written in jq.
fn own() -> Vec<Filter<RunPtr<Types>>> {
    vec![
        ("null", v(0), |_| box_once(Ok(Value::default()))),
        ("true", v(0), |_| box_once(Ok(true.into()))),
        ("false", v(0), |_| box_once(Ok(false.into()))),
        ("not", v(0), |cv| box_once(Ok((!cv.1.as_bool()).into()))),
        ("type", v(0), |cv| box_once(Ok(cv.1.type_name().into()))),
        ("isnumber", v(0), |cv| box_once(Ok(cv.1.number().is_some().into()))),
        ("isstring", v(0), |cv| box_once(Ok(cv.1.text().is_some().into()))),
        ("isarray", v(0), |cv| box_once(Ok(cv.1.list().is_some().into()))),
        ("isobject", v(0), |cv| box_once(Ok(cv.1.map().is_some().into()))),
        ("length", v(0), |cv| bome(length(cv.1))),
        ("has", v(1), |cv| unary(cv, has)),
        ("contains", v(1), |cv| unary(cv, |whole, part| Ok(contains(&whole, &part).into()))),
        ("indices", v(1), |cv| unary(cv, indices)),
        ("tojson", v(0), |cv| box_once(Ok(cv.1.json().into()))),
        ("tonumber", v(0), |cv| bome(to_number(cv.1))),
        ("floor", v(0), |cv| bome(rounded(cv.1, RBig::floor))),
        ("ceil", v(0), |cv| bome(rounded(cv.1, RBig::ceil))),
        ("round", v(0), |cv| bome(rounded(cv.1, RBig::round))),
        ("ascii_downcase", v(0), |cv| bome(recased(cv.1, str::to_ascii_lowercase))),
        ("ascii_upcase", v(0), |cv| bome(recased(cv.1, str::to_ascii_uppercase))),
        ("matches", v(2), |cv| bome(search(cv, Wanted::Matches))),
        ("split_matches", v(2), |cv| bome(search(cv, Wanted::Both))),
        ("split_", v(2), |cv| bome(search(cv, Wanted::Rest))),
        ("debug_empty", v(0), |cv| {
            tracing::info!("debug: {}", cv.1.json());
            Box::new(std::iter::empty())
        }),
        ("fail", v(2), |mut cv| {
            // The error carries its place, since jaq may look at other values before it stops.
            let mut message = cv.0.pop_var();
            (message.place, message.is_written) = (cv.0.pop_var().any_place(), false);
            bome(Err(Error::new(message)))
        }),
        ("setting", v(2), |cv| bome(setting(cv))),
    ]
}

fn search(mut cv: Cv<Types>, wanted: Wanted) -> ValR<Value> {
    let flags = cv.0.pop_var();
    let pattern = cv.0.pop_var();
    let flags = if flags.is_null() { "" } else { text(&flags)? };
    text(&cv.1)?;
    cv.0.data().patterns.search(&cv.1, text(&pattern)?, flags, wanted)
}

fn text(value: &Value) -> ValR<&str, Value> {
    value.text().ok_or_else(|| unfit(value.clone(), "string"))
}

fn length(value: Value) -> ValR<Value> {
    Ok(match &value.kind {
        Kind::Null => 0usize.into(),
        Kind::Bool(_) => return Err(unfit(value, "something with a length")),
        Kind::Number(number) => RBig::clone(number).abs().into(),
        Kind::Text(text) => {
            meter::spend_bytes(text.len());
            text.chars().count().into()
        }
        Kind::List(list) => list.len().into(),
        Kind::Map(map) => map.len().into(),
    })
}

fn has(whole: Value, key: Value) -> ValR<Value> {
    match (&whole.kind, Key::of(key.clone()), key.number()) {
        (Kind::Null, ..) => Ok(false.into()),
        (Kind::Map(map), key, _) => Ok(key.is_ok_and(|key| map.contains_key(&key)).into()),
        (Kind::List(list), _, Some(at)) => Ok((RBig::ZERO..list.len().into()).contains(at).into()),
        _ => Err(Error::index(whole, key)),
    }
}

fn contains(whole: &Value, part: &Value) -> bool {
    meter::spend_bytes(whole.text().map_or(0, str::len));
    match (&whole.kind, &part.kind) {
        (Kind::Text(whole), Kind::Text(part)) => whole.contains(&**part),
        (Kind::List(whole), Kind::List(parts)) => {
            parts.iter().all(|part| whole.iter().any(|it| contains(it, part)))
        }
        (Kind::Map(whole), Kind::Map(parts)) => {
            parts.iter().all(|(key, part)| whole.get(key).is_some_and(|it| contains(it, part)))
        }
        _ => whole == part,
    }
}

fn indices(whole: Value, part: Value) -> ValR<Value> {
    let Some(list) = whole.list() else {
        let (whole, part) = (text(&whole)?, text(&part)?);
        meter::spend(whole.len().saturating_mul(1 + part.len() / 64));
        let starts = whole.char_indices().enumerate();
        let starts = starts.filter(|(_, (byte, _))| whole[*byte..].starts_with(part));
        return Ok(starts.map(|(at, _)| at.into()).collect());
    };
    let run = part.list().unwrap_or(std::slice::from_ref(&part));
    Ok((0..list.len()).filter(|&at| list[at..].starts_with(run)).map(Value::from).collect())
}

fn to_number(value: Value) -> ValR<Value> {
    if value.number().is_some() {
        return Ok(value);
    }
    let digits = value.text().map(|text| value.part(load::span(text, text.trim())));
    let parsed =
        digits.and_then(|it| Some(Value::from(number::parse(it.text()?)?).in_place_of(&it)));
    parsed.ok_or_else(|| unfit(value, "number"))
}

fn rounded(value: Value, round: fn(&RBig) -> Integer) -> ValR<Value> {
    let number = value.number().ok_or_else(|| unfit(value.clone(), "number"))?;
    Ok(Value::from(RBig::from(round(number))).in_place_of(&value))
}

fn recased(value: Value, change: fn(&str) -> String) -> ValR<Value> {
    Ok(Value::from(change(text(&value)?)).in_place_of(&value))
}

/// A setting whose default is a number can be set only to a number.
fn setting(mut cv: Cv<Types>) -> ValR<Value> {
    let default = cv.0.pop_var();
    let name = cv.0.pop_var();
    let (name, context) = (text(&name)?, cv.0.data());
    context.asked.borrow_mut().insert(name.to_owned());
    let Some((_, given)) = context.settings.iter().rfind(|(key, _)| key == name) else {
        return Ok(default);
    };
    match number::parse(given) {
        Some(number) => Ok(number.into()),
        None if default.number().is_none() => Ok(given.as_str().into()),
        None => Err(Error::str(format!("`--set {name}` takes a number, and not `{given}`"))),
    }
}
