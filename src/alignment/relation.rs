use std::fmt;

/// How a first class relates to a second.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Relation {
    /// `=`: they mean the same.
    Equal,
    /// `<`: the first is a kind of the second.
    Narrower,
    /// `>`: the second is a kind of the first.
    Broader,
    /// `PartOf`: the first is a part of the second.
    PartOf,
    /// `HasA`: the second is a part of the first.
    HasPart,
    /// `Related`: they are siblings.
    Cohyponym,
}

impl Relation {
    /// All six, in the order of the classifier's outputs.
    pub const ALL: [Self; 6] =
        [Self::Equal, Self::Narrower, Self::Broader, Self::PartOf, Self::HasPart, Self::Cohyponym];

    /// The spelling that MELT reads.
    pub fn symbol(self) -> &'static str {
        ["=", "<", ">", "PartOf", "HasA", "Related"][self as usize]
    }

    /// The relation with this symbol, in any letter case.
    pub fn from_symbol(symbol: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|relation| relation.symbol().eq_ignore_ascii_case(symbol))
    }

    /// The relation of the second class to the first.
    #[must_use]
    pub fn mirrored(self) -> Self {
        match self {
            Self::Narrower => Self::Broader,
            Self::Broader => Self::Narrower,
            Self::PartOf => Self::HasPart,
            Self::HasPart => Self::PartOf,
            Self::Equal | Self::Cohyponym => self,
        }
    }
}

impl fmt::Display for Relation {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(self.symbol())
    }
}

/// One of the classifier's seven answers: a relation, or none.
pub type Label = Option<Relation>;

/// The seven answers in the order of the classifier's outputs.
pub const LABELS: [Label; 7] = {
    let [a, b, c, d, e, f] = Relation::ALL;
    [Some(a), Some(b), Some(c), Some(d), Some(e), Some(f), None]
};

/// The label's position among the classifier's outputs.
pub(crate) fn label_index(label: Label) -> usize {
    label.map_or(Relation::ALL.len(), |relation| relation as usize)
}

/// The relation's symbol, or `none`.
pub fn label_symbol(label: Label) -> &'static str {
    label.map_or("none", Relation::symbol)
}

pub(crate) fn parse_label(symbol: &str) -> Option<Label> {
    LABELS.into_iter().find(|&label| label_symbol(label).eq_ignore_ascii_case(symbol))
}
