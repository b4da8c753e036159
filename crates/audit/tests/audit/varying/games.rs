//! Small games made of the rules that real ones have, each near to breaking even.

use fastrand::Rng;

/// A game that is being written. All of its parts share `gold` and `gem`.
struct Game<'a> {
    rng: &'a mut Rng,
    /// What ranges and stocks are multiplied by. Above 1, they are too wide to write out.
    scale: u64,
    lines: Vec<String>,
    holds: Vec<String>,
}

type Part = fn(&mut Game<'_>);

/// The `.econ` text of one to three parts, with no currency line and no `allow`.
pub(super) fn game(rng: &mut Rng) -> String {
    let mut parts: Vec<Part> =
        vec![curve, bill, pool, reset, crop, craft, restock, interest, loan, luck, dealer];
    rng.shuffle(&mut parts);
    let scale = [1, 1, 1, 40, 3_000][rng.usize(..5)];
    let gold = [30, 400, 20_000][rng.usize(..3)] * scale;
    let lines = vec!["asset gem".to_owned()];
    let mut game = Game { rng, scale, lines, holds: vec![format!("{gold} gold")] };
    parts.truncate(game.pick(&[1, 1, 2, 2, 3]));
    parts.into_iter().for_each(|part| part(&mut game));
    if game.sometimes(4) {
        let gems = game.rng.u8(1..=5);
        game.holds.push(format!("{gems} gem"));
    }
    format!("account player: {}\n{}\n", game.holds.join(" + "), game.lines.join("\n"))
}

impl Game<'_> {
    fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.rng.usize(..items.len())]
    }

    /// Once in so many times.
    fn sometimes(&mut self, times: u8) -> bool {
        self.rng.u8(..times) == 0
    }

    fn maybe(&mut self, times: u8, line: impl Into<String>) {
        if self.sometimes(times) {
            self.lines.push(line.into());
        }
    }

    /// Mostly the rounding that is safe.
    fn rounding(&mut self, safe: &'static str) -> &'static str {
        self.pick(&[safe, safe, safe, safe, "round", "floor", "ceil"])
    }

    fn hours(&mut self) -> String {
        format!("{} hours", self.pick(&[1, 2, 3, 6, 12, 24]))
    }

    /// What follows the goods of a rate that now and then has a duration.
    fn delay(&mut self) -> String {
        let hours = self.hours();
        let keyword = self.pick(&["", "", "", "", "", "", "takes", "after"]);
        if keyword.is_empty() { String::new() } else { format!(" {keyword} {hours}") }
    }
}

/// A price that follows the stock, for one gem or for a lot.
fn curve(game: &mut Game<'_>) {
    let stock = game.rng.u64(2..=6) * game.scale;
    let cap = if game.sometimes(3) { String::new() } else { format!(" max {} gem", 2 * stock) };
    let price = match game.rng.u8(..4) {
        0 => format!("max(1, 20 - 10 * s / {stock})"),
        1 => format!("min(40, {} / max(s, 1))", 10 * stock),
        2 => format!("if s >= {stock} then 9 else 12"),
        _ => format!("10 + s mod {}", game.rng.u8(2..=3)),
    };
    let (up, down) = (game.rounding("ceil"), game.rounding("floor"));
    let (share, offset) = (game.pick(&[50, 80, 90, 100, 100]), game.pick(&[0, 1, 1]));
    let lot = |game: &mut Game<'_>| match game.sometimes(4) {
        true => ("n", format!(" choose n in 1..{}", game.pick(&[2, 3, 30]))),
        false => ("1", String::new()),
    };
    let ([(n, buys), (m, sells)], delay) = ([lot(game), lot(game)], game.delay());
    game.lines.extend([
        format!("account market: {stock} gem{cap}\nlet price(s) = {price}"),
        format!("rate order: {up}({n} * price(market.gem)) gold + {n} market.gem -> {n} gem{buys}{delay}"),
        format!("rate offer: {m} gem -> {down}({share}% * {m} * price(market.gem + {offset})) gold + {m} market.gem{sells}"),
    ]);
    let (hours, level) = (game.hours(), stock + game.pick(&[0, 0, 1]));
    let movers = [
        format!("every {hours} as recover: set market.gem to {level}"),
        format!("every {hours} as deliver: nothing -> market.gem"),
        format!("every {hours} as spoil: market.gem -> nothing"),
        format!("rate bribe: 15 gold -> nothing set market.gem to {level}"),
        "rate dump: gem -> market.gem".to_owned(),
    ];
    let mover = movers[game.rng.usize(..movers.len())].clone();
    game.maybe(3, mover);
}

