//! No audit of a random model with formulas and time is refuted by play on the naive machine.

mod games;
mod player;

use std::{
    collections::BTreeMap,
    panic::{AssertUnwindSafe, catch_unwind},
};

use fastrand::Rng;
use multiagent_audit::{Conclusion, Report, Request, Targets, audit};
use multiagent_claims::Evidence;
use multiagent_evidence::{
    Digits, Document, Played, Premises, Review, Verdict,
    document::{Allow, Good},
};
use multiagent_kernel::{Budget, Integer, Quantity, Ratio, SlotId, Step, Unwatched};
use multiagent_model::Model;
use multiagent_testkit::{Shape, State, random_document, to_econ};

use self::player::Player;

const DAY: u32 = 86_400_000;

type Tally = BTreeMap<&'static str, u64>;

fn budget() -> Budget<'static> {
    Budget { states: 2_000, ..Budget::new(&Unwatched) }
}

fn audited(model: &Model, closed: bool) -> Report<'_> {
    let target = model.rules().sum().map(|(sum, _)| sum).or(model.currency()).unwrap();
    let currencies = [model.names().asset("gold").unwrap()].into();
    let request = Request {
        targets: Targets::One(target, None),
        premises: Premises { currencies, closed, ..Premises::default() },
        review: Review::Reviewed,
        baseline: Default::default(),
    };
    audit(model, request, &budget()).unwrap()
}

fn allowing(mut document: Document, each_day: Quantity) -> Document {
    let good = Good { of: None, asset: "gold".to_owned(), amount: Digits(each_day) };
    document.allow = vec![Allow { good, per: Digits(DAY.into()) }];
    document
}

/// Replays a set-up and some passes, unless they are long, and gives the state before and after each.
fn passes<'a>(
    (model, player): (&'a Model, &Player<'a>),
    needs: &BTreeMap<SlotId, Integer>,
    [setup, pass]: [&Played; 2],
    times: usize,
) -> Vec<State<'a>> {
    if Step::firings(&setup.steps) + Step::firings(&pass.steps) * times > 3_000u32.into() {
        return Vec::new();
    }
    let mut state = player.machine.opening();
    for (&slot, amount) in needs {
        let account = model.account_name(model.rules().slot(slot).account);
        state.add((account, &model.asset_of(slot).unwrap().name), amount.clone());
    }
    let start = player.replay(model, state, &setup.steps);
    let mut states = vec![start];
    (0..times).for_each(|at| states.push(player.replay(model, states[at].clone(), &pass.steps)));
    states
}

/// Whatever a report says can be played, the naive machine plays.
fn check_findings<'a>(report: &Report, place @ (model, player): (&'a Model, &Player<'a>)) {
    let findings = &report.targets[0].findings;
    let gain = |pair: &[State<'a>]| player.worth(&pair[1]) - player.worth(&pair[0]);
    for listed in &report.loops {
        let found = &listed.found;
        let times = if found.certificate.is_some() { 12 } else { 1 };
        let states = passes(place, &found.needs, [&found.setup, &found.pass], times);
        for (at, pair) in
            states.windows(2).enumerate().filter(|_| listed.target == findings.subject().2)
        {
            assert!(at > 0 || gain(pair) == found.pass.gain, "{found:?}");
            assert!(found.certificate.is_none() || gain(pair) >= found.gain, "{found:?}");
        }
    }
    for pair in passes(place, &BTreeMap::new(), [&Played::default(), findings.best()], 1).windows(2)
    {
        assert_eq!(gain(pair), findings.best().gain);
    }
    for (allowed, routine) in
        report.allowed().iter().filter_map(|it| Some((it, it.excess.as_ref()?)))
    {
        for pair in passes(place, &routine.needs, [&routine.setup, &routine.pass], 4).windows(2) {
            let gain = match model.asset_of(allowed.target) {
                Some(_) => {
                    pair[1].balance(("player", "gold")) - pair[0].balance(("player", "gold"))
                }
                None => gain(pair),
            };
            let elapsed = &pair[1].calendar.now - &pair[0].calendar.now;
            assert!(Ratio::from(gain) > &allowed.pace * elapsed, "{routine:?}");
        }
    }
}

