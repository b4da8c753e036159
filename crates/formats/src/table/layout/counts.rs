//! Which goods each column of counts, and each column of chances, goes with.

use multiagent_model::{Error, Side};
use rustc_hash::FxHashMap;

use super::{Goods, casting::Casting};
use crate::table::{problem::TableProblem, role::Role};

/// The columns of goods. `key` is the column that names a recipe.
pub(super) fn goods(casting: &mut Casting, key: usize) -> Result<Vec<Goods>, Error> {
    let column = |(at, role): (usize, &Option<Role>)| {
        let (side, count) = match (*role)? {
            Role::Inputs => (Side::Consume, None),
            Role::Matrix => (Side::Consume, Some(at)),
            Role::Outputs => (Side::Produce, None),
            Role::Tools => (Side::Keep, None),
            _ => return None,
        };
        Some(Goods { side, at, count, chance: None })
    };
    let mut goods: Vec<_> = casting.roles.iter().enumerate().filter_map(column).collect();
    let bare = pair_by_header(casting, &mut goods);
    let owners = owners(casting, &bare, &goods, key);
    let owners = owners.ok_or_else(|| casting.refuse(bare[0], TableProblem::WhoseCount))?;
    for (count, owner) in bare.into_iter().zip(owners) {
        goods.iter_mut().filter(|it| it.at == owner).for_each(|it| it.count = Some(count));
    }
    pair_chances(casting, &mut goods)?;
    Ok(goods)
}

/// Gives each count such as `Qty 2` or `Output qty` to the nearest goods that it names. The counts
/// that name none are left over.
fn pair_by_header(casting: &mut Casting, goods: &mut [Goods]) -> Vec<usize> {
    let mut bare = Vec::new();
    for (role, side) in [
        (Role::InputCount, Some(Side::Consume)),
        (Role::OutputCount, Some(Side::Produce)),
        (Role::Quantity, None),
    ] {
        let mut counts = casting.candidates(role);
        // An `Output` that lost to a better word for outputs is no count.
        counts.retain(|&at| !casting.heading(at).may_be(Role::Outputs));
        counts.extend(casting.columns(role));
        counts.sort_by_key(|&at| casting.heading(at).number.is_none());
        for at in counts {
            casting.roles[at] = Some(role);
            let is_named = |it: &&mut Goods| match &casting.heading(at).number {
                None => side == Some(it.side),
                number => {
                    *number == casting.heading(it.at).number
                        && side.map_or(it.side != Side::Keep, |side| side == it.side)
                }
            };
            let named = goods.iter_mut().filter(|it| it.count.is_none()).filter(is_named);
            // Of two that are as near, it follows the first.
            match named.min_by_key(|it| it.at.abs_diff(at)) {
                Some(goods) => goods.count = Some(at),
                None => bare.push(at),
            }
        }
    }
    bare
}

/// The column that each bare count is of. Several must all follow their goods, or all come first.
fn owners(casting: &Casting, counts: &[usize], goods: &[Goods], key: usize) -> Option<Vec<usize>> {
    let [inputs, outputs] = [Side::Consume, Side::Produce].map(|side| {
        let uncounted = goods.iter().filter(|it| it.side == side && it.count.is_none());
        uncounted.map(|it| it.at).collect::<Vec<_>>()
    });
    let beside = |step: isize| {
        let is_uncounted = |at: &usize| inputs.contains(at) || outputs.contains(at);
        counts.iter().map(|at| at.checked_add_signed(step).filter(is_uncounted)).collect()
    };
    let (followed, led): (Option<_>, Option<_>) = (beside(-1), beside(1));
    match (counts, &inputs[..], &outputs[..]) {
        ([_], &[only], []) | ([_], [], &[only]) => Some(vec![only]),
        (&[count], &[input], &[output]) => Some(vec![owner(casting, count, input, output, key)?]),
        _ if inputs.last().is_some_and(|last| counts.contains(&(last + 1))) => followed.or(led),
        _ => led.or(followed),
    }
}

/// Whether the one count of a table is that of its inputs or of its outputs.
fn owner(casting: &Casting, at: usize, input: usize, output: usize, key: usize) -> Option<usize> {
    // Inputs that are sums have their own counts, and a recipe makes as many in each of its rows.
    let (mut has_sums, mut has_more_rows, mut varies) = (false, false, false);
    let mut firsts = FxHashMap::default();
    for [name, goods, count] in casting.sheet.scan([key, input, at].map(Some)) {
        if !count.is_empty() && !goods.is_empty() {
            has_sums |= goods.opens_with_count() || goods.is_list();
            let first = firsts.insert(name.text.clone(), count.text.clone());
            has_more_rows |= name.is_empty() || first.is_some();
            varies |= name.is_empty() || first.is_some_and(|it| it != count.text);
        }
    }
    let (follows_input, leads_input, follows_output) =
        (at == input + 1, at + 1 == input, at == output + 1);
    match () {
        () if follows_input && (casting.heading(input).is_singular() || !has_sums) => Some(input),
        () if has_sums => Some(output),
        () if varies || leads_input && !follows_output => Some(input),
        () if follows_output && !leads_input && !has_more_rows => Some(output),
        () => None,
    }
}

/// A chance is that of the last outputs before it, or else of them all.
fn pair_chances(casting: &mut Casting, goods: &mut [Goods]) -> Result<(), Error> {
    let has_sides = casting.column(Role::Side).is_some();
    let may_be_made =
        |it: &&mut Goods| it.side == Side::Produce || has_sides && it.side == Side::Consume;
    let mut outputs: Vec<_> = goods.iter_mut().filter(may_be_made).collect();
    for at in casting.candidates(Role::Chance) {
        casting.roles[at] = Some(Role::Chance);
        let last = outputs.iter().rposition(|it| it.at < at);
        let own = last.map_or(0..outputs.len(), |last| last..last + 1);
        for output in &mut outputs[own] {
            if output.chance.replace(at).is_some() {
                return Err(casting.twice(Role::Chance, at));
            }
        }
    }
    Ok(())
}