/// A bill for a chosen quantity, rounded once.
fn bill(game: &mut Game<'_>) {
    let (parts, most) = (game.pick(&[2, 3, 7, 100]), game.rng.u64(2..=8) * game.scale);
    let ask = game.rng.u64(9 * parts..=11 * parts);
    let (bid, least) = (ask + 1 - game.pick(&[0, 1, 1, 1, 2, 3]), game.pick(&[0, 1, 1, 2]));
    let (up, down, delay) = (game.rounding("ceil"), game.rounding("floor"), game.delay());
    let upto = game.pick(&[&*most.to_string(), "gem"]).to_owned();
    game.lines.extend([
        format!(
            "rate bulk: {up}(n * {ask} / {parts}) gold -> n gem choose n in {least}..{most}{delay}"
        ),
        format!("rate refund: n gem -> {down}(n * {bid} / {parts}) gold choose n in 1..{upto}"),
    ]);
}

fn pool(game: &mut Game<'_>) {
    let gems = game.rng.u64(2..=9) * game.scale;
    let (gold, most) = (gems * game.rng.u64(9..=11), game.pick(&[25, 1_000_000_000]));
    let (down, share) =
        (game.rounding("floor"), game.pick(&["100%", "100%", "99.7%", "90%", "101%"]));
    game.lines.push(format!("account pool: {gold} gold + {gems} gem"));
    for (paid, bought) in [("gold", "gem"), ("gem", "gold")] {
        let out = format!("{down}(pool.{bought} * {share} * n / (pool.{paid} + {share} * n))");
        game.lines.push(format!(
            "rate swap_{paid}: n {paid} + {out} pool.{bought} -> {out} {bought} + n pool.{paid} choose n in 1..{most}"
        ));
    }
    let extra = game.pick(&[
        "every day as leak: pool.gem -> nothing",
        "every day as mint: nothing -> 3 pool.gold",
        "rate gift: gem -> pool.gem",
    ]);
    game.maybe(5, extra);
}

/// Levels that cost more and more, and a refund of about what they cost.
fn reset(game: &mut Game<'_>) {
    let cap = if game.sometimes(2) { String::new() } else { format!(" max {}", 4 * game.scale) };
    let refund = game.pick(&[
        "level * (level + 1)",
        "level * level",
        "level * (level + 2)",
        "2 * level",
        "4 * level",
    ]);
    let (fee, left, delay) =
        (game.pick(&[0, 0, 1, 5]), game.pick(&["0", "0", "0", "min(level, 1)"]), game.delay());
    game.lines.extend([
        format!("asset level{cap}\nrate train: (2 * level + 2) gold -> level{delay}"),
        format!("rate respec: {fee} gold -> ({refund}) gold set level to {left}"),
    ]);
    game.maybe(3, "rate haggle: (max(8, 12 - level)) gold -> gem");
    game.maybe(6, "every day as forget: set level to 0");
}

fn crop(game: &mut Game<'_>) {
    let (plots, cost, hours) = (game.rng.u8(1..=3), game.rng.u8(4..=12), game.hours());
    let (yields, work) =
        (game.pick(&["2", "3", "(1 + min(plot, 1))"]), game.pick(&["", "", " takes 1 hour"]));
    let wait = game.pick(&[&*hours, &*hours, "(1 + plot) hours"]).to_owned();
    game.holds.push(format!("{plots} plot"));
    game.lines.extend([
        format!("asset plot\nasset wheat{}", ["", "", " max 6"][usize::from(cost % 3)]),
        format!("rate grow: {cost} gold + plot -> {yields} wheat + plot{work} after {wait}"),
        "rate thresh: wheat -> 5 gold".to_owned(),
    ]);
    game.maybe(6, "rate expand: 50 gold -> plot when plot <= 1");
    game.maybe(6, "every day as rent: 2 gold -> nothing");
}

