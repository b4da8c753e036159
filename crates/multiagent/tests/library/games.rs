//! The example games, and what players can and cannot learn.

use std::{
    collections::{HashMap, HashSet},
    sync::Mutex,
};

use multiagent::{
    Amount, Economy, Exchange, ExploreOptions, File, Format, Limits, Mcts, Model, Player, Policy,
    Rate, ReadOptions, SimulateOptions, SimulateReport, Snapshot, View, convert, explore, simulate,
};

use crate::{json, simulating::read};

const FREE_TO_PLAY: &str = include_str!("../../../../examples/games/free-to-play.econ");
const TIC_TAC_TOE: &str = include_str!("../../../../examples/games/tic-tac-toe.econ");
const AUCTION: &str = include_str!("../../../../examples/games/auction.econ");
const RESCUE: &str = include_str!("../../../../examples/games/rescue.econ");

fn play(model: &Model, options: SimulateOptions) -> SimulateReport {
    let report = simulate(model, &options.seed(1).limits(Limits::new().threads(2))).unwrap();
    assert_eq!(report.unfinished(), 0);
    report
}

#[test]
fn the_sword_and_the_hero_take_as_many_days_as_their_odds_say() {
    let model = read(FREE_TO_PLAY);
    let until = |condition: &str| {
        play(&model, SimulateOptions::runs(4_000).policy(Policy::named("casual")).until(condition))
    };
    // Six quests a day at 27 gold each. The purchase comes on average half a day into its day.
    let days = until("sword >= 1").balance("day").unwrap().mean().unwrap();
    assert!((days - (5_000.0 / 162.0 - 0.5)).abs() < 0.25, "{days}");
    // (1 - 0.98^50) / 0.02 pulls at 100 gems, and 66 gems a day.
    let days = until("hero >= 1").balance("day").unwrap().mean().unwrap();
    assert!((days - 31.79 * 100.0 / 66.0).abs() < 2.0, "{days}");
}

/// The cells of each player, as bits.
type Board = [u16; 2];

fn board(view: &View) -> Board {
    let marked =
        |player, cell: u16| view.balance((player, format!("mark({})", cell + 1))).unwrap() == 1;
    ["x", "o"].map(|player| (0..9).filter(|&cell| marked(player, cell)).map(|cell| 1 << cell).sum())
}

/// The result of best play for the player to move, whose cells come first.
fn worth([own, other]: Board, known: &mut HashMap<Board, i8>) -> i8 {
    const LINES: [u16; 8] = [0o7, 0o70, 0o700, 0o111, 0o222, 0o444, 0o421, 0o124];
    if LINES.iter().any(|line| other & line == *line) {
        return -1;
    } else if let Some(worth) = known.get(&[own, other]) {
        return *worth;
    }
    let free = (0..9).map(|cell| 1 << cell).filter(|cell| (own | other) & cell == 0);
    let best = free.map(|cell| -worth([other, own | cell], known)).max().unwrap_or(0);
    *known.entry([own, other]).or_insert(best)
}

#[test]
fn tic_tac_toe_has_its_5478_positions() {
    let model = read(TIC_TAC_TOE);
    assert_eq!(explore(&model, &ExploreOptions::new()).unwrap().states(), 5_478);
    let (mut boards, mut waiting) = (HashSet::new(), vec![model.open()]);
    while let Some(economy) = waiting.pop() {
        if boards.insert(board(&economy.view("x").unwrap())) {
            waiting.extend(economy.applicable_exchanges().map(|exchange| {
                let mut next = economy.fork();
                next.apply(&exchange).map(|_| next).unwrap()
            }));
        }
    }
    assert_eq!(boards.len(), 5_478);
}

