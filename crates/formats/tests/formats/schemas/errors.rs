use std::fmt::Write;

use fastrand::Rng;
use multiagent_formats::Options;

use crate::schemas::read_with;

const HEAD: &str = "let start = 3\ncurrency gold\nasset eur decimals 2\nasset bag max 3\n\
                    table roads(from, to): paris, lyon; lyon, nice\nasset at(p) for p in paris, lyon\n\
                    account player\ninvariant place: sum at(_)\n";

#[test]
fn errors_point_at_the_word() {
    let cases = [
        ("unknown-name", "rate r(a, b) for roads(a, b): at(a) -> «at(b)»"),
        ("unknown-name", "rate r(a) for «raods»(a, _): gold -> gold"),
        ("unknown-name", "rate r(miles) for miles in 1..2: «mile» gold -> bag"),
        ("unknown-name", "rate r(a) for roads(a, b) where b == «lyno»: gold -> gold"),
        ("unknown-name", "rate r(a) for a in «north»: gold -> gold"),
        ("unknown-name", "rate r: gold -> bag mints «plaec»"),
        ("unknown-name", "rate r(p in «shops»): gold -> p.gold"),
        ("unknown-name", "rate r: («flor»(3)) gold -> bag"),
        ("unknown-name", "goal «at(rome)» >= 1"),
        ("ambiguous-name", "rate r(b) for roads(«paris», b): gold -> gold"),
        ("ambiguous-name", "rate r(bag) for roads(bag, _): «bag» -> gold"),
        ("ambiguous-name", "rate r(bag) for bag in 1..2: sum gold for i in 1..2 + «bag» -> gold"),
        ("duplicate", "rate r(start) for «start» in 1..2: gold -> gold"),
        ("duplicate", "rate «r» for n in 1..2: gold -> gold"),
        ("duplicate", "asset «at(p)» for p in paris, nice max 1"),
        ("duplicate", "let «start» = 4"),
        ("duplicate", "group «player»: player"),
        ("duplicate", "minimize gold\n«minimize» bag"),
        ("cycle", "let a = b + 1\nlet b = «a»"),
        ("needs-rounding", "rate r: «(10.99 * 70%)» eur -> bag"),
        ("needs-rounding", "let a = 2 * «sqrt(2)»"),
        ("negative-amount", "rate r(n) for n in 1..5: «(3 - n)» gold -> bag"),
        ("bad-value", "rate r(n) for n in 0..1 where «1 / n» > 0: gold -> bag"),
        ("bad-value", "asset x(n) for n in «9..1»"),
        ("bad-value", "asset x(n) for n in 1..«2.5»"),
        ("bad-value", "minimize «0.5» gold"),
        ("bad-cost", "minimize «gold - bag»"),
        ("needs-max", "rate «r»: bag -> up to 5 gold"),
        ("breaks-invariant", "rate «r(a)» for at(a): at(a) -> gold"),
        ("empty", "«goal» at(p) >= 1 for p in paris, lyon where start > 3"),
        ("syntax", "rate r(a) for «roads»(a): gold -> gold"),
        ("syntax", "rate r: 2 «*» start gold -> bag"),
        ("syntax", "rate r: round(1.234«,» 2) eur -> bag"),
        ("syntax", "rate r: at(«_») -> bag"),
        ("syntax", "rate r: «sum gold» -> bag"),
        ("syntax", "rate r: sum «*».gold -> bag"),
        ("syntax", "rate r: gold -> «all bag»"),
        ("syntax", "rate r(n): gold -> bag «for» n in 1..2"),
        ("syntax", "asset x(n) for n in 1..9 where n «%» 2 == 0"),
        ("syntax", "asset x(n) for n in 1..9 where «n»"),
        ("syntax", "table t(a, b):\n  1, 2\n  «1, 2, 3»"),
        ("too-large", "asset «x(n)» for n in 1..10^30"),
        ("too-large", "rate «r(a, b)» for a in 1..2000, b in 1..2000: gold -> bag"),
        ("too-large", "asset x(n) «for n in 1..10^30 where n < 3»"),
        ("too-large", "rate «r(n)» for n in 1..1000: sum gold for i in 1..100000 -> bag"),
        ("too-large", "let a = «9^9^9»"),
    ];
    let mut texts = String::new();
    for (code, marked) in cases {
        let text = HEAD.to_owned() + &marked.replace(['«', '»'], "");
        let error = read_with(&text, &Options::default()).expect_err(marked);
        let snippet = error.snippet().expect(marked);
        let (before, rest) = snippet.text.split_at(snippet.underline.start);
        let (word, after) = rest.split_at(snippet.underline.len());
        let line = format!("{before}«{word}»{after}");
        assert!(
            error.code() == code && marked.lines().any(|it| it == line),
            "{marked}\n{line}\n{error}"
        );
        writeln!(texts, "{line}\n  {error}\n").unwrap();
    }
    insta::assert_snapshot!(texts);
}

#[test]
fn a_filter_that_few_rows_survive_cannot_run_for_ever() {
    let text = "asset x(a) for a in 1..100000, b in 1..100000 where a + b == 2";
    assert_eq!(read_with(text, &Options::default()).err().unwrap().code(), "too-large");
}

#[test]
fn shuffled_words_give_a_model_or_an_error() {
    let text = HEAD.to_owned()
        + "account shop ( n ) for n in 1 .. start : n gold max 9 gold\ngroup g : shop ( _ ) , player\n\
           rate r ( a , k , p in g ) for roads ( a , b ) , k in [ 1 , 2 ] where not roads ( b , _ ) or k > 1 :\n\
           \x20 floor ( k / 3 to 1 ) gold + all bag -> up to k p . bag + ( sum at ( c ) for at ( c ) )\n\
           \x20 when gold >= i for i in 1 .. k mints place\n\
           invariant m : * . gold - 2 eur\ngoal bag >= 1\nminimize gold then eur\n\
           estimate start ^ 2 for at ( c ) when at ( c ) > 0";
    crate::schemas::built(&text);
    let (words, mut random, mut models): (Vec<_>, _, _) =
        (text.split(' ').collect(), Rng::with_seed(3), 0);
    for _ in 0..8_000 {
        let mut changed = words.clone();
        for _ in 0..random.u8(1..3) {
            let (at, word) = (random.usize(..changed.len()), words[random.usize(..words.len())]);
            match random.u8(..3) {
                0 => changed[at] = word,
                1 => changed.insert(at, word),
                _ => drop(changed.remove(at)),
            }
        }
        match read_with(&changed.join(" "), &Options::default()) {
            Ok(_) => models += 1,
            Err(error) => assert!(error.line().is_some(), "{error}"),
        }
    }
    assert!(models > 40, "{models}");
}
