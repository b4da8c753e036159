//! Which column of a sheet has which role.
//!
//! Most headers settle that. Where a word has two meanings, as `quantity` beside both an ingredient
//! and a product does, the cells decide. Where they do not, the sheet is refused.

use multiagent_model::{Error, Side};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    amounts,
    cells::Cell,
    doubts::{Accepted, Doubt},
    header::{Header, Heading, PRICES, RECIPES},
    problem::TableProblem,
    reshape,
    role::Role,
    sheet::Sheet,
    spelling::fold,
    unread,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Prices,
    Recipes,
    Sets,
    Loot,
    Modifiers,
}

/// One table. A sheet with prices and recipes has two, and each ignores the columns of the other.
#[derive(Clone)]
pub(super) struct Layout<'s, 'a> {
    pub(super) sheet: &'s Sheet<'a>,
    pub(super) kind: Kind,
    /// The role of each column that has a header. One with none is not read.
    pub(super) roles: Vec<Option<Role>>,
    /// The first column of each role.
    first: [Option<usize>; Role::COUNT],
    /// The column that says what a row is about.
    pub(super) key: usize,
    pub(super) goods: Vec<Goods>,
    /// Whether prices and recipes share the rows.
    pub(super) is_shared: bool,
    /// Whether a recipe has a row for each ingredient.
    pub(super) is_tall: bool,
}

/// A column of inputs, outputs or tools, and the columns that go with it.
#[derive(Clone, Copy)]
pub(super) struct Goods {
    pub(super) side: Side,
    pub(super) at: usize,
    pub(super) count: Option<usize>,
    pub(super) chance: Option<usize>,
}

/// The folded names of the items that the tables list or make. It takes a pass over them all.
pub(super) type Items<'i> = &'i dyn Fn() -> &'i FxHashSet<String>;

/// The tables of a sheet. Those that stand side by side have an empty column between them.
pub(super) fn layouts<'s, 'a>(
    sheet: &'s Sheet<'a>,
    items: Items,
    accepted: &Accepted,
) -> Result<Vec<Layout<'s, 'a>>, Error> {
    let (headings, mut blocks, mut start) = (&sheet.header.0, Vec::new(), 0);
    for block in headings.split(|heading| heading.cell.is_empty()) {
        let is_table = block.len() < headings.len() && Header(block.to_vec()).fit().is_enough;
        blocks.extend(is_table.then_some(start..start + block.len()));
        start += block.len() + 1;
    }
    if !(2..=SIDE_BY_SIDE).contains(&blocks.len()) {
        return Casting::new(sheet, sheet.header.clone(), items, accepted).tables();
    }
    let mut layouts = Vec::new();
    for own in &blocks {
        let mut header = sheet.header.clone();
        let others = blocks.iter().filter(|block| *block != own).flat_map(Clone::clone);
        others.for_each(|at| header.0[at].ignore());
        layouts.extend(Casting::new(sheet, header, items, accepted).tables()?);
    }
    Ok(layouts)
}

/// Whether a header asks for numbers, or for `yes` and `no`, and no cell below it has one.
fn is_prose(sheet: &Sheet, at: usize, heading: &Heading) -> bool {
    let mut cells = sheet.scan([Some(at)]).map(|[cell]| cell).filter(|cell| !cell.is_nothing());
    if heading.may_be(Role::Intended) || heading.may_be(Role::Fixed) {
        return !cells.any(|cell| cell.yes_or_no(sheet).is_ok());
    }
    let is_number = |cell: Cell| cell.is_numeric() || cell.fault().is_some();
    (heading.may_be(Role::Quantity) || heading.may_be(Role::Chance))
        && heading.number.is_none()
        && !cells.any(is_number)
}

/// The most tables that stand side by side.
const SIDE_BY_SIDE: usize = 16;

impl Layout<'_, '_> {
    pub(super) fn column(&self, role: Role) -> Option<usize> {
        self.first[role as usize]
    }

    pub(super) fn is_read(&self, at: usize) -> bool {
        self.roles.get(at).is_some_and(|role| role.is_some_and(|it| it != Role::Ignore))
    }

