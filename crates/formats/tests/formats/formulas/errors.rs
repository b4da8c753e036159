use std::fmt::Write;

use super::try_read;

const HEAD: &str = "currency gold\nasset eur decimals 2\nasset gem, level, oak\nany planks: oak\n\
                    table xp(level, need): 1, 10; 2, 30\naccount player\naccount shop\n";

#[test]
fn errors_point_at_the_word() {
    let cases = [
        ("needs-rounding", "rate r: nothing -> «(5% * gold)» gold"),
        ("needs-rounding", "rate r: nothing -> «(gold / 1000)» eur"),
        ("needs-rounding", "rate r: nothing -> «(eur)» gold"),
        ("needs-rounding", "rate r: nothing -> «(100 / level)» gold"),
        ("needs-rounding", "rate r: nothing -> «(2 ^ (level - 1))» gold"),
        ("needs-rounding", "rate r: nothing -> «(1.5 ^ level)» gold"),
        ("needs-rounding", "rate r: nothing -> floor(«2 ^ (level / 2)») gold"),
        ("needs-rounding", "rate r: nothing -> floor(2 * «sqrt(level)») gold"),
        ("needs-rounding", "rate r: set gold to «gold / 2»"),
        ("needs-rounding", "rate r: nothing -> one of { 1: «(level / 2)» gold }"),
        ("bad-value", "rate r: nothing -> floor(«gold / 0») gold"),
        ("bad-value", "rate r: n gold -> gem choose n in «5..1»"),
        ("unknown-name", "rate r: (2 * «levle») gold -> gem"),
        ("unknown-name", "rate r: (2 * «shpo».gem) gold -> gem"),
        ("unknown-name", "rate r: (2 * shop.«gme») gold -> gem"),
        ("unknown-name", "let top = 3\nrate r: gold -> gem when «levle» != top"),
        ("syntax", "rate r: nothing -> level «gold»"),
        ("unknown-name", "let unused = 2 * «levle»"),
        ("unknown-name", "let unused(x) = x * «levle»"),
        ("unknown-name", "rate r: n gold -> gem choose n in 1..«m», m in 1..5"),
        ("unknown-name", "rate r: xp(level).«ned» gold -> gem"),
        ("unknown-name", "«goal» time >= 1 day"),
        ("not-constant", "asset bag max «shop.gem»"),
        ("not-constant", "asset box(i) for i in 1..2\nrate r: gold -> box(«n») choose n in 1..2"),
        ("not-constant", "rate r: sum need gold for xp(«n», need) -> gem choose n in 1..2"),
        ("not-constant", "every «shop.gem» hours: nothing -> gem"),
        ("bad-lookup", "rate r: «xp(3)» gold -> gem"),
        ("bad-lookup", "rate r: «xp»(1, 10) gold -> gem"),
        ("bad-lookup", "table t(a, b): 1, 2; «1», 3\nrate r: t(level) gold -> gem"),
        ("cycle", "let f(x) = g(x)\nlet g(x) = 1 + «f»(x - 1)"),
        ("duplicate", "let f(x, «x») = x"),
        ("duplicate", "rate r: n gold -> gem choose n in 1..2, «n» in 1..3"),
        ("duplicate", "target gold\n«target» gem"),
        ("ambiguous-name", "let f(x) = if «x == gem» then 1 else 2\nrate r: f(level) gold -> gem"),
        ("bad-chances", "rate r: gold -> «one of» { level%: gem, 50%: nothing }"),
        ("bad-chances", "rate r: gold -> one of { «(1 + level)»: gem, else: nothing }"),
        ("bad-formula", "rate «r»: gold -> gem set gem to 0"),
        ("bad-time", "rate r: nothing -> floor(«time») gold takes 1 hour"),
        ("bad-time", "rate r: nothing -> gold when «time» >= 2 days takes 1 hour"),
        ("bad-time", "rate r: gold -> «time»"),
        ("bad-time", "rate r: gold -> gem takes «0.0001» seconds"),
        ("bad-time", "«every 0 days»: nothing -> gem"),
        ("negative-amount", "rate r: gold -> gem takes «-1» days"),
        ("bad-set", "«every day»: planks -> gem"),
        ("bad-set", "rate «r»: all planks -> gem"),
        (
            "bad-modifier",
            "rate buy: nothing -> gem set gold to gold - 5\nmodifier «sale»: buy at 50%, round down",
        ),
        (
            "breaks-invariant",
            "invariant money: *.gold\nrate «r»: n gold -> (n + level) shop.gold choose n in 1..9",
        ),
        ("breaks-invariant", "invariant money: *.gold\nrate «r»: all gold -> gem"),
        ("syntax", "every day: nothing -> «one of» { 1: gem, 1: nothing }"),
        ("syntax", "every day: nothing -> n gem choose «n» in 1..2"),
        ("syntax", "every day: nothing -> gem after «2 hours»"),
        ("syntax", "every 2 «dais»: nothing -> gem"),
        ("syntax", "rate r: gold -> gem takes 1 hour «30» minutes"),
        ("syntax", "rate r: (if level > 1 then 2«)» gold -> gem"),
        ("syntax", "rate r: gold -> gem when gold >= «2» days"),
        ("syntax", "rate r: gold -> gem when «xp(1, 10)»"),
        ("syntax", "rate r: n gold -> gem choose n in «0.5»..2"),
        ("syntax", "let f(x) = x\nrate r: «f»(1, 2) gold -> gem"),
        ("syntax", "allow 5 gold «a» day"),
    ];
    let (mut texts, mut wrong) = (String::new(), String::new());
    for (code, marked) in cases {
        let Err(error) = try_read(&(HEAD.to_owned() + &marked.replace(['«', '»'], ""))) else {
            panic!("read: {marked}")
        };
        let snippet = error.snippet().expect(marked);
        let (before, rest) = snippet.text.split_at(snippet.underline.start);
        let (word, after) = rest.split_at(snippet.underline.len());
        let line = format!("{before}«{word}»{after}");
        let is_right = error.code() == code && marked.lines().any(|it| it == line);
        writeln!(if is_right { &mut texts } else { &mut wrong }, "{line}\n  {error}\n").unwrap();
    }
    assert!(wrong.is_empty(), "{wrong}");
    insta::assert_snapshot!(texts);
}

