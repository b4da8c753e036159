use multiagent_evidence::Document;
use multiagent_formats::Options;
use multiagent_kernel::{Comparison, RateId};
use multiagent_model::Side;

use crate::readers::{SHOP, document, opening, rate, read_texts, refusals, version};

fn econ(text: &str) -> Document {
    document(&[("a.econ", text)], &Options::default())
}

fn version_of(text: &str) -> String {
    version(&[("a.econ", text)], &Options::default())
}

#[test]
fn amounts_are_in_major_units_of_their_own_asset() {
    let shop = econ(SHOP);
    assert_eq!(opening(&shop), ["10 player.bag", "12050 player.eur", "20 shop.potion"]);
    assert_eq!(rate(&shop, "buy"), "1 bag + 1025 eur + 1 shop.potion -> 1 café crème + 1 potion");
    assert_eq!(rate(&shop, "sell"), "1 potion -> 1 bag + 800 eur keep 1 café crème");
    let capped = econ("currency eur max 9.5 decimals 2\nrate tip: nothing -> eur");
    assert_eq!(capped.assets[0].max.as_ref().unwrap().0, 950u32.into());
    assert_eq!(rate(&capped, "tip"), " -> 100 eur");
}

#[test]
fn a_bare_asset_is_the_first_accounts() {
    let model = econ("asset a\nrate give: ann.a -> bob.a + a\naccount ann: 2 a\naccount bob");
    assert_eq!(
        (model.player.as_str(), rate(&model, "give").as_str()),
        ("ann", "1 a -> 1 a + 1 bob.a")
    );
}

#[test]
fn a_model_with_no_account_gets_an_empty_player() {
    let model = econ("asset a\nrate find: nothing -> player.a");
    assert_eq!(
        (model.player.as_str(), model.accounts.len(), opening(&model).len()),
        ("player", 1, 0)
    );
}

#[test]
fn every_keyword_is_also_a_name() {
    let words = "currency asset account turns rate intended max decimals keep when and or goal \
                 minimize one of all up to for by where let end return floor sum table group \
                 mints burns then in not mod invariant estimate _";
    for word in words.split(' ') {
        let text = "asset @ max 3\naccount @: @ + 2 @\n\
                    intended rate @: @ + @.@ -> @ keep @ when @ >= 1 and @.@ <= 2";
        let quoted = version_of(&text.replace('@', &format!("\"{word}\"")));
        assert_eq!(version_of(&text.replace('@', word)), quoted, "{word}");
    }
}