/// Work that takes time or energy, and a perk that makes it quicker.
fn craft(game: &mut Game<'_>) {
    let (hours, price) = (game.hours(), game.rng.u8(8..=14));
    game.lines.push(format!("asset bar\nrate peddle: bar -> {price} gold"));
    let work = match game.rng.u8(..4) {
        0 => format!("rate smelt: 10 gold -> bar takes {hours}"),
        1 => format!("rate smelt: (10 * n) gold -> n bar choose n in 1..{} takes {}", 3 * game.scale, game.pick(&["n hours", "2 hours", "(n + 1) hours"])),
        2 => "asset skill max 2\nrate learn: 9 gold -> skill\nrate smelt: 10 gold -> bar takes (6 / (1 + skill)) hours".to_owned(),
        _ => format!(
            "asset energy max 5\nrate smelt: 10 gold + 2 energy -> bar{}\nevery {hours} as rest: {}",
            game.delay(),
            game.pick(&["nothing -> 3 energy", "set energy to 5", "set energy to energy + 1"])
        ),
    };
    game.lines.push(work);
}

fn restock(game: &mut Game<'_>) {
    let (stock, hours, ask) = (game.rng.u64(1..=4) * game.scale, game.hours(), game.rng.u8(7..=10));
    let cap = if game.sometimes(2) { String::new() } else { format!(" max {stock} gem") };
    let refills = [
        format!("set shop.gem to {stock}"),
        "nothing -> 2 shop.gem".to_owned(),
        "nothing -> shop.gem when shop.gem == 0".to_owned(),
    ];
    let refill = &refills[game.rng.usize(..3)];
    game.lines.extend([
        format!("account shop: {stock} gem{cap}\nrate buy: {ask} gold + shop.gem -> gem"),
        format!("rate sell: gem -> 9 gold\nevery {hours} as refill: {refill}"),
    ]);
    game.maybe(5, "rate give_back: gem -> 7 gold + shop.gem");
}

fn interest(game: &mut Game<'_>) {
    let cap = if game.sometimes(2) { String::new() } else { format!(" max {}", 40 * game.scale) };
    let due = game.pick(&["floor(5% * saved)", "ceil(5% * saved)", "min(3, floor(10% * saved))"]);
    let cost = game.pick(&[2, 3, 4, 100]);
    let pays = match game.rng.u8(..3) {
        0 => format!("every day as accrue: nothing -> {due} saved"),
        1 => format!("rate accrue: {cost} gold -> {due} saved"),
        _ => format!("rate accrue: nothing -> {due} gold takes 1 day"),
    };
    let fee = game.pick(&["n", "n", "floor(90% * n)"]);
    game.lines.extend([
        format!("asset saved{cap}\nrate deposit: n gold -> n saved choose n in 1..gold"),
        format!("rate withdraw: n saved -> {fee} gold choose n in 1..saved\n{pays}"),
    ]);
}

/// Borrowing is no gain, unless a debt can be paid off for less.
fn loan(game: &mut Game<'_>) {
    let (most, up) = (game.rng.u64(3..=20) * game.scale, game.rounding("ceil"));
    let (share, delay) = (game.pick(&[100, 100, 105, 99]), game.delay());
    let limit = game.pick(&["", " when gold >= 2 * debt", " when debt <= 6"]);
    game.lines.extend([
        format!("asset debt\nrate borrow: nothing -> n gold + n debt{limit} choose n in 1..{most}{delay}"),
        format!("rate repay: {up}({share}% * n) gold + n debt -> nothing choose n in 1..debt"),
    ]);
    game.maybe(1, "target gold - debt");
    game.maybe(4, "every day as charge: nothing -> ceil(10% * debt) debt");
    game.maybe(8, "rate roll_over: 2 debt -> 2 debt after 1 day");
    game.maybe(5, "rate bankrupt: set gold to 0, debt to 0");
}

fn luck(game: &mut Game<'_>) {
    let (most, blanks, delay) = (game.rng.u8(1..=3), game.rng.u8(6..=14), game.delay());
    game.lines.extend([
        format!("asset luck max {most}\nrate charm: 3 gold -> luck"),
        format!("rate spin: 4 gold -> one of {{ (1 + luck): 12 gold, ({blanks} - luck): nothing }}{delay}"),
    ]);
}

/// A fixed price that the other parts can be played against.
fn dealer(game: &mut Game<'_>) {
    let (bid, ask) = (game.rng.u8(6..=11), game.rng.u8(11..=14));
    game.lines.push(format!("rate fence: gem -> {bid} gold"));
    game.maybe(2, format!("rate import: {ask} gold -> gem"));
    game.maybe(4, "intended rate mine: nothing -> gem");
}
