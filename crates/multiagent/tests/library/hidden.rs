//! No loop hides from the audit, whatever stands between the start and it.

use fastrand::Rng;
use multiagent::{
    AuditOptions, AuditReport, Conclusion, File, Limits, Loop, Model, ReadOptions, audit, verify,
};

/// What a loop is hidden behind.
#[derive(Clone, Copy, Debug)]
enum Screen {
    Capital,
    FoundItem,
    Time,
    Stock,
    Purse,
    OtherPlayer,
}

/// A random economy that is fair by construction: each good has a worth, and no rate adds any.
struct Economy {
    worth: Vec<u64>,
    prices: String,
    recipes: String,
    rules: String,
}

impl Economy {
    fn new(rng: &mut Rng) -> Self {
        let worth: Vec<_> = (0..rng.usize(3..9)).map(|_| rng.u64(2..40)).collect();
        let mut prices = "item,buy,sell\n".to_owned();
        for (good, &worth) in worth.iter().enumerate() {
            let buy = if good == 0 { worth } else { worth + rng.u64(..4) };
            prices += &format!("g{good},{buy},{}\n", rng.u64(1..=worth));
        }
        let mut recipes = "recipe,inputs,outputs\n".to_owned();
        for recipe in 0..rng.usize(1..8) {
            let goods = rng.choose_multiple(0..worth.len(), 3);
            let (first, second, made) = (goods[0], goods[1], goods[2]);
            let count = rng.u64(1..4);
            let needed = (count * worth[made]).div_ceil(worth[first]);
            recipes += &format!("r{recipe},{needed} g{first} + g{second},{count} g{made}\n");
        }
        let rules = format!("currency gold\naccount player: {} gold\n", rng.u64(100..200));
        Self { worth, prices, recipes, rules }
    }

    /// Adds a trade behind a screen. It gives back what it costs, and the `margin`.
    fn plant(&mut self, screen: Screen, margin: u64, rng: &mut Rng) {
        let (cost, many) = (self.worth[0], rng.u64(3..50));
        let pay = cost + margin;
        match screen {
            Screen::Capital => {
                let count = 1_000 * many;
                self.prices += &format!("prize,,{}\n", cost * count + margin);
                self.recipes += &format!("plant,{count} g0,prize\n");
            }
            Screen::FoundItem => {
                self.prices += &format!("prize,,{pay}\nmould,,\n");
                self.recipes += "plant,mould + g0,mould + prize\n";
            }
            Screen::Time => {
                self.prices += &format!("prize,,{pay}\n");
                self.rules += "asset minutes\nintended rate clock: nothing -> minutes\n";
                self.rules += &format!("rate plant: g0 + {many} minutes -> prize\n");
            }
            Screen::Stock => {
                self.prices += &format!("prize,,{pay}\n");
                self.rules += &format!("account trader: {many} prize\n");
                self.rules += &format!("rate plant: {cost} gold + trader.prize -> prize\n");
            }
            Screen::Purse => {
                self.rules += &format!("account trader: {} gold\n", pay * many);
                self.rules += &format!("rate plant: g0 + {pay} trader.gold -> {pay} gold\n");
            }
            Screen::OtherPlayer => {
                self.rules += &format!(
                    "account friend: {cost} gold\nplayers player, friend\nasset prize\n\
                     rate order by friend: {cost} friend.gold -> friend.prize\n\
                     rate plant by friend: friend.prize -> {pay} friend.gold\n"
                );
            }
        }
    }

    fn model(&self) -> Model {
        let files = [
            File::new("rules.econ", &*self.rules),
            File::new("prices.csv", &*self.prices),
            File::new("recipes.csv", &*self.recipes),
        ];
        Model::read(files, &ReadOptions::new().unlimited_stock()).unwrap().reviewed()
    }

    fn text(&self) -> String {
        [&*self.rules, &self.prices, &self.recipes].join("\n")
    }
}

pub(crate) fn audited(model: &Model, options: &AuditOptions) -> AuditReport {
    let report = audit(model, options).unwrap();
    let verified = verify(report.evidence(), &Limits::new()).unwrap();
    assert!(verified.is_valid(), "{:?}", verified.reason());
    report
}

fn planted(screen: Screen, seed: u64, margin: u64) -> Economy {
    let mut rng = Rng::with_seed(seed);
    let mut economy = Economy::new(&mut rng);
    economy.plant(screen, margin, &mut rng);
    economy
}

