//! The runs on nets, as Markdown.

use std::borrow::Borrow;

use crate::{
    contest::{HEADLINE, Instance},
    runs::{Contender, Runs},
};

pub(crate) fn print(nets: &[Instance], peers: &[Contender], runs: &Runs) {
    let contenders = [&[Contender::Explore], peers].concat();
    let titles = contenders.iter().map(|&it| title(it));
    let rate = |net: &Instance, contender| {
        net.published.states as f64 / runs.typical(net, contender).cpu_seconds / 1e6
    };
    let has_ratio = peers.contains(&Contender::Pathfinding);
    let ratio = |net| rate(net, Contender::Explore) / rate(net, Contender::Pathfinding);

    println!("Million states per CPU second, on one thread:\n");
    let last = has_ratio.then_some("ratio to `pathfinding`");
    head(["net", "states", "edges per state"].into_iter().chain(titles.clone()).chain(last));
    for net in nets {
        let (states, edges) = (net.published.states, net.published.edges);
        let first =
            [net.name.clone(), grouped(states), format!("{:.1}", edges as f64 / states as f64)];
        let rates = contenders.iter().map(|&it| format!("{:.2}", rate(net, it)));
        row(first.into_iter().chain(rates).chain(has_ratio.then(|| format!("{:.1}", ratio(net)))));
    }
    let headline = HEADLINE.iter().map(|&name| nets.iter().find(|net| net.name == name));
    if let Some(headline) = headline.collect::<Option<Vec<_>>>().filter(|_| has_ratio) {
        let product: f64 = headline.into_iter().map(ratio).product();
        let mean = product.powf(1.0 / HEADLINE.len() as f64);
        println!(
            "\nOver Kanban, FMS, SharedMemory and Peterson, the ratio's geometric mean is {mean:.1}."
        );
    }

    println!("\nPeak bytes per state:\n");
    head(["net"].into_iter().chain(titles));
    for net in nets {
        let bytes = |&it| runs.typical(net, it).peak_bytes / net.published.states as f64;
        let cells = contenders.iter().map(|it| format!("{:.1}", bytes(it)));
        row([net.name.clone()].into_iter().chain(cells));
    }

    println!("\nAgainst `explore` on one thread:\n");
    head(["net", "wall time on two threads", "rate of `search`"]);
    for net in nets {
        let wall = |contender| runs.typical(net, contender).wall_seconds;
        let threads = wall(Contender::TwoThreads) / wall(Contender::Explore);
        let search = rate(net, Contender::Search) / rate(net, Contender::Explore);
        row([net.name.clone(), format!("{threads:.2}"), format!("{search:.2}")]);
    }
}

fn title(contender: Contender) -> &'static str {
    match contender {
        Contender::Explore | Contender::TwoThreads => "`explore`",
        Contender::Search => "`search`",
        Contender::Pathfinding => "`pathfinding`",
        Contender::Stateright => "`stateright`",
        Contender::Spin => "SPIN",
    }
}

pub(crate) fn head<'a>(titles: impl IntoIterator<Item = &'a str>) {
    let titles: Vec<_> = titles.into_iter().collect();
    let rule = "|---".repeat(titles.len());
    row(titles);
    println!("{rule}|");
}

pub(crate) fn row(cells: impl IntoIterator<Item = impl Borrow<str>>) {
    println!("| {} |", cells.into_iter().collect::<Vec<_>>().join(" | "));
}

/// A number with commas between its thousands.
pub(crate) fn grouped(number: u64) -> String {
    match number / 1000 {
        0 => number.to_string(),
        thousands => format!("{},{:03}", grouped(thousands), number % 1000),
    }
}
