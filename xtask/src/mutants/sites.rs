//! Finding the checks in a source file, and putting a switch on each.

use std::ops::Range;

use anyhow::Result;
use syn::{
    BinOp, Expr, Stmt,
    spanned::Spanned,
    visit::{self, Visit},
};

/// The methods whose closure is a test.
const TESTERS: [&str; 9] = [
    "all",
    "any",
    "filter",
    "find",
    "is_none_or",
    "is_ok_and",
    "is_some_and",
    "position",
    "retain",
];

/// One way to drop a check.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Change {
    /// A condition always has this value.
    Always(bool),
    /// The error of a statement that ends in `?` is ignored.
    Ignored,
}

#[derive(Debug)]
pub(super) struct Site {
    pub(super) bytes: Range<usize>,
    pub(super) line: usize,
    pub(super) function: String,
    pub(super) change: Change,
}

pub(super) fn find(source: &str) -> Result<Vec<Site>> {
    let mut finder = Finder { source, function: String::new(), sites: Vec::new() };
    finder.visit_file(&syn::parse_file(source)?);
    Ok(finder.sites)
}

/// The source with a call to `module` around each site. They are numbered from `first`.
pub(super) fn wire(source: &str, sites: &[Site], first: usize, module: &str) -> String {
    let mut edits = Vec::new();
    for (id, Site { bytes, change, .. }) in (first..).zip(sites) {
        let call = match change {
            Change::Always(value) => format!("{module}::always({id}, {value}, "),
            Change::Ignored => format!("{module}::Check::ignored({id}, "),
        };
        // At one place, what ends comes first, and then what starts, the outermost first.
        edits.extend([(bytes.start, usize::MAX - bytes.len(), call), (bytes.end, 0, ")".into())]);
    }
    edits.sort();
    let (mut wired, mut done) = (String::new(), 0);
    for (at, _, text) in edits {
        wired.extend([&source[done..at], &text]);
        done = at;
    }
    wired + &source[done..]
}

struct Finder<'a> {
    source: &'a str,
    function: String,
    sites: Vec<Site>,
}

impl Finder<'_> {
    fn text(&self, node: &impl Spanned) -> &str {
        &self.source[node.span().byte_range()]
    }

    fn add(&mut self, expression: &Expr, change: Change) {
        let (span, function) = (expression.span(), self.function.clone());
        self.sites.push(Site {
            bytes: span.byte_range(),
            line: span.start().line,
            function,
            change,
        });
    }

    /// The parts of `&&` and `||` are dropped one by one instead, which is harder to notice.
    fn add_test(&mut self, test: &Expr) {
        if let Expr::Block(it) = test
            && let Some(Stmt::Expr(last, None)) = it.block.stmts.last()
        {
            self.add_test(last);
        } else if neutral(test).is_none() && !matches!(test, Expr::Let(_)) {
            [false, true].into_iter().for_each(|value| self.add(test, Change::Always(value)));
        }
    }

    fn enter(&mut self, signature: &syn::Signature, body: &syn::Block) {
        if signature.constness.is_none() {
            self.function = signature.ident.to_string();
            self.visit_block(body);
        }
    }
}

/// The value at which a part of an `&&` or an `||` says nothing.
fn neutral(expression: &Expr) -> Option<bool> {
    match expression {
        Expr::Binary(syn::ExprBinary { op: BinOp::And(_), .. }) => Some(true),
        Expr::Binary(syn::ExprBinary { op: BinOp::Or(_), .. }) => Some(false),
        _ => None,
    }
}

impl<'ast> Visit<'ast> for Finder<'_> {
    /// A module in place holds tests.
    fn visit_item_mod(&mut self, _: &'ast syn::ItemMod) {}

    fn visit_item_const(&mut self, _: &'ast syn::ItemConst) {}

    fn visit_item_fn(&mut self, it: &'ast syn::ItemFn) {
        self.enter(&it.sig, &it.block);
    }

    fn visit_impl_item_fn(&mut self, it: &'ast syn::ImplItemFn) {
        self.enter(&it.sig, &it.block);
    }

    fn visit_arm(&mut self, arm: &'ast syn::Arm) {
        arm.guard.iter().for_each(|(_, guard)| self.add_test(guard));
        visit::visit_arm(self, arm);
    }

    fn visit_stmt(&mut self, statement: &'ast Stmt) {
        // A look at the clock decides nothing about a claim.
        if let Stmt::Expr(Expr::Try(it), Some(_)) = statement
            && !self.text(it).starts_with("budget.check(")
        {
            self.add(&it.expr, Change::Ignored);
        }
        visit::visit_stmt(self, statement);
    }

    fn visit_expr(&mut self, expression: &'ast Expr) {
        match (expression, neutral(expression)) {
            (Expr::Binary(it), Some(value)) => {
                for part in [&*it.left, &it.right] {
                    if neutral(part) != Some(value) && !matches!(part, Expr::Let(_)) {
                        self.add(part, Change::Always(value));
                    }
                }
            }
            (Expr::If(it), _) => self.add_test(&it.cond),
            (Expr::MethodCall(it), _) if it.method == "then" || it.method == "then_some" => {
                if let Expr::Paren(test) = &*it.receiver {
                    self.add_test(&test.expr);
                }
            }
            (Expr::MethodCall(it), _) if TESTERS.iter().any(|name| it.method == name) => {
                if let Some(Expr::Closure(test)) = it.args.first() {
                    self.add_test(&test.body);
                }
            }
            // The reasons to withhold a certificate are a table of pairs.
            (Expr::Tuple(it), _) if self.text(it)[1..].trim_start().starts_with("Withheld::") => {
                it.elems.last().into_iter().for_each(|test| self.add(test, Change::Always(false)));
            }
            _ => {}
        }
        visit::visit_expr(self, expression);
    }
}