    /// Whether a column has prices, factors or goods, without which a row says nothing.
    pub(super) fn is_main(&self, at: usize) -> bool {
        let main = [Role::Buy, Role::Sell, Role::Inputs, Role::Outputs, Role::Matrix, Role::Weight];
        at != self.key && self.roles.get(at).copied().flatten().is_some_and(|it| main.contains(&it))
    }

    /// Whether the column that names a recipe is that of its product.
    pub(super) fn is_keyed_by_product(&self) -> bool {
        self.roles[self.key] == Some(Role::Outputs)
    }
}

/// Roles on their way to columns.
struct Casting<'s, 'a, 'i> {
    sheet: &'s Sheet<'a>,
    header: Header<'a>,
    items: Items<'i>,
    roles: Vec<Option<Role>>,
    /// The extra columns that hold prose, or are accepted as changing nothing. They stay unread.
    is_idle: Vec<bool>,
}

impl<'s, 'a, 'i> Casting<'s, 'a, 'i> {
    fn new(
        sheet: &'s Sheet<'a>,
        header: Header<'a>,
        items: Items<'i>,
        accepted: &Accepted,
    ) -> Self {
        let roles = header.0.iter().map(|it| it.may_be(Role::Ignore).then_some(Role::Ignore));
        let is_idle = |(at, it): (usize, &Heading)| {
            let is_idle = || accepted.has(Doubt::Columns, &it.cell.text) || is_prose(sheet, at, it);
            sheet.fit.is_whole && !it.is_given() && is_idle()
        };
        let (roles, is_idle) =
            (roles.collect(), header.0.iter().enumerate().map(is_idle).collect());
        Self { sheet, header, items, roles, is_idle }
    }

    fn tables(mut self) -> Result<Vec<Layout<'s, 'a>>, Error> {
        let header = &self.header;
        let has_members = header.has(Role::Item) && !header.has(Role::Inputs);
        let (kind, key) = if header.has_modifiers() {
            self.take_each(&[Role::Modifier, Role::Buy, Role::Sell, Role::Item, Role::Shop])?;
            self.take_each(&[Role::Group, Role::Round])?;
            (Kind::Modifiers, Role::Modifier)
        } else if header.has_all(PRICES) || header.has_one_price() {
            return self.prices();
        } else if has_members && header.has(Role::Loot) {
            self.take_each(&[Role::Loot, Role::Item, Role::Quantity])?;
            let weight = self.take(Role::Weight)?;
            let odds = if weight.is_some() { weight } else { self.take(Role::Chance)? };
            odds.ok_or_else(|| self.missing(Role::Weight))?;
            (Kind::Loot, Role::Loot)
        } else if has_members && header.has(Role::Set) {
            self.take_each(&[Role::Set, Role::Item, Role::Quantity, Role::Gives, Role::Returns])?;
            (Kind::Sets, Role::Set)
        } else {
            return Ok(vec![self.recipes()?]);
        };
        if kind != Kind::Modifiers {
            self.recast(Role::Item, Role::Inputs);
        }
        Ok(vec![self.layout(kind, self.column(key).ok_or_else(|| self.missing(key))?)])
    }

