//! What a column may hold, and the words that people put above each.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::times::TimeHeading;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Item,
    Buy,
    Sell,
    /// How many a price is for, or the count of the goods beside it.
    Quantity,
    Stock,
    Shop,
    Currency,
    Restocks,
    /// Whether no modifier changes the row's prices.
    Fixed,
    Id,
    Label,
    Recipe,
    Inputs,
    Outputs,
    Tools,
    InputCount,
    OutputCount,
    /// Counts of the ingredient that the header names.
    Matrix,
    /// Whether the row's item is an input, an output or a tool.
    Side,
    Chance,
    Intended,
    /// How long a recipe takes. Its headers are those of a [`TimeHeading`].
    Time,
    Set,
    /// How many of a set its member counts as.
    Gives,
    /// What the player gets back from a member.
    Returns,
    Loot,
    Weight,
    Modifier,
    Group,
    Round,
    Ignore,
}

/// What a price table is built round.
pub(super) const PRICES: [Role; 3] = [Role::Item, Role::Buy, Role::Sell];
/// What a recipe table is built round.
pub(super) const RECIPES: [Role; 3] = [Role::Recipe, Role::Inputs, Role::Outputs];

/// What a table lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Prices,
    Recipes,
    Sets,
    Loot,
    Modifiers,
}

impl Kind {
    /// The roles that a header alone gives a column, whatever its cells hold. The first names a row.
    pub(super) fn roles(self) -> &'static [Role] {
        use Role::*;
        match self {
            Self::Prices => &[Item, Buy, Sell, Stock, Currency, Restocks, Shop],
            Self::Recipes => &[Recipe, Inputs, Outputs, Tools],
            Self::Sets => &[Set, Item, Quantity, Gives, Returns],
            Self::Loot => &[Loot, Item, Quantity, Weight],
            Self::Modifiers => &[Modifier, Buy, Sell, Item, Shop, Group, Round],
        }
    }

    /// The usual header.
    pub(super) fn header(self) -> &'static str {
        match self {
            Self::Prices => "item,buy,sell",
            Self::Recipes => "recipe,inputs,outputs",
            Self::Sets => "set,item",
            Self::Loot => "loot,item,weight",
            Self::Modifiers => "modifier,buy,sell",
        }
    }
}

/// Each role in the order of [`Role`]: its own name, and then its other words, best first.
///
/// Of two columns for one role the better is read, so a new word goes last. A word with a `?` often
/// means something else, so it has the role only where the rest of the table bears that out.
const WORDS: [(Role, &str); Role::COUNT] = [
    (
        Role::Item,
        "item items itemname product productname name material good goods article itemid resource \
         resources commodity ware wares object thing member members drop id label",
    ),
    (
        Role::Buy,
        "buy buyprice buyingprice buying buycost buyfor buyat pricebuy pricetobuy costtobuy \
         purchaseprice purchase cost price? buyprices buyvalue buysfor boughtfor tobuy buyingcost \
         purchasecost costprice costs unitcost playerpays unitprice? shopprice? storeprice?",
    ),
    (
        Role::Sell,
        "sell sellprice sellingprice selling sellvalue sellfor sellsfor sellat pricesell \
         pricetosell saleprice salesprice sale resaleprice resalevalue resale worth value \
         sellprices soldfor sellsat tosell sellingvalue salevalue sellback sellbackprice buyback \
         buybackprice vendorvalue payout playergets",
    ),
    (
        Role::Quantity,
        "quantity qty count amount amt number? num? per bundlesize packsize lotsize quantities \
         units pieces pcs howmany bundle pack",
    ),
    (
        Role::Stock,
        "stock instock stocklevel stockcount stockquantity stockqty quantityinstock shopstock \
         inventory",
    ),
    (Role::Shop, "shop shopname vendor? merchant? store? seller? trader? npc? market?"),
    (Role::Currency, "currency"),
    (Role::Restocks, "restocks restock"),
    (Role::Fixed, "fixed"),
    (Role::Id, "id itemid"),
    (Role::Label, "label displayname"),
    (Role::Recipe, "recipe recipes recipename name? recipeid craft? process? blueprint? action?"),
    (
        Role::Inputs,
        "inputs input ingredients ingredient inputitems materials consumes material components \
         component reagents reagent mats requires needs uses madefrom craftedfrom madeof \
         requirements ingredientlist craftingrecipe craftingmaterials requiredmaterials \
         requireditems from? craftedwith madewith materialsneeded ingredientsneeded \
         requiredingredients crafting ing mat in?",
    ),
    (
        Role::Outputs,
        "outputs output results result outputitems products product produces makes gives creates \
         yields yield crafts crafteditem produceditem to out byproduct byproducts",
    ),
    (Role::Tools, "tools tool requiredtools toolsrequired toolsneeded"),
    (Role::InputCount, "input-count quantityneeded qtyneeded amountneeded quantityrequired needed"),
    (
        Role::OutputCount,
        "output-count quantitymade qtymade amountmade quantityproduced batchsize \
         yield? yields? makes? produces? output?",
    ),
    (Role::Matrix, "matrix"),
    (Role::Side, "side direction inout inputoutput io role type kind"),
    (Role::Chance, "chance probability successchance successrate dropchance"),
    (Role::Intended, "intended"),
    (Role::Time, "time"),
    (Role::Set, "set setname tag"),
    (Role::Gives, "gives countsas"),
    (Role::Returns, "returns"),
    (Role::Loot, "loot loottable droptable"),
    (Role::Weight, "weight"),
    (Role::Modifier, "modifier perk"),
    (Role::Group, "group"),
    (Role::Round, "round rounding"),
    (Role::Ignore, "ignore"),
];