#[test]
fn formulas_that_blow_up_are_refused() {
    let chain = |count, line: fn(usize) -> String| (0..count).map(line).collect::<String>();
    let doubled = chain(60, |at| format!("let f{}(x) = f{at}(x) + f{at}(x)\n", at + 1));
    let squared = chain(8, |at| format!("let f{}(x) = f{at}(f{at}(x))\n", at + 1));
    let long = chain(500, |at| format!("let a{} = a{at} + 1\n", at + 1));
    let texts = [
        format!("let f0(x) = x\n{doubled}"),
        format!("let f0(x) = x + x\n{squared}"),
        format!("let a0 = shop.gem\n{long}"),
        format!("rate r: floor(gem{}) gold -> gem", " / level".repeat(10_000)),
        format!("rate r: ({}1) gold -> gem", "if gem > 0 then 1 else ".repeat(10_000)),
        "rate r: (sum gem for n in 1..200000) gold -> gem".to_owned(),
        format!("rate r: {}gem{} gold -> gem", "ceil(sqrt(".repeat(15), "))".repeat(15)),
        format!("rate r: gold -> gem choose {}z in 1..2", "n in 1..2, ".repeat(9)),
    ];
    for text in texts {
        let error = try_read(&format!("{HEAD}{text}")).err();
        assert_eq!(error.as_ref().map(|it| it.code()), Some("too-large"), "{error:?}");
    }
}