    fn prices(mut self) -> Result<Vec<Layout<'s, 'a>>, Error> {
        self.take_each(&PRICES)?;
        self.take_each(&[Role::Stock, Role::Currency, Role::Restocks])?;
        let shop = self.take(Role::Shop)?;
        self.check_sides()?;
        self.check_near(&[Role::Currency], Heading::resembles)?;
        self.check_near(&[Role::Stock, Role::Shop, Role::Restocks], Heading::is_typo)?;
        let mut item = self.column(Role::Item).ok_or_else(|| self.missing(Role::Item))?;
        // A vendor is a shop where it tells an item's rows apart, and otherwise just a word.
        let is_vendor = |it: &Heading| !it.key.starts_with("shop") && !it.is_given();
        if let Some(at) = shop.filter(|&at| is_vendor(&self.header.0[at])) {
            self.roles[at] = self.tells_apart(at, item).then_some(Role::Shop);
        }
        self.take_extra(Role::Label)?;
        self.take_extra(Role::Fixed)?;
        // Where two items have one name, the id is the item.
        if let Some(id) = self.take_extra(Role::Id)?.filter(|&id| self.tells_apart(id, item)) {
            self.roles[item] = Some(Role::Label);
            (self.roles[id], item) = (Some(Role::Item), id);
        }
        let inputs = self.inputs_beside_prices();
        let is_plain = |&at: &usize| {
            let heading = &self.header.0[at];
            // `Number` may well be that of the row.
            let is_serial = heading.key.starts_with("num") && !heading.is_given();
            self.is_extra(at) && heading.number.is_none() && !is_serial
        };
        for at in self.candidates(Role::Quantity).filter(is_plain).collect::<Vec<_>>() {
            if self.column(Role::Quantity).is_none() && (inputs.is_none() || self.is_stack(at)?) {
                self.roles[at] = Some(Role::Quantity);
            }
        }
        if inputs.is_none() {
            return Ok(vec![self.layout(Kind::Prices, item)]);
        }
        let is_input = |role: &Role| matches!(role, Role::Inputs | Role::Matrix);
        let own = self.roles.clone();
        for role in self.roles.iter_mut().flatten().filter(|role| !is_input(role)) {
            *role = Role::Ignore;
        }
        let recipes = self.recipes_of(Some(item))?;
        for (role, own) in self.roles.iter_mut().zip(own) {
            *role = own.filter(|role| !is_input(role)).or(role.map(|_| Role::Ignore));
        }
        let both = [self.layout(Kind::Prices, item), recipes];
        Ok(both.map(|layout| Layout { is_shared: true, ..layout }).into())
    }

    /// Whether a count beside both prices and recipes is what the prices are for. It is if it says
    /// something in a row with no recipe.
    fn is_stack(&self, at: usize) -> Result<bool, Error> {
        let inputs: Vec<_> = self.columns(Role::Inputs).chain(self.columns(Role::Matrix)).collect();
        let counts =
            self.sheet.scan([Some(at)]).map(|[count]| count.is_numeric() && count.text != "1");
        let mut alone: Vec<_> = counts.collect();
        let is_idle = !alone.contains(&true);
        for &input in &inputs {
            let cells = alone.iter_mut().zip(self.sheet.scan([Some(input)]));
            cells.for_each(|(is_alone, [goods])| *is_alone &= goods.is_nothing());
        }
        let Heading { cell, .. } = &self.header.0[at];
        match () {
            () if self.header.0[at].is_given() || alone.contains(&true) => Ok(true),
            () if inputs.iter().any(|&it| it.abs_diff(at) == 1 && self.is_singular(it)) => {
                Ok(false)
            }
            () if is_idle => Ok(true),
            () => {
                Err(self.sheet.refuse(TableProblem::StackOrCount(cell.text.to_string()), cell.span))
            }
        }
    }

    /// With one price, no other column may look like the second, and the one must say which it is.
    fn check_sides(&self) -> Result<(), Error> {
        if self.column(Role::Buy).and(self.column(Role::Sell)).is_some() {
            return Ok(());
        }
        self.check_near(&[Role::Buy, Role::Sell], Heading::resembles)?;
        let is_vague = |(heading, role): &(&Heading, &Option<Role>)| {
            let either = ["price", "unitprice", "shopprice", "storeprice"].contains(&&*heading.key);
            either
                || role.is_none() && heading.may_be(Role::Buy) && self.column(Role::Buy).is_some()
        };
        let mut columns =
            self.header.0.iter().zip(&self.roles).filter(|it| *it.1 != Some(Role::Ignore));
        columns.find(is_vague).map_or(Ok(()), |(Heading { cell, .. }, _)| {
            Err(self.sheet.refuse(TableProblem::WhichPrice(cell.text.to_string()), cell.span))
        })
    }

    /// The first column of inputs in a price table. One of prose, such as `at the forge`, is none.
    fn inputs_beside_prices(&mut self) -> Option<usize> {
        let is_counted = self.header.has(Role::Quantity) || self.header.has(Role::InputCount);
        for role in [Role::Inputs, Role::Recipe] {
            let is_word = |at: &usize| match &*self.header.0[*at].key {
                "material" => is_counted,
                key => role == Role::Inputs || key.starts_with("recipe"),
            };
            let columns = self.candidates(role).filter(|&at| self.is_extra(at)).filter(is_word);
            let columns: Vec<_> = columns.collect();
            if let Some(&first) =
                columns.first().filter(|&&at| self.header.0[at].is_given() || self.holds_goods(at))
            {
                self.take_all(role, &columns);
                self.recast(role, Role::Inputs);
                return Some(first);
            }
        }
        self.take_matrix()
    }

