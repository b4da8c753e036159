//! Plots the target's balance along a plan. Only the positions are rounded, never the labels.

use maud::html;

use super::{CHARACTER, Px};
use crate::{
    Amount, Basis, Good, Loop, Plan, Step,
    page::{
        Figure,
        phrases::{compact, count},
        plan::Plans,
        sets::firings,
    },
};

const PASSES: usize = 4;
/// A longer repeat is drawn as its first pass, a leap, and its last pass.
const UNROLLED: usize = 6;
/// The most points for one list of steps.
const POINTS: usize = 96;

const WIDTH: f64 = 440.0;
const MARGIN: f64 = 6.0;
const TOP: f64 = 42.0;
const BOTTOM: f64 = 162.0;

#[derive(Clone)]
struct Point {
    /// The change since the steps began.
    change: Amount,
    /// Whether passes of a repeat are left out on the way here.
    is_leap: bool,
}

/// The set-up and the first passes of a loop. One that may end gets only the passes that replay,
/// and an average pass has no order to draw.
pub(in crate::page) fn of_loop(plans: Plans, found: &Loop) -> Option<Figure> {
    if found.basis() == Basis::Expected {
        return None;
    }
    let mut passes = PASSES;
    has_fixed_effects(plans, &[found.setup(), found.steps()].concat()).then_some(())?;
    if !found.is_endless() {
        let needs =
            found.needs().iter().map(|it| ((it.account(), it.asset()), it.amount().clone()));
        let mut economy = plans.model.open_with(needs).ok()?.supposing();
        economy.run(found.setup()).ok()?;
        passes = (0..PASSES).take_while(|_| economy.run(found.steps()).is_ok()).count();
    }
    let (setup, pass) = (trace(plans, found.setup()), gaining(plans, found.steps(), found.gain())?);
    let setup = (!setup.is_empty()).then_some(("set-up".to_owned(), &setup[..]));
    let phases = setup.into_iter().chain((1..=passes).map(|n| (format!("pass {n}"), &pass[..])));
    let end = (passes < PASSES).then(|| format!(" Pass {} is not allowed.", passes + 1));
    let added = of_target(plans, found.needs());
    plot(plans, added, &phases.collect::<Vec<_>>(), &end.unwrap_or_default())
}

pub(in crate::page) fn of_plan(plans: Plans, plan: &Plan) -> Option<Figure> {
    let name = count(compact(&firings(plans.model, plan.steps()), 0), "step");
    plot(plans, Amount::default(), &[(name, &gaining(plans, plan.steps(), plan.gain())?)], "")
}

/// Whether each step does the same in any state, as a figure takes it to.
pub(in crate::page) fn has_fixed_effects(plans: Plans, plan: &[Step]) -> bool {
    Step::tally(plan).iter().all(|exchange| plans.model.mean_effect(exchange).is_ok())
}

fn of_target(plans: Plans, goods: &[Good]) -> Amount {
    let goods = goods.iter().filter(|good| plans.is_target(good));
    goods.fold(Amount::default(), |sum, good| sum + good.amount())
}

/// A trace, provided that it ends at the gain that was replayed.
fn gaining(plans: Plans, plan: &[Step], gain: &Amount) -> Option<Vec<Point>> {
    Some(trace(plans, plan)).filter(|points| points.last().is_some_and(|it| it.change == *gain))
}

/// The balance after each exchange. It is linear in the passes of a repeat, so the first pass and
/// the last hold the extremes.
fn trace(plans: Plans, plan: &[Step]) -> Vec<Point> {
    let end = |points: &[Point]| points.last().map(|it| it.change.clone()).unwrap_or_default();
    let mut points = Vec::new();
    for step in plan {
        let start = end(&points);
        match step {
            Step::Exchange(exchange) => {
                let change =
                    start + of_target(plans, &plans.model.effect(exchange).unwrap_or_default());
                points.push(Point { change, is_leap: false });
            }
            Step::Repeat { times, steps, .. } => {
                let pass = trace(plans, steps);
                let after = |passes: Amount| passes * end(&pass) + &start;
                let shifted = |by: Amount| {
                    pass.iter().map(move |it| Point { change: by.clone() + &it.change, ..*it })
                };
                if *times <= UNROLLED {
                    let passes = (0..).take_while(|done: &u8| *times > *done);
                    points.extend(passes.flat_map(|done| shifted(after(done.into()))));
                } else {
                    let last = after(times.clone() - 1);
                    let leap = Point { change: last.clone(), is_leap: true };
                    points.extend(shifted(start.clone()).chain([leap]).chain(shifted(last)));
                }
            }
        }
        // Steps that leave the balance alone take the room of one, however many they are.
        if let [.., first, second, third] = &points[..]
            && [first, second].iter().all(|it| it.change == third.change)
        {
            points.pop();
        }
    }
    thinned(points)
}

