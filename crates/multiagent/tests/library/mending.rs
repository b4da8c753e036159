//! Mending, baselines, and audits with no single target.

use multiagent::{
    AuditOptions, AuditReport, Baseline, Conclusion, File, Limits, Model, Rate, ReadOptions,
    SurveyOptions, TargetReport, Verdict, audit, survey, verify,
};

fn tables(prices: &str, recipes: &str) -> Model {
    let files = [File::new("prices.csv", prices), File::new("recipes.csv", recipes)];
    Model::read(files, &ReadOptions::new().start("10000").unlimited_stock()).unwrap().reviewed()
}

fn econ(rules: &str) -> Model {
    let lines: Vec<_> = rules.split(';').map(str::trim).collect();
    Model::read([File::new("rules.econ", lines.join("\n"))], &ReadOptions::new())
        .unwrap()
        .reviewed()
}

fn run(model: &Model) -> AuditReport {
    audit(model, &AuditOptions::new()).unwrap()
}

const PRICES: &str =
    "item,buy,sell\ngem,100,\nwood,2,\nring,,110\ncrown,,320\nstaff,,205\nchair,,9\n";
const RECIPES: &str = "recipe,inputs,outputs\nset,gem,ring\nforge,3 gem,crown\n\
    carve,2 gem + wood,staff\njoin,4 wood,chair\n";

#[test]
fn loops_that_share_a_faulty_price_are_mended_by_one_change() {
    let report = run(&tables(PRICES, RECIPES));
    let mend = report.mend(&Limits::new()).unwrap().unwrap();
    let [gem, chair] = mend.changes() else { panic!("{:?}", mend.changes()) };
    assert_eq!(
        (gem.fix().rate(), gem.fix().location().map(|at| at.line()), gem.loops().len()),
        ("buy(gem)", Some(2), 1)
    );
    let [gems, _] = report.loops() else { panic!("{:?}", report.loops()) };
    assert_eq!((gems.cause(), gems.payer()), ("buy(gem)", "sell(crown)"));
    assert_eq!(gems.also_pays().collect::<Vec<_>>(), ["sell(ring)", "sell(staff)"]);
    assert!(*gem.fix().to() == -110 && *chair.fix().to() == 8);
    assert!(mend.is_proved() && mend.verdict() == Verdict::Bounded);
    let expected = PRICES.replace("gem,100", "gem,110").replace(",,9", ",,8");
    assert_eq!(
        mend.files(),
        [File::new("prices.csv", expected), File::new("recipes.csv", RECIPES)]
    );
}

#[test]
fn a_loop_that_hid_behind_the_same_payer_is_mended_too() {
    let model = Model::builder()
        .currency("gold")
        .assets(["ore", "dust"])
        .holds(100, "gold")
        .rate(Rate::new("buy").consume(9, "gold").produce(1, "ore"))
        .rate(Rate::new("pan").consume(1, "gold").produce(1, "dust"))
        .rate(Rate::new("press").consume(4, "dust").produce(1, "ore"))
        .rate(Rate::new("sell").consume(1, "ore").produce(10, "gold"))
        .build()
        .unwrap();
    let report = run(&model);
    assert_eq!(report.loops()[0].rates().collect::<Vec<_>>(), ["buy", "sell"]);
    let mend = report.mend(&Limits::new()).unwrap().unwrap();
    assert!(mend.is_proved() && mend.files().is_empty());
    assert_eq!(
        mend.changes().iter().map(|it| it.fix().to().to_i128()).collect::<Vec<_>>(),
        [Some(4)]
    );
}

#[test]
fn a_model_with_no_loop_has_nothing_to_mend() {
    let model = tables("item,buy,sell\ngem,100,90\n", "recipe,inputs,outputs\nset,gem,ring\n");
    assert!(run(&model).mend(&Limits::new()).unwrap().is_none());
}

fn against(baseline: &Baseline, prices: &str, recipes: &str) -> (Conclusion, Vec<String>) {
    let report =
        audit(&tables(prices, recipes), &AuditOptions::new().baseline(baseline.clone())).unwrap();
    assert!(verify(report.evidence(), &Limits::new()).unwrap().is_valid());
    let new = report.loops().iter().filter(|found| !found.is_accepted());
    (report.conclusion(), new.map(|found| found.rates().collect::<Vec<_>>().join(" ")).collect())
}

#[test]
fn a_baseline_accepts_its_loops_in_any_order_while_they_gain_no_more() {
    let baseline = Baseline::of(run(&tables(PRICES, RECIPES)).loops());
    let mut rows: Vec<_> = RECIPES.lines().collect();
    rows[1..].reverse();
    let ring_at = |price| against(&baseline, &PRICES.replace("110", price), &rows.join("\n"));
    for price in ["110", "110.00", "109.50", "101"] {
        assert_eq!(ring_at(price), (Conclusion::Clear, vec![]), "{price}");
    }
    for price in ["110.01", "41100"] {
        assert_eq!(ring_at(price), (Conclusion::Finding, vec!["buy(gem) sell(ring) set".into()]));
    }
}