    fn recipes(&mut self) -> Result<Layout<'s, 'a>, Error> {
        let inputs: Vec<_> = self.candidates(Role::Inputs).collect();
        if !inputs.is_empty() && !self.header.fit().is_enough {
            return Err(self.unfit());
        }
        self.take_all(Role::Inputs, &inputs);
        if inputs.is_empty() && self.take_matrix().is_none() {
            // In `product,recipe` and in `recipe,item`, the second is what the first is made of.
            let roles = [Role::Item, Role::Outputs, Role::Recipe];
            let is_name = |it: &&Heading| roles.iter().any(|&role| it.may_be(role));
            let names = self.header.0.iter().enumerate().filter(|(_, it)| is_name(it)).skip(1);
            let is_part = |it: &Heading| it.key.starts_with("item") || it.key == "recipe";
            let at = names.filter(|(_, it)| is_part(it)).map(|(at, _)| at).next();
            let at = at.filter(|_| self.header.fit().is_enough).ok_or_else(|| self.unfit())?;
            self.roles[at] = Some(Role::Inputs);
        }
        self.recipes_of(None)
    }

    /// The rest of a recipe table, once it has its inputs. `item` is that of a price table.
    fn recipes_of(&mut self, item: Option<usize>) -> Result<Layout<'s, 'a>, Error> {
        let mut outputs: Vec<_> = self.candidates(Role::Outputs).collect();
        // `makes` and `yield` may be followed by a product, or by how many.
        let is_count = |at: &mut usize| {
            let verbs = ["makes", "yield", "yields", "produces", "output"];
            // Inputs that are numbers are ids, and so are the outputs then.
            let has_ids = || self.column(Role::Inputs).is_some_and(|it| self.holds_numbers(it));
            verbs.contains(&&*self.header.0[*at].key) && self.holds_numbers(*at) && !has_ids()
        };
        let counts: Vec<_> = outputs.extract_if(.., is_count).collect();
        counts.into_iter().for_each(|at| self.roles[at] = Some(Role::OutputCount));
        self.take_all(Role::Outputs, &outputs);
        let tools: Vec<_> = self.candidates(Role::Tools).collect();
        self.take_all(Role::Tools, &tools);
        let name = self.take(Role::Recipe)?;
        self.check_near(&[Role::Outputs], Heading::resembles)?;
        self.check_near(&[Role::Recipe, Role::Tools], Heading::is_typo)?;
        let is_main = |at: &usize| self.header.0[*at].number.as_deref() != Some("");
        let product = self.columns(Role::Outputs).find(is_main);
        let says_side = |at: &usize| {
            self.sheet.scan([Some(*at)]).any(|[it]| reshape::side(&it) == Some(Side::Produce))
        };
        let side = self.candidates(Role::Side).filter(|_| product.is_none()).find(says_side);
        let key = match (name, product, side) {
            (Some(name), Some(_), _) => name,
            (Some(name), None, Some(side)) => {
                self.roles[side] = Some(Role::Side);
                name
            }
            (None, Some(product), _) => product,
            _ => {
                let other = if item.is_some() { item } else { self.take(Role::Item)? };
                let product = other.or(name).ok_or_else(|| self.missing(Role::Outputs))?;
                self.roles[product] = Some(Role::Outputs);
                name.filter(|_| item.is_none()).unwrap_or(product)
            }
        };
        self.take_extra(Role::Intended)?;
        let goods = self.goods(key)?;
        let mut inputs = goods.iter().filter(|it| it.side == Side::Consume);
        let is_tall = match (inputs.next(), inputs.next()) {
            (Some(only), None) if self.roles[only.at] == Some(Role::Inputs) => {
                // `product,input` may well list two ways to make one thing.
                let word = &*self.header.0[only.at].key;
                let is_one = self.is_singular(only.at) && (word != "input" || name == Some(key));
                only.count.is_some() || is_one
            }
            _ => false,
        };
        Ok(Layout { goods, is_tall, ..self.layout(Kind::Recipes, key) })
    }