/// Whatever a report says cannot be played, the player fails to play.
fn check_proofs(report: &Report, player: &Player) {
    let findings = &report.targets[0].findings;
    if let Some(bound) = findings.bound() {
        assert!(
            player.highest <= *bound,
            "{} is gained, past the bound of {bound}",
            player.highest
        );
        assert_eq!(player.outruns(Some(&Ratio::ZERO), true), None, "the gain has no end");
    }
    let is_proved = matches!(findings.verdict(), Verdict::Bounded | Verdict::Fair);
    if is_proved && report.loops.is_empty() || report.conclusion() == Conclusion::Clear {
        assert_eq!(player.outruns(None, false), None, "a loop is left");
    }
    for allowed in report.allowed().iter().filter(|it| it.target == findings.subject().2) {
        let Some((most, _)) = &allowed.most else { continue };
        assert_eq!(player.outruns(Some(most), true), None, "it earns over {most} a millisecond");
    }
}

/// It gives the most that gold is proved to gain in a day.
fn check(document: Document, rng: &mut Rng, tally: &mut Tally) -> Option<Integer> {
    let model = Model::new(document).unwrap();
    let report = audited(&model, rng.bool());
    let player = Player::new(model.document(), rng);
    check_findings(&report, (&model, &player));
    check_proofs(&report, &player);
    let inquiry = report.further.as_ref().map(|further| &further.inquiry);
    let file = Evidence::of_inquiry(&report.targets[0].findings, inquiry).to_json();
    Evidence::from_json(&file).unwrap().verify(&budget()).unwrap();

    let kind = match report.conclusion() {
        Conclusion::Clear if report.allowed().is_empty() => "clear",
        Conclusion::Clear => "allowed",
        Conclusion::Finding => "finding",
        Conclusion::Undecided if player.outruns(None, false).is_some() => "undecided, with a loop",
        Conclusion::Undecided => "undecided",
    };
    *tally.entry(kind).or_default() += 1;
    Some((&report.allowed().first()?.most.as_ref()?.0 * Integer::from(DAY)).ceil())
}

/// Each model with time is also audited with an allowance, and again with the least that is proved.
/// `MODELS=5000 cargo test --release` tries more, and `FIRST` gives the first seed.
fn check_all(usual: u64, make: impl Fn(u64, &mut Rng) -> Document) -> Tally {
    let number = |name, usual| std::env::var(name).map_or(usual, |it| it.parse().unwrap());
    let (mut tally, mut failed) = (Tally::new(), Vec::new());
    for seed in (number("FIRST", 0)..).take(number("MODELS", usual) as usize) {
        let rng = &mut Rng::with_seed(!seed);
        let document = make(seed, rng);
        let outcome = catch_unwind(AssertUnwindSafe(|| {
            check(document.clone(), rng, &mut tally);
            if document.rates.iter().any(|rate| rate.is_timed()) {
                let most = check(allowing(document.clone(), 1_000_000u32.into()), rng, &mut tally);
                if let Some(Ok(near)) = most.map(|most| (most - rng.u8(..=1)).try_into()) {
                    check(allowing(document.clone(), near), rng, &mut tally);
                }
            }
        }));
        if outcome.is_err() {
            eprintln!("That was seed {seed}:\n{}", to_econ(&document));
            failed.push(seed);
        }
    }
    println!("{tally:?}");
    assert_eq!(failed, [0; 0]);
    tally
}

#[test]
fn games_near_break_even_get_true_reports() {
    let tally = check_all(30, |_, rng| crate::ladder::model(&games::game(rng)).document().clone());
    assert!(
        ["clear", "allowed", "finding"].iter().all(|kind| tally.contains_key(kind)),
        "{tally:?}"
    );
}

#[test]
fn models_that_make_no_sense_get_true_reports() {
    let tally = check_all(40, |seed, _| {
        random_document(seed, &if seed % 2 == 0 { Shape::varying() } else { Shape::timed() })
    });
    assert!(
        ["clear", "allowed", "finding"].iter().all(|kind| tally.contains_key(kind)),
        "{tally:?}"
    );
}