#[test]
fn tree_search_loses_no_game_of_tic_tac_toe_to_random_or_perfect_play() {
    let (model, known) = (read(TIC_TAC_TOE), Mutex::new(HashMap::new()));
    let perfect = Policy::agent(move |view: &View, random: u64| {
        let value = |exchange: &Exchange| {
            let mut next = view.sample(0);
            next.apply(exchange).unwrap();
            let [x, o] = board(&next.view());
            -worth(
                if view.player() == Some("x") { [o, x] } else { [x, o] },
                &mut known.lock().unwrap(),
            )
        };
        let mut moves: Vec<_> = view.applicable_exchanges().map(|it| (value(&it), it)).collect();
        let best = moves.iter().map(|it| it.0).max();
        moves.retain(|it| Some(it.0) == best);
        Some(moves.swap_remove(random as usize % moves.len()).1)
    });
    for (rival, least_mean) in [(Policy::random(), 0.8), (perfect, 0.0)] {
        for side in ["x", "o"] {
            let options = SimulateOptions::runs(100)
                .policy(rival.clone())
                .policy_of(side, Policy::named("mcts"));
            let report = play(&model, options);
            let reward = report.reward(side).unwrap();
            assert!(
                reward.min().unwrap() >= 0 && reward.mean().unwrap() >= least_mean,
                "{side} against {rival:?}: {reward:?}"
            );
        }
    }
}

#[test]
fn the_auction_settles_at_the_second_price_and_tree_search_bids_its_value() {
    let model = read(AUCTION);
    let honest = Policy::agent(|view: &View, _| {
        let player = view.player()?;
        Some(Exchange::new(format!("bid({player}, {})", view.balance((player, "value")).ok()?)))
    });
    // The lower of two values from 1 to 4 is 30/16 on average, and the gap between them 20/16.
    let report = play(&model, SimulateOptions::runs(4_000).policy(honest.clone()));
    assert!((report.balance("seller.gold").unwrap().mean().unwrap() - 1.875).abs() < 0.06);
    assert!((report.reward("ann").unwrap().mean().unwrap() - 0.625).abs() < 0.06);

    let reward = |policy| {
        let report = play(
            &model,
            SimulateOptions::runs(300).policy(honest.clone()).policy_of("ann", policy),
        );
        report.reward("ann").unwrap().mean().unwrap()
    };
    let [best, searched, random] =
        [honest.clone(), Policy::mcts(500, 10), Policy::random()].map(reward);
    assert!(searched > best - 0.08 && searched > random + 0.2, "{best} {searched} {random}");
}

#[test]
fn the_noisy_sensor_is_worth_its_battery_and_no_more() {
    let saved = |text: &str, policy| {
        let report = play(&read(text), SimulateOptions::runs(200).policy(policy));
        report.reward("robot").unwrap().mean().unwrap()
    };
    // A guess saves one in three. The best use of three scans saves 0.725, and 200 runs vary by 0.03.
    let blind = [
        saved(RESCUE, Policy::named("hasty")),
        saved(&RESCUE.replace("80%", "50%"), Policy::mcts(300, 20)),
    ];
    assert!(blind.iter().all(|it| (0.22..0.45).contains(it)), "{blind:?}");
    let searched = saved(RESCUE, Policy::mcts(1_500, 20));
    assert!((0.6..0.85).contains(&searched), "{searched}");
}

/// Two players and a vault, each with three assets. Each player's rates read only what it sees, and
/// give to anyone. The house's read anything.
fn masquerade(rng: &mut fastrand::Rng) -> (Model, Vec<(&'static str, &'static str)>) {
    let (accounts, assets) = (["ann", "bob", "vault"], ["gold", "ore", "gem"]);
    let slots: Vec<_> =
        accounts.iter().flat_map(|&account| assets.map(|asset| (account, asset))).collect();
    let mut builder = Model::builder().currency("gold").assets(assets).accounts(accounts).turns(12);
    let mut hidden = Vec::new();
    for by in ["bob", "vault", "ann"] {
        let is_seen = |slot: &(_, _)| *slot == (by, "gold") || by == "vault" || rng.bool();
        let seen: Vec<_>;
        (seen, hidden) = slots.iter().copied().partition(is_seen);
        for at in 0..if by == "vault" { 1 } else { 4 } {
            let [paid, read] = [(); 2].map(|()| seen[rng.usize(..seen.len())]);
            let [prize, gift] = [(); 2].map(|()| slots[rng.usize(..slots.len())]);
            let rate = Rate::new(format!("{by}{at}"))
                .consume(rng.u8(1..4), paid)
                .keep(rng.u8(..3), read)
                .produce(1, gift);
            let rate = if rng.bool() { rate.outcome(1, [(2, prize)]).blank(2) } else { rate };
            builder = builder.rate(if by == "vault" { rate } else { rate.by(by) });
        }
        if by != "vault" {
            builder = builder.player(
                seen.iter().fold(Player::new(by), |player, slot| player.sees(slot.0, slot.1)),
            );
        }
    }
    (
        slots
            .iter()
            .fold(builder, |builder, &slot| builder.holds(rng.u8(..6), slot))
            .build()
            .unwrap(),
        hidden,
    )
}