    /// Gives each count and each chance to the goods that it goes with.
    fn goods(&mut self, key: usize) -> Result<Vec<Goods>, Error> {
        let column = |(at, role): (usize, &Option<Role>)| {
            let side = match (*role)? {
                Role::Inputs | Role::Matrix => Side::Consume,
                Role::Outputs => Side::Produce,
                Role::Tools => Side::Keep,
                _ => return None,
            };
            let count = (*role == Some(Role::Matrix)).then_some(at);
            Some(Goods { side, at, count, chance: None })
        };
        let mut goods: Vec<_> = self.roles.iter().enumerate().filter_map(column).collect();
        let mut loose = Vec::new();
        for role in [Role::InputCount, Role::OutputCount, Role::Quantity] {
            let mut counts: Vec<_> =
                self.candidates(role).filter(|&at| self.is_extra(at)).collect();
            counts.extend(self.columns(role));
            counts.sort_by_key(|&at| self.header.0[at].number.is_none());
            for at in counts {
                self.roles[at] = Some(role);
                let fits = |it: &&mut Goods| match (role, it.side) {
                    (Role::InputCount, Side::Produce) | (Role::OutputCount, Side::Consume) => false,
                    (_, side) => side != Side::Keep && it.count.is_none(),
                };
                let number = &self.header.0[at].number;
                let is_paired = |it: &&mut Goods| {
                    let own = &self.header.0[it.at].number;
                    own == number && number.is_some() || role != Role::Quantity && number.is_none()
                };
                // Of two that are as near, it follows the first.
                let near = goods.iter_mut().filter(fits).filter(is_paired);
                match near.min_by_key(|it| it.at.abs_diff(at)) {
                    Some(goods) => goods.count = Some(at),
                    None => loose.push(at),
                }
            }
        }
        for (count, owner) in self.owners(&loose, &goods, key)? {
            goods.iter_mut().filter(|it| it.at == owner).for_each(|it| it.count = Some(count));
        }
        let has_sides = self.column(Role::Side).is_some();
        let chances: Vec<_> =
            self.candidates(Role::Chance).filter(|&at| self.is_extra(at)).collect();
        let mut outputs: Vec<_> = goods
            .iter_mut()
            .filter(|it| it.side == Side::Produce || has_sides && it.side == Side::Consume)
            .collect();
        for &at in &chances {
            self.roles[at] = Some(Role::Chance);
            // With several columns of outputs, it is that of the last one before it.
            let last = outputs.iter().rposition(|it| it.at < at);
            let own = last.map_or(0..outputs.len(), |last| last..last + 1);
            for output in &mut outputs[own] {
                if output.chance.replace(at).is_some() {
                    return Err(self.twice(Role::Chance, at));
                }
            }
        }
        Ok(goods)
    }

    /// Each count that names no goods, and the column that it counts.
    fn owners(
        &self,
        counts: &[usize],
        goods: &[Goods],
        key: usize,
    ) -> Result<Vec<(usize, usize)>, Error> {
        let open = |side| {
            let open = goods.iter().filter(|it| it.side == side && it.count.is_none());
            open.map(|it| it.at).collect::<Vec<_>>()
        };
        let (inputs, outputs) = (open(Side::Consume), open(Side::Produce));
        let beside = |step: isize| {
            let owner = |&at: &usize| Some((at, at.checked_add_signed(step)?));
            let is_open = |(_, at): &(usize, usize)| inputs.contains(at) || outputs.contains(at);
            counts.iter().map(|at| owner(at).filter(is_open)).collect::<Option<Vec<_>>>()
        };
        let owners = match (counts, &inputs[..], &outputs[..]) {
            (&[count], &[only], []) | (&[count], [], &[only]) => Some(vec![(count, only)]),
            (&[count], &[input], &[output]) => {
                self.owner(count, input, output, key).map(|owner| vec![(count, owner)])
            }
            _ if inputs.last().is_some_and(|last| counts.contains(&(last + 1))) => {
                beside(-1).or_else(|| beside(1))
            }
            _ => beside(1).or_else(|| beside(-1)),
        };
        owners.ok_or_else(|| {
            let cell = &self.header.0[counts[0]].cell;
            self.sheet.refuse(TableProblem::WhoseCount(cell.text.to_string()), cell.span)
        })
    }