#[test]
fn names_may_be_in_any_script_or_quoted() {
    let model = econ(r##"asset 金貨, золото, "minecraft:stone", "a \"#\" \\", "nothing", "2nd""##);
    let names: Vec<_> = model.assets.iter().map(|asset| asset.name.as_str()).collect();
    assert_eq!(names, ["金貨", "золото", "minecraft:stone", r##"a "#" \"##, "nothing", "2nd"]);
    assert_eq!(rate(&econ("asset cafe\u{301}\nrate r: café -> nothing"), "r"), "1 café -> ");
}

#[test]
fn strict_guards_move_by_one_minor_unit() {
    let model = econ("currency eur decimals 2\nrate r: eur -> eur when eur > 5 and eur < 7.5");
    let guards: Vec<_> =
        model.rates[0].guards.iter().map(|it| (it.op, it.value.0.to_string())).collect();
    assert_eq!(guards, [(Comparison::AtLeast, "501".into()), (Comparison::AtMost, "749".into())]);
}

#[test]
fn layout_comments_and_order_keep_the_version() {
    let mut statements = [
        "currency eur decimals 2",
        "asset potion",
        "asset \"café crème\"",
        "asset bag max 10",
        "turns 30",
        "account player : 4 bag + 120.50 eur + 6 bag",
        "rate buy : shop . potion + player . bag + 10.25 eur -> \"café crème\" + 1 potion",
        "rate sell : potion -> bag + 8.0 eur when shop . potion == 0 and eur <= 500 keep \"café crème\"",
        "intended rate wages : nothing -> 5 eur",
    ];
    let gaps = [" ", "\t", "\u{a0} ", "\n  ", "\r\n\t", " # note\n ", "\n\n# rate x: y\n   "];
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..200 {
        random.shuffle(&mut statements);
        let text = statements.join("\n") + "\naccount shop: 20 potion";
        let gap = |word: &str| {
            if word.ends_with("café") { " " } else { gaps[random.usize(..gaps.len())] }
        };
        let gaps = text.split(' ').map(gap);
        let text: String = text.split(' ').zip(gaps).flat_map(|(word, gap)| [word, gap]).collect();
        assert_eq!(version_of(&text), version_of(SHOP), "{text}");
    }
}

#[test]
fn a_whole_file_may_be_indented() {
    assert_eq!(version_of(&format!("    {}", SHOP.replace('\n', "\n    "))), version_of(SHOP));
}

#[test]
fn every_change_of_meaning_changes_the_version() {
    let changes = [
        ("10.25", "10.26"),
        ("max 10", "max 11"),
        ("turns 30", ""),
        ("intended ", ""),
        ("<=", ">="),
        ("== 0", "== 1"),
        ("+ shop.potion", "+ potion"),
        ("keep \"café crème\"", ""),
        ("20 potion", "21 potion"),
    ];
    for (old, new) in changes {
        assert_ne!(version_of(&SHOP.replace(old, new)), version_of(SHOP), "{old}");
    }
}

#[test]
fn several_files_make_one_model() {
    let (head, tail) = SHOP.split_at(SHOP.find("rate buy").unwrap());
    let built =
        read_texts(&[("rates.econ", tail), ("assets.econ", head)], &Options::default()).unwrap();
    assert_eq!(built.model.version(), version_of(SHOP));
    assert_eq!(built.origins.rate(RateId::new(1)).unwrap().to_string(), "rates.econ:2:6");
    let price = built.origins.amount(RateId::new(1), Side::Produce, None, "eur");
    assert_eq!(price.unwrap().to_string(), "rates.econ:2:22");
}

#[test]
fn errors_point_at_the_word() {
    let declared = "currency gold\nasset potion\nasset bag max 3\naccount player\naccount shop";
    let cases = [
        ("unknown-name", "rate buy: 10 gold -> «potoin»"),
        ("unknown-name", "rate buy: 0.5 «glod» -> potion"),
        ("unknown-name", "rate buy: 0 «sword» -> potion"),
        ("unknown-name", "rate buy: potion + «shpo».potion -> gold"),
        ("unknown-name", "rate buy: gold -> potion\n  when gold >= 1 and «Bag» >= 1"),
        ("unknown-name", "account bank: 5 «gems»"),
        ("duplicate", "asset egg, «potion»"),
        ("duplicate", "asset «gold»"),
        ("duplicate", "account «shop»"),
        ("duplicate", "rate a: gold -> bag\nrate «a»: gold -> potion"),
        ("duplicate", "currency «gems»"),
        ("duplicate", "turns 3\nturns «4»"),
        ("opening-above-max", "account bank: gold + «4» bag"),
        ("bad-name", "asset «\"\"»"),
        ("too-many-decimals", "rate buy: «2.50» gold -> potion"),
        ("too-many-decimals", "turns «1.5»"),
        ("too-many-decimals", "asset dust decimals «37»"),
        ("ambiguous-amount", "rate buy: «1,000» gold -> potion"),
        ("bad-amount", "rate buy: «10gold» -> potion"),
        ("bad-amount", "rate buy: «1e3» gold -> potion"),
        ("bad-amount", "rate buy: «1.2.3» gold -> potion"),
        ("bad-guard", "rate buy: gold -> potion when bag < «0»"),
        ("syntax", "«rat» buy: gold -> potion"),
        ("syntax", "«buy»: gold -> potion"),
        ("syntax", "«//» a comment"),
        ("syntax", "intended «wages»: nothing -> gold"),
        ("syntax", "rate buy «10» gold -> potion"),
        ("syntax", "rate buy«-»potion: gold -> potion"),
        ("syntax", "rate buy: 10 gold «=>» potion"),
        ("syntax", "rate buy: 10 gold «→» potion"),
        ("syntax", "rate buy: 10 «->» potion"),
        ("syntax", "rate buy: gold «10» -> potion"),
        ("syntax", "rate buy: «-»10 gold -> potion"),
        ("syntax", "rate buy: gold«,» bag -> potion"),
        ("syntax", "rate buy: «->» potion"),
        ("syntax", "rate buy: gold ->«»"),
        ("syntax", "rate buy: gold«»\n-> potion"),
        ("syntax", "rate buy: gold -> potion\n«when» gold >= 5"),
        ("syntax", "rate buy: gold -> potion\n  «rate» sell: potion -> gold"),
        ("syntax", "rate buy: gold -> when «gold» >= 5"),
        ("syntax", "rate buy: gold -> potion «if» gold >= 5"),
        ("syntax", "rate buy: gold -> potion «kepe» bag"),
        ("syntax", "rate buy: gold -> potion keep bag «keep» gold"),
        ("syntax", "rate buy: gold -> potion when bag «=» 1"),
        ("syntax", "goal bag «!=» 1"),
        ("syntax", "goal «1» <= bag"),
        ("unknown-name", "goal bag >= «gold»"),
        ("syntax", "goal bag «+» gold >= 1"),
        ("syntax", "goal bag >= 1 «or» gold >= 1"),
        ("syntax", "rate buy: gold + «nothing» -> potion"),
        ("syntax", "asset «nothing»"),
        ("syntax", "asset iron «ore»"),
        ("syntax", "asset minecraft«:»stone"),
        ("syntax", "asset «2nd»"),
        ("syntax", "asset «\"iron ore»"),
        ("syntax", "asset «\"a\\n\"»"),
        ("syntax", "asset «“»iron ore”"),
        ("syntax", "asset egg, milk max «3»"),
        ("syntax", "account bank: 5 «shop».gold"),
    ];
    insta::assert_snapshot!(refusals(&[("base.econ", declared)], "a.econ", &cases));
}

#[test]
#[ignore = "needs ../shared"]
fn every_shared_case_has_each_of_its_rates() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../shared/cases");
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let cases: Vec<_> =
        paths.filter(|path| path.extension().is_some_and(|it| it == "econ")).collect();
    assert!(cases.len() >= 50);
    for path in cases {
        let text = std::fs::read_to_string(&path).unwrap();
        let rates =
            text.lines().filter(|it| it.starts_with("rate ") || it.starts_with("intended "));
        assert_eq!(econ(&text).rates.len(), rates.count(), "{path:?}");
    }
}
