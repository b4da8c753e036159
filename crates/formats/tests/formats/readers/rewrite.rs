use multiagent_formats::{Change, File, Options, read, rewrite, text_edit};
use multiagent_model::{Built, Error, Side};

use crate::readers::{POTION_SHOP, PRICES, RECIPES, SHOP, read_texts, start};

/// A rate, a side, an asset as `potion` or `shop.potion`, and a new amount in minor units.
pub(crate) type Wanted<'a> = (&'a str, Side, &'a str, u64);

pub(crate) fn rewritten(
    files: &[File],
    options: &Options,
    wanted: &[Wanted],
) -> Result<Vec<File>, Error> {
    let built = read(files, options).unwrap();
    let change = |&(rate, side, slot, amount): &Wanted| {
        let (of, asset) = slot.split_once('.').map_or((None, slot), |(of, it)| (Some(of), it));
        let rate = built.model.names().rate(rate).expect(rate);
        Change { rate, side, of: of.map(Into::into), asset: asset.into(), amount: amount.into() }
    };
    rewrite(files, &built, &wanted.iter().map(change).collect::<Vec<_>>())
}

fn text(name: &str, text: &str, wanted: &[Wanted]) -> Result<String, Error> {
    let files = [File { name: name.into(), bytes: text.into() }];
    let copy = rewritten(&files, &Options::default(), wanted)?.remove(0);
    Ok(String::from_utf8(copy.bytes).unwrap())
}

/// Changes each amount that has a span, one at a time. The copy must differ in just that amount,
/// and be what the text edit of the change makes.
pub(crate) fn change_each_amount(files: &[File], options: &Options) -> usize {
    let (built, mut changed) = (read(files, options).unwrap(), 0);
    for (at, rate) in built.model.document().rates.iter().enumerate() {
        let id = built.model.names().rate(&rate.name).unwrap();
        let sides = [(Side::Consume, &rate.consume), (Side::Produce, &rate.produce)];
        for (side, goods) in sides {
            for (place, good) in goods.iter().enumerate() {
                if built.origins.amount_span(id, side, good.of.as_deref(), &good.asset).is_none() {
                    continue;
                }
                let (of, asset) = (good.of.clone(), good.asset.clone());
                let change = Change { rate: id, side, of, asset, amount: &good.amount.0 + 1001u32 };
                let mut expected = built.model.document().rates.clone();
                let rate = &mut expected[at];
                let goods =
                    if side == Side::Consume { &mut rate.consume } else { &mut rate.produce };
                goods[place].amount.0 = change.amount.clone();
                let edit = text_edit(&built, &change);
                let copies = rewrite(files, &built, &[change]).unwrap();
                if let Some((span, new)) = edit {
                    let mut text = files[span.file()].text().unwrap();
                    text.replace_range(span.bytes(), &new);
                    assert_eq!(text, copies[span.file()].text().unwrap());
                } else {
                    assert!(files.iter().any(|file| file.bytes.starts_with(b"PK")));
                }
                let copy = read(&copies, options).unwrap();
                let (copy, original) = (copy.model.document(), built.model.document());
                assert_eq!(copy.rates, expected);
                assert_eq!((&copy.assets, &copy.accounts), (&original.assets, &original.accounts));
                changed += 1;
            }
        }
    }
    changed
}

#[test]
fn a_copy_reads_as_the_model_with_just_that_amount_changed() {
    let file = |name: &str, text: &str| File { name: name.into(), bytes: text.into() };
    assert!(change_each_amount(&[file("a.econ", SHOP)], &Options::default()) > 8);
    assert!(change_each_amount(&[file("a.json", POTION_SHOP)], &Options::default()) > 4);
    assert!(change_each_amount(&[file("p.csv", PRICES), file("r.csv", RECIPES)], &start("9")) > 6);
}

#[test]
fn a_text_edit_makes_the_same_text_as_a_copy() {
    let cases = [
        ("a.econ", "currency eur decimals 2\nasset \"é a\"\nrate r: \"é a\" -> 1.50 eur", 2),
        ("p.csv", "item,buy,sell\n\"a, b\",\"2,50 €\",1\nc,\"1.200,5\",\"3\"", 4),
        ("p.csv", "item;buy;sell\né;2,5;0,25", 2),
        ("r.csv", "recipe,inputs,outputs\nr,\"\"\"7 up\"\" + 3 b\",c", 3),
        ("shops.yml", "A:\n  '1':\n    id: EGG # é\n    buy-price: '2.50'\n    sell-price: 1", 2),
    ];
    for (name, text, amounts) in cases {
        let files = [File { name: name.into(), bytes: text.into() }];
        let options = if name == "a.econ" { Options::default() } else { start("9") };
        assert_eq!(change_each_amount(&files, &options), amounts, "{text}");
    }
}

/// A pass over this line for each edit would take minutes.
#[test]
fn an_edit_and_its_place_take_no_longer_in_a_long_line() {
    let padding = "é".repeat(4 << 20);
    let text = POTION_SHOP.replace('\n', " ").replacen("Potion shop", &padding, 1);
    let built = read_texts(&[("a.json", &text)], &Options::default()).unwrap();
    let column = text[..text.find("\"-10\"").unwrap()].chars().count() + 1;
    let rate = built.model.names().rate("buy").unwrap();
    let change =
        Change { rate, side: Side::Consume, of: None, asset: "gold".into(), amount: 1u8.into() };
    let started = std::time::Instant::now();
    for _ in 0..20_000 {
        let (span, _) = text_edit(&built, &change).unwrap();
        assert_eq!(built.origins.sources().locate(span).column, column);
        assert!(started.elapsed().as_secs() < 20);
    }
}