/// Keeps the lowest, the highest and the last point of each stretch.
fn thinned(points: Vec<Point>) -> Vec<Point> {
    if points.len() <= POINTS {
        return points;
    }
    let kept = points.chunks(points.len().div_ceil(POINTS / 3)).flat_map(|stretch| {
        let (all, change) = (0..stretch.len(), |&at: &usize| &stretch[at].change);
        let mut kept = [all.clone().min_by_key(change), all.clone().max_by_key(change), all.last()];
        kept.sort_unstable();
        kept.into_iter().flatten().map(|at| stretch[at].clone())
    });
    kept.collect()
}

/// `part / whole`, for amounts of any size.
fn share(part: &Amount, whole: &Amount) -> f64 {
    let digits = whole.to_string().len();
    let scaled = |it: &Amount| format!("{it}e-{digits}").parse::<f64>().unwrap_or(0.0);
    if *whole == 0 { 0.0 } else { scaled(part) / scaled(whole) }
}

/// `added` is what the start is taken to hold besides its own.
fn plot(
    plans: Plans,
    added: Amount,
    phases: &[(String, &[Point])],
    remark: &str,
) -> Option<Figure> {
    let opening = plans.model.open().balance(plans.unit.name).ok()? + added;
    let span = (WIDTH - 2.0 * MARGIN) / phases.len() as f64;
    let (mut points, mut ends) = (vec![(MARGIN, opening.clone(), false)], Vec::new());
    for (_, phase) in phases {
        let (left, start, _) = points.last()?.clone();
        let x = |done: usize| left + span * done as f64 / phase.len() as f64;
        let placed =
            (1..).zip(*phase).map(|(n, it)| (x(n), start.clone() + &it.change, it.is_leap));
        points.extend(placed);
        ends.push(points.last()?.clone());
    }
    let balances = points.iter().map(|it| &it.1);
    let (low, high, closing) = (balances.clone().min()?, balances.max()?, &ends.last()?.1);
    let range = high.clone() - low;
    let y =
        |balance: &Amount| Px(BOTTOM - (BOTTOM - TOP) * share(&(balance.clone() - low), &range));
    let (mut line, mut leaps) = (format!("M{MARGIN} {}", y(&opening)), String::new());
    for pair in points.windows(2) {
        let [from, to] = [&pair[0], &pair[1]].map(|it| format!("{} {}", Px(it.0), y(&it.1)));
        line += &format!("{}{to}", if pair[1].2 { 'M' } else { 'L' });
        leaps.extend(pair[1].2.then(|| format!("M{from}L{to}")));
    }
    let decimals = plans.unit.decimals;
    // A balance too long for its place gives way to the change since the start.
    let label = |balance: &Amount| {
        let change = balance.clone() - &opening;
        let change = format!("{}{}", if change < 0 { "" } else { "+" }, change.to_major(decimals));
        let fits = |text: &String| text.len() as f64 * CHARACTER < span - 4.0;
        [balance.to_major(decimals), change].into_iter().find(fits)
    };
    let svg = html! {
        svg role="img" aria-label="The balance, step by step" viewBox={ "0 0 " (WIDTH) " 204" } {
            @for (at, ((name, _), (x, balance, _))) in phases.iter().zip(&ends).enumerate() {
                @if at % 2 == 0 {
                    rect.band x=(Px(x - span)) y="20" width=(Px(span)) height=(BOTTOM - 20.0) {}
                }
                text.axis x=(Px(x - span / 2.0)) y="199" { (name) }
                text.end x=(Px(*x)) y="34" { (label(balance).unwrap_or_default()) }
            }
            path.rule d={ "M0 " (TOP) "H" (WIDTH) "M0 " (BOTTOM) "H" (WIDTH) } {}
            path.opening d={ "M0 " (y(&opening)) "H" (WIDTH) } {}
            path.line d=(line) {}
            @if !leaps.is_empty() { path.line.leap d=(leaps) {} }
            @for (x, balance, _) in &ends { circle cx=(Px(*x)) cy=(y(balance)) r="3.5" {} }
            text.extreme x="0" y="12" { "highest " (compact(high, decimals)) }
            text.extreme x="0" y="178" { "lowest " (compact(low, decimals)) }
        }
    };
    let [from, to] = [&opening, closing].map(|balance| compact(balance, decimals));
    let dotted = if leaps.is_empty() { "" } else { " A dotted line skips the middle of a repeat." };
    let caption =
        format!("The balance of {}, from {from} to {to}.{dotted}{remark}", plans.unit.name);
    Some(Figure { class: "plot".to_owned(), svg: svg.into_string(), caption })
}
