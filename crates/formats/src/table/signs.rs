//! Currency signs beside prices.
//!
//! A sign names no currency, so that a table reads the same with it and without. That is sound
//! only while each currency has one sign: `$5` and `€5` are never taken for the same money.

use multiagent_model::Error;
use rustc_hash::FxHashMap;

use super::{
    assets::{Currencies, Mentions},
    cells::Cell,
    prices::Offer,
    problem::TableProblem,
    tables::Tables,
    words::{fold, is_among},
};
use crate::assembly::{Assembly, MONEY};

/// Signs that only one currency has, and its code.
const CODES: [(&str, &str); 10] = [
    ("¢", "cent"),
    ("€", "eur"),
    ("£", "gbp"),
    ("₹", "inr"),
    ("₽", "rub"),
    ("₩", "krw"),
    ("us$", "usd"),
    ("r$", "brl"),
    ("zł", "pln"),
    ("kč", "czk"),
];
const ABBREVIATIONS: &str = "aed ars aud bgn brl btc cad chf clp cny cop czk dkk egp eth eur gbp \
    hkd huf idr ils inr isk jpy krw mxn myr ngn nok nzd php pkr pln rmb ron rub sar sek sgd thb try \
    twd uah usd vnd zar fr ft g gp kr kč lei rp rs zł руб грн 円 元 원";
/// Signs of a fraction of some money. A number with no sign is not taken to be in one of them.
const FRACTIONS: [char; 3] = ['¢', '₥', '₰'];
/// What opens a sign that a workbook's format says is a currency's.
pub(super) const ANY_CURRENCY: char = '¤';
/// Words that scale a number.
const MAGNITUDES: &str = "k m b t bn mm mil mio mln mrd tsd hundred thousand million billion \
    trillion lakh crore тыс млн 万 千 億 亿";
/// Words that say how many a number is for, or that it is not exact.
const QUALIFIERS: &str = "dozen stack pack each ea pc x e to or ca approx about max min from";

/// Whether a text is a currency's symbol or code, such as `€`, `R$`, `CHF` or `kr.`.
pub(super) fn is_money(text: &str) -> bool {
    let is_symbol =
        |c| matches!(c, '$' | '¢'..='¥' | '֏' | '৳' | '฿' | '\u{20a0}'..='\u{20c0}' | '＄' | '￥');
    let letters = text.trim_matches(is_symbol);
    if letters.len() < text.len() {
        return text.starts_with(ANY_CURRENCY)
            || letters.len() <= 3 && letters.bytes().all(|byte| byte.is_ascii_uppercase());
    }
    let word = text.trim_end_matches('.').to_lowercase();
    ABBREVIATIONS.split(' ').any(|it| it == word)
}

/// Whether a text could be the name of a game's money, such as `gold`.
pub(super) fn is_word(text: &str) -> bool {
    text.chars().count() > 1
        && text.chars().all(char::is_alphabetic)
        && !is_magnitude(text)
        && !is_among(text, QUALIFIERS)
}

/// Whether a text is like `K` or `Mio.`.
pub(super) fn is_magnitude(text: &str) -> bool {
    is_among(text.trim_end_matches('.'), MAGNITUDES)
}

/// One spelling for a sign, for its code, and for its plural.
fn canonical(sign: &str) -> String {
    let sign = fold(sign);
    let code = CODES.iter().find(|(symbol, _)| *symbol == sign).map(|(_, code)| *code);
    code.or(sign.strip_suffix('s').filter(|it| it.len() > 2)).unwrap_or(&sign).to_owned()
}

/// Refuses signs that show one currency to be several, or to be another asset.
pub(super) fn check(
    tables: &Tables,
    currencies: &Currencies,
    mentions: &Mentions,
    assembly: &Assembly,
) -> Result<(), Error> {
    if tables.offers.iter().flat_map(Offer::signed_prices).all(|(_, sign)| sign.is_none()) {
        return Ok(());
    }
    let refuse = |problem, cell: &Cell| Err(assembly.draft.error(problem, cell.span));
    let (mut signs, mut bare) = (Vec::<(&str, &Cell)>::new(), FxHashMap::default());
    let mut positions = FxHashMap::default();
    for offer in &tables.offers {
        let currency = currencies.of(offer);
        for (price, sign) in offer.signed_prices() {
            let Some(sign) = sign else {
                bare.entry(currency).or_insert(price);
                continue;
            };
            let at = *positions.entry(currency).or_insert(signs.len());
            signs.extend((at == signs.len()).then_some((currency, sign)));
            let first = signs[at].1;
            if first.text != sign.text && !same(&first.text, &sign.text) {
                let (this, other) = (sign.text.to_string(), first.text.to_string());
                let at = assembly.draft.sources().locate(first.span);
                return refuse(TableProblem::TwoSigns { sign: this, other, at }, sign);
            }
        }
    }
    let declared = assembly.draft.document.assets.iter().map(|asset| &*asset.name);
    let assets: FxHashMap<_, _> = mentions
        .all
        .iter()
        .map(|it| it.name)
        .chain(declared)
        .map(|it| (canonical(it), it))
        .collect();
    for (currency, sign) in signs.into_iter().filter(|(currency, it)| !same(currency, &it.text)) {
        let (text, name) = (sign.text.to_string(), currency.to_owned());
        let is_code =
            |it: &str| is_money(it) && canonical(it).len() == 3 && canonical(it).is_ascii();
        let is_name = !is_money(&text) || text.contains(FRACTIONS);
        if currency != MONEY && (is_name || is_code(&text) && is_code(currency)) {
            return refuse(TableProblem::OtherCurrency { sign: text, currency: name }, sign);
        } else if let Some(asset) = assets.get(&canonical(&text)) {
            return refuse(TableProblem::SignIsAsset { sign: text, asset: (*asset).into() }, sign);
        } else if let Some(price) = bare.get(currency).filter(|_| is_name) {
            return refuse(TableProblem::NoSign(text), price);
        }
    }
    Ok(())
}

fn same(sign: &str, other: &str) -> bool {
    sign == other || canonical(sign) == canonical(other)
}