#[test]
fn a_way_that_a_baseline_lacks_is_new_even_if_it_pays_less() {
    let baseline = Baseline::of(run(&tables(PRICES, RECIPES)).loops());
    let recipes = format!("{RECIPES}fake,54 wood,ring\n");
    let judged = against(&baseline, PRICES, &recipes);
    assert_eq!(judged, (Conclusion::Finding, vec!["buy(wood) fake sell(ring)".into()]));
    let renewed = run(&tables(PRICES, &recipes)).baseline(&Limits::new()).unwrap();
    assert_eq!(against(&renewed, PRICES, &recipes), (Conclusion::Clear, vec![]));
}

#[test]
fn a_baseline_fails_on_a_new_payer_and_on_a_better_way_to_an_old_one() {
    let baseline = Baseline::of(run(&tables(PRICES, RECIPES)).loops());
    let judged = against(&baseline, &PRICES.replace("wood,2,", "wood,2,3"), RECIPES);
    assert_eq!(judged, (Conclusion::Finding, vec!["buy(wood) sell(wood)".into()]));
    // The shortest loop through `sell(ring)` is still the accepted one.
    let judged = against(&baseline, PRICES, &format!("{RECIPES}fake,5 wood,ring\n"));
    assert_eq!(judged, (Conclusion::Finding, vec!["buy(wood) fake sell(ring)".into()]));
}

fn judged(old: &str, more: &str) -> AuditReport {
    let options = AuditOptions::new().baseline(Baseline::of(run(&econ(old)).loops()));
    let report = audit(&econ(&format!("{old}; {more}")), &options).unwrap();
    assert!(verify(report.evidence(), &Limits::new()).unwrap().is_valid());
    report
}

#[test]
fn a_baseline_fails_on_a_loop_that_only_an_accepted_one_can_pay_for() {
    let old = "currency gold; asset ore, fame, gem; account player: 10 gold;
               rate buy: 2 gold -> ore; rate sell: ore -> 3 gold + fame";
    for (more, rates) in [
        ("rate bulk: 500000 gold -> 500000 ore", "bulk sell"),
        ("rate favour: gold -> ore keep 90000 fame", "favour sell"),
        ("rate cut: 500000 gold -> gem; rate pawn: gem -> 500001 gold", "cut pawn"),
        ("rate bet: 500000 gold -> one of { 1: 800000 ore, 1: nothing }", "bet sell"),
    ] {
        let report = judged(old, more);
        let new = report.loops().iter().filter(|found| !found.is_accepted());
        let new: Vec<_> = new.map(|found| found.rates().collect::<Vec<_>>().join(" ")).collect();
        assert_eq!((report.conclusion(), new), (Conclusion::Finding, vec![rates.into()]), "{more}");
    }
    assert_eq!(judged(old, "rate bulk: 500000 gold -> 1000 ore").conclusion(), Conclusion::Clear);
}

#[test]
fn beside_an_accepted_endless_loop_more_money_to_start_shows_nothing_new() {
    let (mut rng, mut seen) = (fastrand::Rng::with_seed(7), [0; 2]);
    for _ in 0..150 {
        let mut rate = |name| {
            let mut side = |most| {
                let asset = rng.choice(["gold", "gold", "ore", "gem"]).unwrap();
                format!("{} {asset}", rng.u32(1..most) * rng.choice([1, 100, 100]).unwrap())
            };
            format!("rate r{name}: {} -> {}", side(30), side(12))
        };
        let more = [rate(0), rate(1), rate(2)].join("; ");
        let [poor, rich] = [10, 1_000_000].map(|start| {
            let old = format!(
                "currency gold; asset ore, gem; account player: {start} gold;
                 rate buy: 2 gold -> ore; rate sell: ore -> 3 gold"
            );
            judged(&old, &more).conclusion()
        });
        assert_eq!(poor, rich, "{more}");
        seen[usize::from(poor == Conclusion::Clear)] += 1;
    }
    assert!(seen.iter().all(|&count| count > 20), "{seen:?}");
}

#[test]
fn a_loop_that_the_start_cannot_pay_for_says_how_much_more_it_needs() {
    let shop = |start| {
        econ(&format!(
            "currency gold; asset gem, ring, ghost; account player: {start} gold;
             rate buy: 1000 gold -> gem; rate set: 2 gem -> ring; rate sell: ring -> 2200 gold;
             rate haunt: ghost -> 9 gold"
        ))
    };
    for start in [100, 1999] {
        let report = run(&shop(start));
        assert_eq!(
            (report.conclusion(), report.verdict()),
            (Conclusion::Finding, Verdict::Bounded)
        );
        assert_eq!(*report.loops()[0].needs()[0].amount(), 2000 - start);
        let closed = audit(&shop(start), &AuditOptions::new().closed(true)).unwrap();
        assert_eq!(closed.conclusion(), Conclusion::Clear);
        assert_eq!(serde_json::json!(closed)["unobtainable"], serde_json::json!(["ghost"]));
    }
    assert_eq!(run(&shop(2000)).verdict(), Verdict::Unbounded);
}