    /// Whether the one count of a table is that of its inputs or of its outputs.
    fn owner(&self, count: usize, input: usize, output: usize, key: usize) -> Option<usize> {
        let (mut has_sums, mut goes_on, mut varies) = (false, false, false);
        let mut firsts = FxHashMap::default();
        for [name, goods, count] in self.sheet.scan([key, input, count].map(Some)) {
            if !count.is_empty() && !goods.is_empty() {
                has_sums |= goods.opens_with_digit() && !amounts::is_number(&goods)
                    || reshape::is_list(&goods);
                let first = firsts.insert(name.text.clone(), count.text.clone());
                goes_on |= name.is_empty() || first.is_some();
                varies |= name.is_empty() || first.is_some_and(|it| it != count.text);
            }
        }
        let follows = |at: usize| count == at + 1;
        match () {
            () if follows(input) && (self.is_singular(input) || !has_sums) => Some(input),
            () if has_sums => Some(output),
            () if varies || count + 1 == input && !follows(output) => Some(input),
            () if follows(output) && !goes_on && count + 1 != input => Some(output),
            () => None,
        }
    }

    /// Takes each column of numbers whose header is an item, and gives the first.
    fn take_matrix(&mut self) -> Option<usize> {
        for at in 0..self.roles.len() {
            let heading = &self.header.0[at];
            let is_item = || {
                !heading.is_known()
                    && !heading.key.is_empty()
                    && self.is_extra(at)
                    && (self.items)().contains(&fold(&heading.cell.text))
                    && self.sheet.scan([Some(at)]).any(|[cell]| cell.is_numeric())
            };
            if self.roles[at].is_none() && (heading.may_be(Role::Matrix) || is_item()) {
                self.roles[at] = Some(Role::Matrix);
            }
        }
        self.column(Role::Matrix)
    }

    fn is_singular(&self, at: usize) -> bool {
        let key = &self.header.0[at].key;
        let words = ["input", "ingredient", "material", "component", "reagent", "item"];
        let rest = words.into_iter().find_map(|word| key.strip_prefix(word));
        rest.is_some_and(|rest| ["", "item", "name", "id"].contains(&rest))
    }

    fn holds_goods(&self, at: usize) -> bool {
        let is_goods = |[cell]: [Cell; 1]| {
            !cell.is_empty() && unread::has_name(&cell.text, (self.items)())
                || cell.opens_with_digit() && !amounts::is_number(&cell) && !cell.is_date()
        };
        self.sheet.scan([Some(at)]).any(is_goods)
    }

    fn holds_numbers(&self, at: usize) -> bool {
        let mut cells = self.sheet.scan([Some(at)]).filter(|[cell]| !cell.is_empty());
        cells.next().is_some_and(|[cell]| amounts::is_number(&cell))
    }

    /// Whether two rows of one item, shop and currency differ in a column.
    fn tells_apart(&self, at: usize, item: usize) -> bool {
        let shop = self.column(Role::Shop).filter(|&shop| shop != at);
        let (buy, sell) = (self.column(Role::Buy), self.column(Role::Sell));
        let rows =
            self.sheet.scan([Some(at), Some(item), shop, self.column(Role::Currency), buy, sell]);
        let mut firsts = FxHashMap::default();
        let mut priced = rows.filter(|[.., buy, sell]| buy.is_numeric() || sell.is_numeric());
        priced.any(|[cell, item, shop, currency, ..]| {
            let first = firsts.insert([item.text, shop.text, currency.text], cell.text.clone());
            first.is_some_and(|first| first != cell.text)
        })
    }

    fn columns(&self, role: Role) -> impl Iterator<Item = usize> {
        (0..self.roles.len()).filter(move |&at| self.roles[at] == Some(role))
    }

    fn column(&self, role: Role) -> Option<usize> {
        self.columns(role).next()
    }

