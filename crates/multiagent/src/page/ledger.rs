//! The reports on a ledger.

use super::{
    Writer,
    draw::printable,
    phrases::{compact, count, short},
};
use crate::{
    Conclusion, Due, Step,
    ledger::{Entry, Statement, Verification},
    play::duration,
};

/// Balances and owners that an abridged statement lists.
const ROWS: usize = 40;

pub(crate) fn statement(page: &mut Writer, statement: &Statement) {
    let economy = statement.economy();
    let (ledger, version) = (short(&statement.ledger()), short(economy.model().version()));
    page.headline(
        Conclusion::Clear,
        format!(
            "Ledger {ledger} has {}, and runs model {version}.",
            count(statement.exchanges(), "exchange")
        ),
    );
    page.gap();
    let held: Vec<_> = statement.balances().filter(|good| *good.amount() != 0).collect();
    page.some(&held, ROWS, "balance", |page, good| {
        let amount = page.number(good.amount(), good.decimals());
        page.field("Balance", format!("{} has {amount} {}", good.account(), good.asset()));
    });
    page.some(
        &statement.owners().collect::<Vec<_>>(),
        ROWS,
        "owner",
        |page, (account, key, nonce)| {
            page.field("Owner", format!("of {account} is {key}, at nonce {nonce}"));
        },
    );
    terms(page, statement);
    if let Some(time) = economy.time() {
        page.field("Time", format!("{} since the start", duration(&time)));
    }
    page.some(&economy.due(), ROWS, "due event", |page, due| {
        let event = match due {
            Due::Rate { rate, .. } => format!("the clock fires {rate}"),
            Due::Goods { account, asset, amount, .. } => {
                let decimals = economy.model().decimals((account, asset)).unwrap_or_default();
                format!("{account} gets {} {asset}", page.number(amount, decimals))
            }
            Due::Free { worker, .. } => {
                format!("{} is free", worker.as_deref().unwrap_or("the house"))
            }
        };
        page.field("Due", format!("in {}, {event}", duration(due.after())));
    });
    if let Some(turns) = economy.turns_left() {
        page.field("Turns", format!("{turns} left"));
    }
    page.gap();
    page.field("Head", format!("entry {}, {}", statement.sequence(), statement.head()));
}

/// Who may do what, besides the owners.
fn terms(page: &mut Writer, statement: &Statement) {
    if statement.format() == 1 {
        page.prose(
            "Format",
            "1, in which any reader can foresee the draws, and nothing is closed. \
             `multiagent ledger upgrade` ends that.",
        );
        return;
    }
    if statement.draw_key().is_some() {
        page.prose(
            "Draws",
            "come from the secret in draws-*.key. Back it up, and give it to nobody.",
        );
    }
    if statement.owners().next().is_none() {
        page.field("Open", "to every order, since no account has an owner");
        return;
    }
    let closed = names(statement.closed_accounts(), statement.closed_rates());
    page.some(&closed, ROWS, "closed name", |page, it| _ = page.field("Closed", it));
    let open = names(statement.open_accounts(), statement.open_rates());
    page.some(&open, ROWS, "open name", |page, it| _ = page.field("Open", it));
    if let Some(account) = statement.timekeeper() {
        page.field("Clock", format!("is moved by the owner of {account}"));
    }
    let signers = statement.migrator().map(|account| format!("the owner of {account}"));
    page.field("Moves", format!("are signed by {}", signers.as_deref().unwrap_or("every owner")));
}

fn names<'a>(
    accounts: impl Iterator<Item = &'a str>,
    rates: impl Iterator<Item = &'a str>,
) -> Vec<String> {
    let accounts = accounts.map(|name| format!("account {name}"));
    accounts.chain(rates.map(|name| format!("rate {name}"))).collect()
}

/// One line of an account's history.
pub fn entry(entry: &Entry, account: &str) -> String {
    let step = match entry.step() {
        Some(Step::Exchange(it)) => {
            let given: String = it
                .roles()
                .chain(it.chosen())
                .map(|(name, value)| format!(", {name} {value}"))
                .collect();
            format!("{} × {}{given}", it.units(), it.rate())
        }
        other => {
            format!("a repeat of {}", count(compact(&Step::firings(other.as_slice()), 0), "step"))
        }
    };
    let changes =
        entry.changes().filter(|(good, _)| good.account() == account).map(|(good, left)| {
            let (sign, number) =
                (if *good.amount() > 0 { "+" } else { "" }, |it: &crate::Amount| {
                    it.to_major(good.decimals())
                });
            format!("    {sign}{} {}, to {}", number(good.amount()), good.asset(), number(&left))
        });
    let sent = entry.sent().filter(|(good, _)| good.account() == account).map(|(good, after)| {
        let amount = good.amount().to_major(good.decimals());
        format!("    +{amount} {} in {}", good.asset(), duration(&after))
    });
    let changes: String = changes.chain(sent).collect();
    printable(&format!("{:>6}  {step}{changes}", entry.sequence())) + "\n"
}

pub(crate) fn verification(page: &mut Writer, report: &Verification, is_anchored: bool) {
    let (Some(exchanges), Some(head)) = (report.exchanges(), report.head()) else {
        return page.headline(
            Conclusion::Finding,
            format!("Invalid ledger: {}.", report.reason().unwrap_or_default()),
        );
    };
    page.headline(
        Conclusion::Clear,
        format!("Valid ledger: every entry holds, with {}.", count(exchanges, "exchange")),
    );
    page.gap();
    page.field("Model", report.version().unwrap_or_default());
    page.field("Head", head);
    if !is_anchored {
        page.gap();
        page.note(
            "Only --head, with the hash of a receipt, shows that no entry was cut off the end.",
        );
    }
}