/// A role that a word may mean.
#[derive(Clone, Copy)]
pub(super) struct Sense {
    pub(super) role: Role,
    /// The lower, the better the word.
    pub(super) rank: usize,
    /// Whether the word has no `?`.
    pub(super) is_sure: bool,
}

impl Sense {
    pub(super) fn new(role: Role, rank: usize) -> Self {
        Self { role, rank, is_sure: true }
    }
}

/// The rank of what `--column` or a `#` says, which beats any word.
pub(super) const GIVEN: usize = 0;
/// The rank of a word that is put together, which any plain word beats.
pub(super) const COMPOUND: usize = 100;

static SENSES: LazyLock<FxHashMap<String, Vec<Sense>>> = LazyLock::new(|| {
    let mut senses = FxHashMap::<_, Vec<_>>::default();
    for (role, words) in WORDS {
        for (rank, word) in words.split(' ').enumerate() {
            let sense = Sense { role, rank: rank + 1, is_sure: !word.ends_with('?') };
            senses.entry(key(word)).or_default().push(sense);
        }
    }
    senses
});

impl Role {
    pub(super) const COUNT: usize = Self::Ignore as usize + 1;

    pub(super) fn name(self) -> &'static str {
        self.words().next().unwrap_or_default()
    }

    fn words(self) -> impl Iterator<Item = &'static str> {
        WORDS[self as usize].1.split(' ').map(|word| word.trim_end_matches('?'))
    }

    pub(super) fn names() -> impl Iterator<Item = &'static str> {
        WORDS.iter().map(|(role, _)| role.name()).chain(["ingredient", "takes", "after"])
    }

    /// The role that `--column` means by a word.
    pub(super) fn named(word: &str) -> Option<Self> {
        let best = plain(&key(word)).iter().min_by_key(|it| (!it.is_sure, it.rank));
        best.map(|it| it.role).or_else(|| TimeHeading::new(word).map(|_| Self::Time))
    }
}

/// A header in lower case, with only its letters and digits.
pub(super) fn key(header: &str) -> String {
    header.to_lowercase().trim_end_matches("(s)").replace(|c: char| !c.is_alphanumeric(), "")
}

fn plain(key: &str) -> &'static [Sense] {
    SENSES.get(key).map_or(&[], Vec::as_slice)
}

/// What a key may mean. It may be put together, as `outputqty` and `ingredientname` are.
pub(super) fn senses(key: &str) -> Vec<Sense> {
    let mut senses = plain(key).to_vec();
    if !senses.is_empty() {
        return senses;
    }
    for (goods, count) in [(Role::Inputs, Role::InputCount), (Role::Outputs, Role::OutputCount)] {
        let is_goods = |rest: &str| plain(rest).iter().any(|it| it.role == goods);
        let counts = |word| key.strip_suffix(word).or(key.strip_prefix(word)).is_some_and(is_goods);
        let names = |word| key.strip_suffix(word).is_some_and(is_goods);
        senses.extend(Role::Quantity.words().any(counts).then_some(Sense::new(count, COMPOUND)));
        senses.extend(
            ["item", "name", "id"].into_iter().any(names).then_some(Sense::new(goods, COMPOUND)),
        );
    }
    senses
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_role_is_found_by_its_own_name() {
        for (role, _) in WORDS {
            assert_eq!(Role::named(role.name()), Some(role));
        }
    }
}
