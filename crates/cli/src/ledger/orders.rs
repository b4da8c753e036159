//! Orders on standard input, one to a line.

use std::{
    io::{self, BufRead, Read, Write},
    sync::mpsc,
    thread,
};

use multiagent::{
    Conclusion, Error,
    ledger::{Ledger, Order, SecretKey, Signer, Statement},
};
use serde::Serialize;
use serde_json::json;

use crate::{failure::Failure, terminal::json_line};

/// The most orders that are read ahead.
const AHEAD: usize = 8_192;

/// The number of a line, and what is on it.
type Line = (u64, Result<Order, Error>);

/// The lines that are not blank. One that is too long is never held whole.
fn lines() -> impl Iterator<Item = Result<Line, Failure>> {
    let (mut input, mut bytes, mut number) = (io::stdin().lock(), Vec::new(), 0);
    let mut next = move || loop {
        bytes.clear();
        number += 1;
        let most = Order::MAX_BYTES + 8;
        let read = input.by_ref().take(most as u64).read_until(b'\n', &mut bytes)?;
        let text = bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(&bytes).trim_ascii();
        if read == most && !bytes.ends_with(b"\n") {
            return input.skip_until(b'\n').map(|_| Some((number, Order::from_json(&bytes))));
        } else if read == 0 || !text.is_empty() {
            return Ok((read > 0).then(|| (number, Order::from_json(text))));
        }
    };
    std::iter::from_fn(move || {
        next().map_err(|cause| Failure::Read("standard input".into(), cause)).transpose()
    })
}

/// Unlike a report, a receipt that nobody reads is a reason to stop.
fn print(text: &str) -> Result<(), Failure> {
    let mut out = io::stdout().lock();
    out.write_all(text.as_bytes()).and_then(|()| out.flush()).map_err(Failure::Print)
}

/// Each commit takes the orders that have come while the one before was being written.
pub(super) fn apply(mut ledger: Ledger, batch: usize) -> Result<Conclusion, Failure> {
    #[derive(Serialize)]
    struct Retried<T> {
        #[serde(flatten)]
        entry: T,
        retry: bool,
    }
    let (sender, receiver) = mpsc::sync_channel(AHEAD);
    thread::spawn(move || lines().try_for_each(|line| sender.send(line).ok()));
    let (mut conclusion, mut unread, mut first_unread) = (Conclusion::Clear, 0, None);
    while let Ok(first) = receiver.recv() {
        let (mut orders, mut lines) = (Vec::new(), Vec::new());
        for line in [first].into_iter().chain(receiver.try_iter().take(batch - 1)) {
            let (number, order) = line?;
            lines.push((number, order.map(|order| orders.push(order)).err()));
        }
        let (mut answers, mut text) = (ledger.apply(&orders)?.into_iter(), String::new());
        for (line, error) in lines {
            text += &match error.ok_or_else(|| answers.next().expect("each order has an answer")) {
                Ok(error) => {
                    (unread, first_unread) = (unread + 1, first_unread.or(Some(line)));
                    json_line(
                        &json!({ "error": { "code": error.code(), "message": error.message(), "line": line } }),
                    )
                }
                Err(Ok(entry)) if entry.is_retry() => json_line(&Retried { entry, retry: true }),
                Err(Ok(entry)) => json_line(&entry),
                Err(Err(refusal)) => {
                    conclusion = Conclusion::Finding;
                    json_line(&json!({ "refusal": refusal, "line": line }))
                }
            };
        }
        print(&text)?;
    }
    first_unread.map_or(Ok(conclusion), |line| Err(Failure::BadLines(unread, line)))
}

/// It stops at a line that cannot be signed, since the nonces of all later ones rest on it.
pub(super) fn sign(statement: &Statement, keys: &[SecretKey]) -> Result<(), Failure> {
    let mut signer = Signer::new(statement, keys);
    lines().try_for_each(|line| {
        let (number, order) = line?;
        let order = order.map_err(|it| Failure::Unsignable(number, it.message().to_owned()))?;
        print(&json_line(
            &signer.sign(order).map_err(|it| Failure::Unsignable(number, it.to_string()))?,
        ))
    })
}
