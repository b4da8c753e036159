//! The integer program as a free-format MPS file, for any outside solver.

use std::fmt::Write;

use multiagent_kernel::{Budget, Integer, MoveId, Net, SlotId, Unwatched};

use super::{
    bounds, flows,
    program::{self, Column, Program, Reason},
    task::{Task, ZERO},
};
use crate::Problem;

/// The most characters of a name that a comment shows, since some readers limit a line.
const NAME_CHARS: usize = 100;

/// What users call each move or each slot of a net.
type Names<'a, Id> = &'a dyn Fn(Id) -> String;

/// The program for the first cost. Column `x7` is the firings of move 7.
///
/// Its optimum is a lower bound, and is the cost of a plan if its counts can be ordered.
pub fn mps(net: &Net, problem: &Problem, moves: Names<MoveId>, slots: Names<SlotId>) -> String {
    // Each step of the way is linear in the net, or has an allowance of its own.
    let budget = Budget::new(&Unwatched);
    let task = Task::new(net, problem);
    let flows = flows::find(&task, &budget).expect("nothing watches");
    let rows = program::balance_rows(&task, &flows);
    let bounds = bounds::derive(&task, &flows, &rows, &budget).expect("nothing watches");
    // Where there is no plan, it is as true as anything that no plan fires a move.
    let bounds = bounds.unwrap_or_else(|| vec![Some(Integer::ZERO); task.moves.len()]);
    let mut text = String::new();
    let written = write(&mut text, &task, &Program::new(&task, rows, bounds), moves, slots);
    written.expect("a string takes any text");
    text
}

fn write(
    out: &mut String,
    task: &Task,
    program: &Program,
    moves: Names<MoveId>,
    slots: Names<SlotId>,
) -> std::fmt::Result {
    let column = |column: &Column| match *column {
        Column::Firings(at) => format!("x{}", task.ids[at].index()),
        Column::Fired(at) => format!("fired{}", task.ids[at].index()),
        Column::Shifted { slot, up } => format!("{}{slot}", if up { "added" } else { "taken" }),
    };
    let row = |(at, row): (usize, &program::Row)| match row.reason {
        Reason::Floor(slot) => format!("floor{slot}"),
        Reason::Ceiling(slot) => format!("ceiling{slot}"),
        Reason::Guard | Reason::Cost(_) => format!("guard{at}"),
    };
    let columns: Vec<_> = program.columns.iter().map(column).collect();
    let rows: Vec<_> = program.rows.iter().enumerate().map(row).collect();

    writeln!(out, "* multiagent MPS, format 1. Each x column is how often a rate fires.")?;
    for (name, &id) in columns.iter().zip(&task.ids) {
        writeln!(out, "* {name} {}", comment(&moves(id)))?;
    }
    for (name, row) in rows.iter().zip(&program.rows) {
        if let Reason::Floor(slot) | Reason::Ceiling(slot) = row.reason {
            writeln!(out, "* {name} {}", comment(&slots(SlotId::new(slot))))?;
        }
    }
    // CBC reads fixed columns unless this line says otherwise. The others take it as a name.
    writeln!(out, "NAME multiagent FREE\nROWS\n N cost")?;
    rows.iter().try_for_each(|name| writeln!(out, " L {name}"))?;

    writeln!(out, "COLUMNS\n MARKER 'MARKER' 'INTORG'")?;
    let mut entries = vec![Vec::new(); columns.len()];
    for (name, row) in rows.iter().zip(&program.rows) {
        row.terms.iter().for_each(|(at, each)| entries[*at].push((name, each)));
    }
    for (at, (name, entries)) in columns.iter().zip(entries).enumerate() {
        writeln!(out, " {name} cost {}", task.costs[0].get(at).unwrap_or(ZERO))?;
        entries.iter().try_for_each(|(row, each)| writeln!(out, " {name} {row} {each}"))?;
    }
    writeln!(out, " MARKER 'MARKER' 'INTEND'\nRHS")?;
    for (name, row) in rows.iter().zip(&program.rows).filter(|(_, row)| row.limit != *ZERO) {
        writeln!(out, " rhs {name} {}", row.limit)?;
    }
    // Readers disagree on the bound of an integer column that states none.
    writeln!(out, "BOUNDS")?;
    for (name, most) in columns.iter().zip(&program.bounds) {
        match most {
            Some(most) if most == ZERO => writeln!(out, " FX bound {name} 0")?,
            Some(most) if u32::try_from(most).is_ok() => writeln!(out, " UP bound {name} {most}")?,
            _ => writeln!(out, " PL bound {name}")?,
        }
    }
    writeln!(out, "ENDATA")
}

/// A name as short, printable ASCII, so that it cannot end its comment.
fn comment(name: &str) -> String {
    let escape = |it: char| {
        if it == ' ' || it.is_ascii_graphic() {
            it.to_string()
        } else {
            it.escape_default().to_string()
        }
    };
    let text: String = name.chars().map(escape).collect();
    if text.len() > NAME_CHARS { format!("{}...", &text[..NAME_CHARS]) } else { text }
}