#[test]
fn a_baseline_names_the_loops_that_are_gone() {
    let first = run(&tables(PRICES, RECIPES));
    let options = AuditOptions::new().baseline(Baseline::of(first.loops()));
    let report = audit(&tables(&PRICES.replace(",,9", ",,8"), RECIPES), &options).unwrap();
    let chair = first.loops().iter().find(|found| found.payer() == "sell(chair)").unwrap();
    assert_eq!(
        (report.conclusion(), &serde_json::json!(report)["stale"]),
        (Conclusion::Clear, &serde_json::json!([chair.id()]))
    );
}

#[test]
fn a_baseline_reads_from_its_own_file_and_from_a_report() {
    let report = run(&tables("item,buy,sell\ngem,1,2\n", "recipe,inputs,outputs\nset,gem,ring\n"));
    let baseline = Baseline::of(report.loops());
    for text in [baseline.to_json(), serde_json::to_string(&report).unwrap()] {
        assert_eq!(Baseline::read(&File::new("known.json", text)).unwrap(), baseline);
    }
    let error = |text: &str| Baseline::read(&File::new("known.json", text)).unwrap_err();
    assert_eq!(error(r#"{"schemaVersion": 3}"#).code(), "unknown-version");
    let broken = error("{\"schemaVersion\": 1,\n \"loops\": [7]}");
    assert_eq!(
        (broken.code(), broken.file(), broken.line()),
        ("bad-baseline", Some("known.json"), Some(2))
    );
}

fn surveyed(model: &Model) -> AuditReport {
    let report = survey(model, &SurveyOptions::new()).unwrap();
    let verified = verify(report.evidence(), &Limits::new()).unwrap();
    let claim = &serde_json::json!(verified)["claim"];
    assert_eq!(claim["cleared"], serde_json::json!(report.cleared()));
    let audited = claim["audits"].as_array().unwrap().iter().map(|audit| &audit["target"]);
    let shown: Vec<_> = audited.chain(claim["grows"].as_array().unwrap()).collect();
    assert!(
        report.targets().iter().all(|target| shown.iter().any(|name| *name == target.target()))
    );
    report
}

fn growing(report: &AuditReport) -> Vec<&str> {
    let audits = report.targets().iter().filter(|audit| audit.verdict() == Verdict::Unbounded);
    audits.map(TargetReport::target).collect()
}

const BLAZE: &str = "asset powder, rod, lamp, sand, glass, key, lit;
    account player: 4 powder + 9 sand;
    rate compress: 4 powder -> rod; rate grind: rod -> 5 powder; rate build: 2 rod -> lamp;
    rate melt: sand -> glass; rate smash: glass -> sand; rate copy: key -> 2 key;
    rate light: nothing -> lit when lit == 0; rate douse: lit -> nothing";

#[test]
fn with_no_currency_every_asset_that_can_grow_is_found_and_the_rest_are_cleared() {
    let report = surveyed(&econ(BLAZE));
    assert_eq!(
        (report.conclusion(), growing(&report)),
        (Conclusion::Finding, vec!["powder", "rod", "lamp"])
    );
    assert_eq!(report.cleared(), ["sand", "glass", "key", "lit"]);
    let mend = report.mend(&Limits::new()).unwrap().unwrap();
    assert!(mend.is_proved() && mend.changes().len() == 1, "{:?}", mend.changes());
}

#[test]
fn with_no_duplication_one_proof_clears_every_asset() {
    let report = surveyed(&econ(&BLAZE.replace("5 powder", "4 powder")));
    assert_eq!((report.verdict(), report.conclusion()), (Verdict::Bounded, Conclusion::Clear));
    assert_eq!((report.targets().len(), report.cleared().len()), (0, 7));
    let mined = surveyed(&econ(
        &(BLAZE.replace("5 powder", "4 powder") + "; intended rate dig: nothing -> sand"),
    ));
    assert_eq!((mined.verdict(), mined.conclusion()), (Verdict::Fair, Conclusion::Clear));
}

#[test]
fn a_survey_that_is_stopped_clears_nothing() {
    let options =
        SurveyOptions::new().limits(Limits::new().watch(|_| Err(multiagent::Stop::Interrupt)));
    let report = survey(&econ(BLAZE), &options).unwrap();
    assert_eq!((report.verdict(), report.conclusion()), (Verdict::Unknown, Conclusion::Undecided));
    assert_eq!(
        (serde_json::json!(report)["unsettled"].as_array().unwrap().len(), report.cleared().len()),
        (7, 0)
    );
}

#[test]
fn each_of_several_currencies_is_audited() {
    let prices = "item,buy,sell,currency\nore,5,4,gold\nrune,2,3,gems\n";
    let report = surveyed(&tables(prices, "recipe,inputs,outputs\nsmelt,ore,bar\n"));
    assert_eq!((report.targets().len(), growing(&report)), (2, vec!["gems"]));
}