/// All that a player can get out of an economy.
fn learnt(economy: &Economy, player: &str) -> serde_json::Value {
    let view = economy.view(player).unwrap();
    let slots = ["ann", "bob", "vault"]
        .map(|account| ["gold", "ore", "gem"].map(|asset| view.balance((account, asset)).ok()));
    let rates = ["ann0", "ann1", "ann2", "ann3", "bob0", "vault0"];
    let answers = rates.map(|rate| {
        [1, 3].map(|units| {
            let exchange = Exchange::new(rate).times(units);
            (view.assess(&exchange), economy.fork().apply_as(player, &exchange))
        })
    });
    let mut search = Mcts::new(&view, 6, 3);
    search.run(40, &Limits::new()).unwrap();
    let imagined: Vec<_> = view.sample(5).view().applicable_exchanges().collect();
    let mask: Vec<_> = view.applicable_exchanges().collect();
    json(&(
        slots,
        view.turns_left(),
        mask,
        answers,
        imagined,
        search.best(),
        search.statistics().unwrap().version(),
    ))
}

#[test]
fn states_that_differ_only_in_hidden_slots_give_the_same_view_mask_refusals_and_choice() {
    let (mut rng, mut differing) = (fastrand::Rng::with_seed(1), 0);
    for _ in 0..60 {
        let (model, hidden) = masquerade(&mut rng);
        let mut economy = model.open_with_seed(rng.u128(..));
        for _ in 0..rng.u8(..5) {
            let Some(exchange) = rng.choice(economy.applicable_exchanges().collect::<Vec<_>>())
            else {
                break;
            };
            economy.apply(&exchange).unwrap();
            economy.pending_outcome().map(|outcome| economy.apply(&outcome).unwrap());
        }
        let mut other = json(&economy.snapshot());
        let natures = ["seed", "draws"]
            .into_iter()
            .filter(|_| other["balances"].get("seed").is_some())
            .map(str::to_owned)
            .collect::<Vec<_>>();
        for slot in
            hidden.iter().map(|(account, asset)| format!("{account}.{asset}")).chain(natures)
        {
            if slot.starts_with("ann")
                || !slot.contains('.')
                || other["balances"].get(&slot).is_some()
            {
                other["balances"][slot] = rng.u8(..9).to_string().into();
            }
        }
        let other = model.resume(&serde_json::from_value::<Snapshot>(other).unwrap()).unwrap();
        assert_eq!(learnt(&other, "ann"), learnt(&economy, "ann"));
        differing += usize::from(learnt(&other, "bob") != learnt(&economy, "bob"));
    }
    assert!(differing > 30, "{differing}");
}

#[test]
fn a_search_written_as_accounts_and_read_again_goes_on_as_if_it_had_not_stopped() {
    for (text, player, opening) in [(TIC_TAC_TOE, "x", None), (RESCUE, "robot", Some("collapse"))] {
        let (model, limits) = (read(text), Limits::new());
        let mut economy = model.open();
        if let Some(rate) = opening {
            economy.apply(&Exchange::new(rate)).unwrap();
            economy.apply(&economy.pending_outcome().unwrap()).unwrap();
        }
        let [mut whole, mut first] =
            [(); 2].map(|()| Mcts::new(&economy.view(player).unwrap(), 20, u64::MAX));
        whole.run(300, &limits).unwrap();
        first.run(110, &limits).unwrap();

        let written = convert(&first.statistics().unwrap(), Format::Econ).unwrap();
        let statistics =
            Model::read([File::new("search.econ", written.text())], &ReadOptions::new()).unwrap();
        assert_eq!(statistics.open().balance(("search", "iterations")).unwrap(), Amount::from(110));
        let mut resumed = Mcts::resume(&model, &statistics).unwrap();
        resumed.run(190, &limits).unwrap();
        assert_eq!(resumed.best(), whole.best());
        assert_eq!(resumed.statistics().unwrap().version(), whole.statistics().unwrap().version());
        assert_eq!(Mcts::resume(&read(AUCTION), &statistics).unwrap_err().code(), "bad-statistics");
    }
}
