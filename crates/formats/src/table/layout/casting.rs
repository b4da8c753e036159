//! Roles on their way to columns.

use multiagent_model::Error;

use super::{Assets, Items, Layout};
use crate::table::{
    cells::Cell,
    doubts::{Accepted, Doubt},
    header::Header,
    heading::Heading,
    problem::TableProblem,
    role::{Kind, Role},
    sheet::Sheet,
};

pub(super) struct Casting<'s, 'a, 'i> {
    pub(super) sheet: &'s Sheet<'a>,
    pub(super) header: Header<'a>,
    pub(super) items: Items<'i>,
    pub(super) assets: Assets<'i>,
    /// A header of no kind may yet be that of recipes, with a column for each item.
    pub(super) kind: Kind,
    pub(super) roles: Vec<Option<Role>>,
    /// The columns that stay unread unless the kind of table is built round them: those that hold
    /// prose, and those that are accepted as changing nothing.
    pub(super) is_idle: Vec<bool>,
    /// Just those that are accepted, in any kind of table.
    pub(super) is_accepted: Vec<bool>,
}

impl<'s, 'a, 'i> Casting<'s, 'a, 'i> {
    pub(super) fn new(
        sheet: &'s Sheet<'a>,
        header: Header<'a>,
        items: Items<'i>,
        assets: Assets<'i>,
        accepted: &Accepted,
    ) -> Self {
        let ignored = |it: &Heading| it.may_be(Role::Ignore).then_some(Role::Ignore);
        let is_accepted =
            |it: &Heading| !it.is_given() && accepted.has(Doubt::Columns, &it.cell.text);
        let is_idle = |(at, it): (usize, &Heading)| {
            sheet.fit.is_whole && (is_accepted(it) || !it.is_given() && is_prose(sheet, at, it))
        };
        Self {
            sheet,
            items,
            assets,
            kind: header.kind().unwrap_or(Kind::Recipes),
            roles: header.0.iter().map(ignored).collect(),
            is_idle: header.0.iter().enumerate().map(is_idle).collect(),
            is_accepted: header.0.iter().map(is_accepted).collect(),
            header,
        }
    }

    pub(super) fn heading(&self, at: usize) -> &Heading<'a> {
        &self.header.0[at]
    }

    pub(super) fn columns(&self, role: Role) -> impl Iterator<Item = usize> {
        (0..self.roles.len()).filter(move |&at| self.roles[at] == Some(role))
    }

    pub(super) fn column(&self, role: Role) -> Option<usize> {
        self.columns(role).next()
    }

    pub(super) fn required(&self, role: Role) -> Result<usize, Error> {
        self.column(role).ok_or_else(|| self.missing(role))
    }

    /// The columns that have no role yet and may have this one, from left to right.
    pub(super) fn candidates(&self, role: Role) -> Vec<usize> {
        let is_candidate = |&at: &usize| {
            let is_basic = self.kind.roles().contains(&role) && self.heading(at).number.is_none();
            self.roles[at].is_none()
                && self.heading(at).may_be(role)
                && (is_basic || !self.is_idle[at])
        };
        (0..self.roles.len()).filter(is_candidate).collect()
    }

    /// Gives a role to the one column with the best word for it.
    pub(super) fn take(&mut self, role: Role) -> Result<Option<usize>, Error> {
        let mut ranked = self.candidates(role);
        let rank = |at: usize| self.heading(at).rank(role);
        ranked.sort_by_key(|&at| rank(at));
        match ranked[..] {
            [] => Ok(None),
            [best, next, ..] if rank(best) == rank(next) => Err(self.twice(role, next)),
            [best, ..] => {
                self.roles[best] = Some(role);
                Ok(Some(best))
            }
        }
    }

    pub(super) fn take_each(&mut self, roles: &[Role]) -> Result<(), Error> {
        roles.iter().try_for_each(|&role| self.take(role).map(drop))
    }

    /// Gives a role to each column that is numbered, or has the best word for it.
    pub(super) fn take_all(&mut self, role: Role) {
        let columns = self.candidates(role);
        let plain = columns.iter().map(|&at| self.heading(at)).filter(|it| it.number.is_none());
        let best = plain.filter_map(|heading| heading.rank(role)).min();
        for at in columns {
            if self.heading(at).number.is_some() || self.heading(at).rank(role) == best {
                self.roles[at] = Some(role);
            }
        }
    }

    /// Refuses a header that is near a role which no column has.
    pub(super) fn check_near(
        &self,
        roles: &[Role],
        is_near: fn(&Heading<'a>, Role) -> bool,
    ) -> Result<(), Error> {
        for &role in roles.iter().filter(|&&role| self.column(role).is_none()) {
            let mut free = (0..self.roles.len()).filter(|&at| self.roles[at].is_none());
            if let Some(at) = free.find(|&at| is_near(self.heading(at), role)) {
                let near = role.name();
                return Err(self.refuse(at, |name| TableProblem::NearColumn { name, near }));
            }
        }
        Ok(())
    }

    /// Points at a column's header, with a problem that quotes it.
    pub(super) fn refuse(&self, at: usize, problem: impl Fn(String) -> TableProblem) -> Error {
        let cell = &self.heading(at).cell;
        self.sheet.refuse(problem(cell.text.to_string()), cell.span)
    }

    pub(super) fn missing(&self, role: Role) -> Error {
        self.sheet.refuse(TableProblem::MissingColumn(role.name()), self.sheet.header_span())
    }

    pub(super) fn twice(&self, role: Role, at: usize) -> Error {
        self.refuse(at, |_| TableProblem::DuplicateColumn(role.name()))
    }

    pub(super) fn layout(&self, kind: Kind, key: usize) -> Layout<'s, 'a> {
        let mut first = [None; Role::COUNT];
        for (at, role) in self.roles.iter().enumerate().rev() {
            role.iter().for_each(|&role| first[role as usize] = Some(at));
        }
        let (sheet, roles, (goods, costs)) = (self.sheet, self.roles.clone(), Default::default());
        Layout { sheet, kind, roles, first, key, goods, costs, is_shared: false, is_tall: false }
    }
}

/// Whether a header asks for numbers, or for `yes` and `no`, and no cell below it has one.
fn is_prose(sheet: &Sheet, at: usize, heading: &Heading) -> bool {
    let mut cells = sheet.cells(at);
    if heading.may_be(Role::Intended) || heading.may_be(Role::Fixed) {
        return !cells.any(|cell| cell.yes_or_no(sheet).is_ok());
    }
    let is_number = |cell: Cell| cell.is_numeric() || cell.fault().is_some();
    (heading.may_be(Role::Quantity) || heading.may_be(Role::Chance))
        && heading.number.is_none()
        && !cells.any(is_number)
}