#[test]
fn an_econ_file_keeps_its_layout_and_gains_an_implied_amount() {
    let model = |rate| {
        format!(
            "currency eur decimals 2\r\nasset a\r\naccount me\r\naccount \"the \\\" inn\"\r\n{rate} # 8"
        )
    };
    let wanted = [
        ("r", Side::Consume, "eur", 750),
        ("r", Side::Consume, "the \" inn.a", 2),
        ("r", Side::Produce, "me.a", 3),
        ("r", Side::Keep, "eur", 5),
    ];
    assert_eq!(
        text("a.econ", &model(r#"rate r:  8.00 eur+"the \" inn".a -> me.a keep eur"#), &wanted),
        Ok(model(r#"rate r:  7.50 eur+2 "the \" inn".a -> 3 me.a keep 0.05 eur"#))
    );
}

#[test]
fn a_rulebook_keeps_minor_units_and_signs() {
    for (amount, new) in [(12, "\"-12\""), (0, "\"0\"")] {
        let copy = text("a.json", POTION_SHOP, &[("buy", Side::Consume, "gold", amount)]);
        assert_eq!(copy, Ok(POTION_SHOP.replacen("\"-10\"", new, 1)));
    }
}

#[test]
fn a_price_keeps_the_style_of_its_cell() {
    let cases = [
        ("a, $2.50 ,1", 240, "a, $2.40 ,1"),
        ("a,\"$1,250.00\",1.5", 99_950, "a,\"$999.50\",1.5"),
        ("a;1.250,5 €;1", 123_456_700, "a;1.234.567,0 €;1"),
        ("a;CHF 1'250;0.5", 200_025, "a;CHF 2'000.25;0.5"),
        ("a;5;0,5", 475, "a;4,75;0,5"),
        ("a,5,\"0,5\"", 475, "a,\"4,75\",\"0,5\""),
        ("a;5;0,125", 1125, "a;1,1250;0,125"),
        ("a;1.000.000;1.200", 999, "a;999,00;1.200"),
    ];
    for (old, amount, new) in cases {
        let header = format!("item{0}buy{0}sell\r\n", &old[1..2]);
        let copy =
            text("p.csv", &(header.clone() + old), &[("buy(a)", Side::Consume, "money", amount)]);
        assert_eq!(copy, Ok(header + new));
    }
}

#[test]
fn a_sum_keeps_its_quotes() {
    let table = |sum| format!("recipe,inputs,outputs\nr,{sum},c\n");
    let wanted = [("r", Side::Consume, "7 up", 2), ("r", Side::Consume, "b", 10)];
    let copy = text("r.csv", &table(r#""""7 up"" + 3 b""#), &wanted);
    assert_eq!(copy, Ok(table(r#""2 ""7 up"" + 10 b""#)));
}

#[test]
fn a_copy_keeps_its_encoding_and_its_mark() {
    let table = |price| format!("item;buy;sell\r\ncafé;{price} €;1\r\n");
    for (old, new) in crate::readers::saved::encodings(&table("2,50"))
        .into_iter()
        .zip(crate::readers::saved::encodings(&table("12,00")))
    {
        let files = [File { name: "p.csv".into(), bytes: old }];
        let copy = rewritten(&files, &start("1"), &[("buy(café)", Side::Consume, "money", 1200)]);
        assert_eq!(copy.unwrap()[0].bytes, new);
    }
}

#[test]
fn an_amount_with_no_place_of_its_own_is_refused() {
    let recipes = "recipe,inputs,outputs\nr,a + a,b";
    let errors = [
        text("p.csv", "item,buy,sell\na,5,3", &[("buy(a)", Side::Produce, "a", 2)]),
        text("r.csv", recipes, &[("r", Side::Consume, "a", 3)]),
        text("r.csv", recipes, &[("r", Side::Consume, "b", 3)]),
        text("r.csv", recipes, &[("r", Side::Produce, "b", 3), ("r", Side::Produce, "b", 4)]),
    ];
    assert_eq!(errors.map(|it| it.unwrap_err().code()), ["cannot-rewrite"; 4]);
}

#[test]
fn another_file_than_the_one_that_was_read_is_refused() {
    let built: Built = read_texts(&[("p.csv", PRICES)], &start("1")).unwrap();
    let rate = built.model.names().rate("buy(wheat)").unwrap();
    let change =
        Change { rate, side: Side::Consume, of: None, asset: "money".into(), amount: 1u8.into() };
    let files = [File { name: "p.csv".into(), bytes: RECIPES.into() }];
    assert_eq!(rewrite(&files, &built, &[change]).unwrap_err().code(), "cannot-rewrite");
}

#[test]
fn a_count_is_written_before_alternatives() {
    let text = "asset a, b\nrate one: (a or b) -> 2 a";
    let built = read_texts(&[("a.econ", text)], &Options::default()).unwrap();
    let (rate, asset) = (built.model.names().rate("one").unwrap(), "(a or b)".to_owned());
    let change = Change { rate, side: Side::Consume, of: None, asset, amount: 2u8.into() };
    let (span, new) = text_edit(&built, &change).unwrap();
    let at = text.find('(').unwrap();
    assert_eq!((span.bytes(), &*new), (at..at, "2 "));
}
