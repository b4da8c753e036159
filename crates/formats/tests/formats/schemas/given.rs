//! A file that is given, and that a `table` statement reads too.

use std::io;

use multiagent_formats::{File, Loader, Options, read};
use multiagent_model::Error;

const PRICES: &str = "item,buy,sell\napple,10,9\n";
const HEAD: &str = "currency gold\naccount player: 99 gold\n\
                    table t(item, buy, sell) from \"data/t.csv\"\n";

/// The names of the rates. They must be the same where files lie in folders, as on the command
/// line, and where they do not, as in the studio.
fn rates(rules: &str, table: &str) -> Result<Vec<String>, Error> {
    let file = |name: &str, text: &str| File { name: name.into(), bytes: text.into() };
    let (rules, on_disk) = (file("a.econ", rules), file("data/t.csv", table));
    let load = move |_: &str, _: &str| io::Result::Ok(on_disk.clone());
    let with_disk = Options { loader: Some(Loader::new(load)), ..Options::default() };
    let [flat, others @ ..] =
        [("t.csv", &Options::default()), ("data/t.csv", &with_disk), ("/x/t.csv", &with_disk)]
            .map(|(name, options)| read(&[rules.clone(), file(name, table)], options))
            .map(|built| built.map(|it| it.model.document().rates.clone()));
    for other in &others {
        assert_eq!(other.as_ref().map_err(Error::code), flat.as_ref().map_err(Error::code));
    }
    flat.map(|rates: Vec<_>| rates.into_iter().map(|rate| rate.name).collect())
}

#[test]
fn a_price_table_keeps_its_rates() {
    let rules = format!("{HEAD}rate sale(item) for t(item, buy, _): (buy - 2) gold -> item");
    let mut rates = rates(&rules, PRICES).unwrap();
    rates.sort();
    assert_eq!(rates, ["buy(apple)", "sale(apple)", "sell(apple)"]);
}

#[test]
fn any_other_table_is_the_statements_alone() {
    let rules = "asset g\ntable t(town) from \"data/t.csv\"\nrate go(town) for t(town): g -> g";
    assert_eq!(rates(rules, "town,miles\nlyon,3\n").unwrap(), ["go(lyon)"]);
}

#[test]
fn a_model_may_make_all_the_rates_of_a_table_itself_but_not_just_some() {
    let buying = format!(
        "{HEAD}asset item for t(item, _, _)\nrate buy(item) for t(item, n, _): n gold -> item\n"
    );
    let both = format!("{buying}rate sell(item) for t(item, _, n): item -> n gold");
    assert_eq!(rates(&both, PRICES).unwrap(), ["buy(apple)", "sell(apple)"]);
    assert_eq!(rates(&buying, PRICES).unwrap_err().code(), "duplicate");
}