/// The planted loop is listed with what hides it, and the same economy at break-even is clear.
fn assert_found(screen: Screen, shows_screen: impl Fn(&Loop) -> bool) {
    for seed in 0..std::env::var("MODELS").map_or(20, |count| count.parse().unwrap()) {
        let fair = planted(screen, seed, 0);
        let report = audited(&fair.model(), &AuditOptions::new());
        assert_eq!(report.conclusion(), Conclusion::Clear, "seed {seed}:\n{}", fair.text());

        let rigged = planted(screen, seed, 1 + seed % 3);
        let report = audited(&rigged.model(), &AuditOptions::new());
        let is_planted = |found: &Loop| found.rates().any(|rate| rate == "plant");
        assert!(
            report.conclusion() == Conclusion::Finding
                && report.loops().iter().all(is_planted)
                && report.loops().iter().any(&shows_screen),
            "seed {seed}:\n{}\n{report:?}",
            rigged.text()
        );
    }
}

fn needs(found: &Loop, asset: &str) -> bool {
    found.needs().iter().any(|good| good.asset() == asset)
}

fn is_limited_by(found: &Loop, slot: (&str, &str)) -> bool {
    found.limited_by().iter().any(|good| (good.account(), good.asset()) == slot)
}

#[test]
fn a_loop_that_needs_more_capital_is_found() {
    assert_found(Screen::Capital, |found| needs(found, "gold"));
}

#[test]
fn a_loop_that_needs_a_found_item_is_found() {
    assert_found(Screen::FoundItem, |found| needs(found, "mould"));
}

#[test]
fn a_loop_that_only_time_limits_is_found() {
    assert_found(Screen::Time, |found| is_limited_by(found, ("player", "minutes")));
}

#[test]
fn a_loop_that_only_stock_limits_is_found() {
    assert_found(Screen::Stock, |found| is_limited_by(found, ("trader", "prize")));
}

#[test]
fn a_loop_that_empties_a_purse_is_found() {
    assert_found(Screen::Purse, |found| is_limited_by(found, ("trader", "gold")));
}

#[test]
fn a_loop_that_pays_another_player_is_found() {
    assert_found(Screen::OtherPlayer, |found| found.target() == "friend.gold");
}

#[test]
fn each_kind_of_loop_has_its_own_excuse() {
    let conclusion = |screen, options: AuditOptions| {
        audited(&planted(screen, 0, 1).model(), &options).conclusion()
    };
    let options = AuditOptions::new;
    for (screen, excuse) in [
        (Screen::Capital, options().closed(true)),
        (Screen::FoundItem, options().closed(true)),
        (Screen::Stock, options().max_gain(50)),
        (Screen::Purse, options().max_gain(50)),
        (Screen::OtherPlayer, options().target("gold")),
    ] {
        assert_eq!(conclusion(screen, excuse), Conclusion::Clear, "{screen:?}");
    }
    for (screen, no_excuse) in [
        (Screen::Capital, options().max_gain(50)),
        (Screen::Stock, options().max_gain(2)),
        (Screen::Time, options().closed(true)),
        (Screen::Time, options().max_gain(50)),
    ] {
        assert_eq!(conclusion(screen, no_excuse), Conclusion::Finding, "{screen:?}");
    }
}

#[test]
fn a_baseline_accepts_each_kind_of_loop_until_it_gains_more() {
    use Screen::*;
    for screen in [Capital, FoundItem, Time, Stock, Purse, OtherPlayer] {
        for seed in 0..3 {
            let model = |margin| planted(screen, seed, margin).model();
            let baseline = audit(&model(2), &AuditOptions::new()).unwrap().baseline(&Limits::new());
            let options = AuditOptions::new().baseline(baseline.unwrap());
            let conclusions = [1, 2, 3].map(|it| audited(&model(it), &options).conclusion());
            let due = [Conclusion::Clear, Conclusion::Clear, Conclusion::Finding];
            assert_eq!(conclusions, due, "{screen:?}, seed {seed}");
        }
    }
}

#[test]
fn a_proved_mend_holds_for_a_richer_start() {
    let shop = |start: &str, prices: &File| {
        let options = ReadOptions::new().start(start).unlimited_stock();
        Model::read([prices.clone()], &options).unwrap().reviewed()
    };
    let prices = File::new("prices.csv", "item,buy,sell\nore,10,11\nship,6000,6500\n");
    let report = audit(&shop("1000", &prices), &AuditOptions::new()).unwrap();
    let mend = report.mend(&Limits::new()).unwrap().unwrap();
    assert!(mend.is_proved() && mend.changes().len() == 2);
    let richer = audited(&shop("6000", &mend.files()[0]), &AuditOptions::new().closed(true));
    assert_eq!(richer.conclusion(), Conclusion::Clear);
}