    /// The columns that have no role yet, and may have this one.
    fn candidates(&self, role: Role) -> impl Iterator<Item = usize> {
        let is_free = move |&at: &usize| self.roles[at].is_none() && self.header.0[at].may_be(role);
        (0..self.roles.len()).filter(is_free)
    }

    fn is_extra(&self, at: usize) -> bool {
        !self.is_idle[at]
    }

    /// Gives a role to the column with the best word for it.
    fn take(&mut self, role: Role) -> Result<Option<usize>, Error> {
        let ranked = self.candidates(role).map(|at| (self.header.0[at].rank(role), at));
        let mut ranked: Vec<_> = ranked.collect();
        ranked.sort_unstable();
        if let [(best, _), (next, at), ..] = ranked[..]
            && best == next
        {
            return Err(self.twice(role, at));
        }
        let best = ranked.first().map(|&(_, at)| at);
        best.into_iter().for_each(|at| self.roles[at] = Some(role));
        Ok(best)
    }

    fn take_each(&mut self, roles: &[Role]) -> Result<(), Error> {
        roles.iter().try_for_each(|&role| self.take(role).map(drop))
    }

    fn take_extra(&mut self, role: Role) -> Result<Option<usize>, Error> {
        if self.candidates(role).all(|at| self.is_extra(at)) { self.take(role) } else { Ok(None) }
    }

    /// Gives a role to those of some columns that are numbered, or have the best word for it.
    fn take_all(&mut self, role: Role, columns: &[usize]) {
        let plain = columns.iter().map(|&at| &self.header.0[at]).filter(|it| it.number.is_none());
        let best = plain.filter_map(|heading| heading.rank(role)).min();
        for &at in columns {
            let heading = &self.header.0[at];
            if heading.number.as_ref().map_or(heading.rank(role) == best, |_| self.is_extra(at)) {
                self.roles[at] = Some(role);
            }
        }
    }

    fn recast(&mut self, old: Role, new: Role) {
        self.roles.iter_mut().flatten().filter(|role| **role == old).for_each(|role| *role = new);
    }

    /// Refuses a header that is near a role which no column has.
    fn check_near(
        &self,
        roles: &[Role],
        is_near: fn(&Heading<'a>, Role) -> bool,
    ) -> Result<(), Error> {
        for &role in roles.iter().filter(|&&role| self.column(role).is_none()) {
            let mut free = self.header.0.iter().zip(&self.roles).filter(|(_, role)| role.is_none());
            if let Some((Heading { cell, .. }, _)) = free.find(|(it, _)| is_near(it, role)) {
                let problem =
                    TableProblem::NearColumn { name: cell.text.to_string(), near: role.name() };
                return Err(self.sheet.refuse(problem, cell.span));
            }
        }
        Ok(())
    }

    /// What the header lacks for the kind of table that it is nearest to.
    fn unfit(&self) -> Error {
        let is_prices = self.header.nearness(PRICES) > self.header.nearness(RECIPES);
        let roles = if is_prices { PRICES } else { [Role::Inputs, Role::Outputs, Role::Recipe] };
        let lacking: Vec<_> = roles.into_iter().filter(|&role| !self.header.has(role)).collect();
        let near = self.check_near(&lacking, Heading::resembles).err();
        near.unwrap_or_else(|| self.missing(lacking.first().copied().unwrap_or(roles[0])))
    }

    fn missing(&self, role: Role) -> Error {
        self.sheet.refuse(TableProblem::MissingColumn(role.name()), self.sheet.header_span())
    }

    fn twice(&self, role: Role, at: usize) -> Error {
        self.sheet.refuse(TableProblem::DuplicateColumn(role.name()), self.header.0[at].cell.span)
    }

    fn layout(&self, kind: Kind, key: usize) -> Layout<'s, 'a> {
        let mut first = [None; Role::COUNT];
        for (at, role) in self.roles.iter().enumerate().rev() {
            role.iter().for_each(|&role| first[role as usize] = Some(at));
        }
        let (sheet, roles, is_tall) =
            (self.sheet, self.roles.clone(), matches!(kind, Kind::Sets | Kind::Loot));
        Layout { sheet, kind, roles, first, key, goods: Vec::new(), is_shared: false, is_tall }
    }
}
