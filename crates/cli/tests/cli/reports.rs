//! What a person reads. After a change of wording, run with `INSTA_UPDATE=always` and read the diff.

use insta::assert_snapshot;

use crate::Desk;

/// Some commands, each with what it printed.
fn transcript(desk: &Desk, lines: &[&str]) -> String {
    let run = |line: &&str| {
        let ran = desk.run(line);
        format!("$ multiagent {line}\n{}{}[exit {}]\n", ran.stdout, ran.stderr, ran.code)
    };
    lines.iter().map(run).collect::<Vec<_>>().join("\n")
}

#[test]
fn each_verdict_leads_its_report() {
    let lines = [
        "audit shop.econ --reviewed",
        "audit gift.econ --reviewed --max-gain 5",
        "audit gift.econ",
        "audit timed.econ --reviewed",
        "audit wages.econ --reviewed",
        "audit gift.econ --reviewed --max-seconds 0",
    ];
    assert_snapshot!(transcript(&Desk::new(), &lines));
}

#[test]
fn a_loop_shows_its_set_up_and_its_leftovers() {
    let desk = Desk::new();
    let club = "currency eur decimals 2\nasset card, crate, box\naccount player: 20 eur\n\
                rate join: 5 eur -> card\nrate buy: 1.50 eur -> crate keep card\n\
                rate sell: crate -> 1.75 eur + 2 box\n";
    desk.write("club.econ", club);
    assert_snapshot!(transcript(&desk, &["audit club.econ --reviewed"]));
}

#[test]
fn a_loop_through_an_intended_rate_leads_a_fair_verdict() {
    let desk = Desk::new();
    let mine = "currency gold\nasset pick, ore\naccount player: 5 gold\nrate buy: 3 gold -> pick\n\
                intended rate mine: pick -> 2 ore\nrate sell: ore -> 2 gold\n";
    desk.write("mine.econ", mine);
    assert_snapshot!(transcript(&desk, &["audit mine.econ --reviewed"]));
}

#[test]
fn an_unknown_verdict_shows_what_an_unplayed_mix_lacks() {
    let desk = Desk::new();
    desk.write("guilds.econ", include_str!("../cases/trap-rival-guilds.econ"));
    assert_snapshot!(transcript(&desk, &["audit guilds.econ --reviewed --max-states 1"]));
}

#[test]
fn a_stockpile_is_a_finding_with_no_loop_and_its_evidence_says_so() {
    let desk = Desk::new();
    let farm = "currency gold\nasset seed, city\naccount player: seed\n\
                rate farm: seed -> 2 seed when city == 0\nrate leave: nothing -> city\n\
                rate sell: seed -> 3 gold keep city\n";
    desk.write("farm.econ", farm);
    let lines = ["audit farm.econ --reviewed --target gold --evidence e.json", "verify e.json"];
    let shown = transcript(&desk, &lines);
    for line in [
        "Unlimited gold: goods can be piled up without end, and sold afterwards.",
        "for any N, these stages gain N × 3 gold",
        "Replayed and certified",
        "[exit 1]",
        "Valid evidence: gold is unlimited.",
    ] {
        assert!(shown.contains(line), "{line}\n{shown}");
    }
}

#[test]
fn a_search_says_what_it_covered() {
    let lines = [
        "search shop.econ --reviewed --depth 11 --min-gain 5",
        "search gift.econ --reviewed --depth 2 --min-gain 6",
        "search timed.econ --reviewed --depth 6 --highest",
        "search gift.econ --reviewed --depth 9 --highest --max-states 2",
    ];
    assert_snapshot!(transcript(&Desk::new(), &lines));
}

#[test]
fn verify_says_just_what_was_proved() {
    let desk = Desk::new();
    desk.run("audit shop.econ --reviewed --evidence loop.json");
    desk.run("audit gift.econ --reviewed --evidence bound.json");
    desk.run("audit gift.econ --evidence provisional.json");
    desk.run("search gift.econ --reviewed --depth 2 --highest --evidence search.json");
    desk.write("forged.json", desk.read("loop.json").replace("\"gain\": \"5\"", "\"gain\": \"6\""));
    let files = ["loop", "bound", "provisional", "search", "forged"];
    let lines = files.map(|file| format!("verify {file}.json"));
    assert_snapshot!(transcript(&desk, &lines.each_ref().map(String::as_str)));
}

#[test]
fn verify_says_what_evidence_with_no_inquiry_leaves_out() {
    let desk = Desk::new();
    desk.write("fair.json", include_str!("../../../audit/tests/samples/fair.json"));
    let said = desk.run("verify fair.json").stdout;
    assert!(said.contains("Exempt   loops that need more than the start"), "{said}");
}

#[test]
fn check_and_review_show_the_version() {
    let lines = ["check timed.econ", "review timed.econ", "check timed.econ"];
    assert_snapshot!(transcript(&Desk::new(), &lines));
}

#[test]
fn many_loops_and_long_plans_are_abridged_unless_all_is_asked_for() {
    let desk = Desk::new();
    let rows: String = (0..40).map(|at| format!("item{at},1,2\n")).collect();
    desk.write("prices.csv", format!("item,buy,sell\n{rows}"));
    let many = "audit prices.csv --start 9 --stock unlimited";
    let abridged = desk.run(many).stdout;
    assert!(abridged.contains("Loop 28 ") && abridged.contains("… and 12 more loops"));
    assert_eq!(desk.run(&format!("{many} --all")).stdout.matches("× sell(").count(), 40);

    let links: String =
        (0..30).map(|at| format!("asset p{at}\nrate step{at}: p{at} -> p{}\n", at + 1)).collect();
    desk.write("chain.econ", format!("currency p30\naccount player: p0\n{links}"));
    let long = "search chain.econ --depth 30 --highest";
    let abridged = desk.run(long).stdout;
    assert!(abridged.contains("… 14 more lines") && abridged.contains("× step29"));
    assert_eq!(desk.run(&format!("{long} --all")).stdout.matches("× step").count(), 30);
}

#[test]
fn an_audit_says_whose_gold_it_means_and_what_nothing_gives() {
    let desk = Desk::new();
    desk.write("m.econ", "currency gold\nasset key\naccount bank\naccount me\nrate r: key -> gold");
    let shown = desk.run("audit m.econ --reviewed").stdout;
    assert!(shown.contains("that of bank, the first account"), "{shown}");
    assert!(shown.contains("some rates never fire, as nothing gives key\n"), "{shown}");
    assert!(!desk.run("audit shop.econ").stdout.contains("first account"));
}
