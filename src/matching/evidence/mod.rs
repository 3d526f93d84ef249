//! What speaks for or against each relation, as numbers for the combiner.

pub mod neighbourhood;
pub mod pair;
pub mod search;
pub mod shape;
pub mod typing;

use serde::{Deserialize, Serialize};
use strum::{EnumCount, VariantArray};

use crate::alignment::Ground;

/// One measurement of a pair, taken from one of its classes ("this class") towards the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, EnumCount, VariantArray)]
#[serde(rename_all = "snake_case")]
pub enum Feature {
    Bias,

    // The two names.
    /// The same words, weighted by how surely each name means its class.
    SameName,
    /// The Jaccard index of the stems.
    SharedWords,
    /// The Dice coefficient of the letter pairs.
    Spelling,
    /// The names differ, but each word of this one is spelt like one of the other's.
    WordsMet,
    /// The same holds both ways.
    WordsAlike,
    /// This name ends with the other: `high school`, `school`.
    Compound,
    /// This name has all the other's words and more, without being the longer list.
    MoreWords,
    /// The other name is a longer list that covers each item of this one.
    ListItem,
    ListLength,
    NameLength,

    // Their ancestors.
    /// This name has more words, and its ancestors have those too: `poster paper` under `paper`.
    RedundantWords,
    /// The share of the other's words that this class or its near ancestors have.
    PathCovers,
    /// The same for the words of the other's ancestors.
    PathCoversPath,
    /// The names differ, but each path has all the words of the other name.
    SamePath,
    /// An ancestor has the other's name.
    AncestorName,

    // The embeddings.
    /// The cosine of the names' embeddings.
    Meaning,
    /// The same, stretched near 1.
    CloseMeaning,
    PathMeaning,
    /// How alike the two classes' closest ancestors are, from -1 to 1; 0 if either has none.
    ParentsMeaning,
    /// The other's name only modifies this one's last word, and their ancestors are unlike: `knee injury`, `knee`.
    OtherKind,
    /// How much closer to the other an ancestor is than this class.
    AncestorMeaning,

    // WordNet, each weighted by how common the senses are.
    WordnetSame,
    WordnetKind,
    WordnetPart,
    WordnetSibling,
    /// It knows both names, and links them in none of those ways but as siblings.
    WordnetUnrelated,
    /// The names differ in one word each, and those are synonyms.
    WordnetSameWord,
    /// This name's word is a kind of the other's.
    WordnetKindWord,

    // The typer's log odds against `none`.
    TyperEqual,
    TyperNarrower,
    TyperPart,
    TyperSibling,

    // The search that found the pair.
    Anchor,
    /// This class is anchored to a third.
    AnchoredElsewhere,
    HasNamesake,
    /// A class with the other's name lies on a path that is more like this one's.
    BetterNamesake,
    /// The Jaccard index of the stems, rare ones counting more.
    SharedRareWords,
    /// How far the pair is behind this class's best candidate.
    MeaningGap,
    PathMeaningGap,
    /// Each class is the other's best candidate, and neither is anchored.
    MutualBest,
    /// The names differ in one word each, and synonyms elsewhere differ in the same two.
    SynonymWords,
    /// The sides habitually use the one word for the other.
    SwappedWords,
    /// The two words tell classes of one side apart.
    ContrastingWords,
    /// This name has more words, and how many names of its side have the rarest of those.
    CommonExtraWords,
    /// How many anchored relatives of this class have their anchor among the other's relatives.
    Agreement,
    /// The other is the anchor of this class's nearest anchored ancestor.
    InheritedAnchor,
    /// The other lies below that anchor.
    BelowInheritedAnchor,
    /// There is such an anchor, and the other is neither it nor below it.
    OutsideInheritedAnchor,
    /// The share of this class's anchored siblings whose anchors are under the other.
    SiblingsInside,
    /// The same of its children.
    ChildrenInside,
    /// How many names on either side end with this one.
    HeadOfMany,
    /// The log of this side's size over the other's.
    SideSize,

    // The hierarchy below, and the other pairs, each weighted by how likely it is.
    IsLeaf,
    Descendants,
    HasPartners,
    Partners,
    /// How many other classes have this one as their likeliest broader class.
    HomeOfOthers,
    /// The probability that this class equals a third.
    RivalEqual,
    /// How much likelier that is than this pair's equality.
    BetterEqual,
    /// How much likelier a third class is to be broader than this one than the other is.
    BetterHome,
    /// This class is under a descendant of the other.
    FinerHome,
    /// An ancestor of this class is paired with the other.
    AncestorPaired,
    /// The two classes have ancestors that are paired.
    AncestorsPaired,

    // The log odds of the task's own mix of relations against `none`.
    PriorEqual,
    PriorNarrower,
    PriorPart,
    PriorSibling,
}

impl Feature {
    /// The kind of evidence that it is; none for what is the same for every pair.
    pub fn ground(self) -> Option<Ground> {
        use Feature::*;
        Some(match self {
            Bias | SideSize => return None,
            SameName | SharedWords | Spelling | WordsMet | WordsAlike | Compound | MoreWords | ListItem
            | ListLength | NameLength | Anchor | SharedRareWords | SynonymWords | SwappedWords | ContrastingWords
            | CommonExtraWords | HeadOfMany => Ground::Names,
            RedundantWords
            | PathCovers
            | PathCoversPath
            | SamePath
            | AncestorName
            | Agreement
            | InheritedAnchor
            | BelowInheritedAnchor
            | OutsideInheritedAnchor
            | SiblingsInside
            | ChildrenInside
            | IsLeaf
            | Descendants
            | AncestorPaired
            | AncestorsPaired => Ground::Structure,
            Meaning | CloseMeaning | PathMeaning | ParentsMeaning | OtherKind | AncestorMeaning | MeaningGap
            | PathMeaningGap | MutualBest => Ground::Meaning,
            WordnetSame | WordnetKind | WordnetPart | WordnetSibling | WordnetUnrelated | WordnetSameWord
            | WordnetKindWord => Ground::Wordnet,
            TyperEqual | TyperNarrower | TyperPart | TyperSibling => Ground::Typer,
            AnchoredElsewhere | HasNamesake | BetterNamesake | HasPartners | Partners | HomeOfOthers | RivalEqual
            | BetterEqual | BetterHome | FinerHome | PriorEqual | PriorNarrower | PriorPart | PriorSibling => {
                Ground::OtherPairs
            }
        })
    }

    /// Its value for a pair that it says nothing about: names of one field are never quite unlike.
    pub fn neutral(self) -> f32 {
        match self {
            Self::Meaning | Self::PathMeaning => 0.5,
            Self::CloseMeaning | Self::Spelling => 0.2,
            _ => 0.0,
        }
    }
}

#[derive(Clone, Copy)]
pub struct Features(pub [f32; Feature::COUNT]);

impl Features {
    fn set<const N: usize>(&mut self, values: [(Feature, f32); N]) {
        for (feature, value) in values {
            self.0[feature as usize] = value;
        }
    }

    /// Sets four features to the log odds of equal, narrower, part and sibling, within bounds that
    /// keep one sure opinion from outvoting all else.
    fn set_odds(&mut self, features: [Feature; 4], probabilities: crate::model::Probabilities) {
        use crate::alignment::Relation::{Cohyponym, Equal, Narrower, PartOf};
        const FLOOR: f32 = 0.002;
        let odds = |relation| ((probabilities[Some(relation)] + FLOOR) / (probabilities[None] + FLOOR)).ln();
        for (feature, relation) in features.into_iter().zip([Equal, Narrower, PartOf, Cohyponym]) {
            self.0[feature as usize] = odds(relation);
        }
    }
}

impl std::ops::Index<Feature> for Features {
    type Output = f32;

    fn index(&self, feature: Feature) -> &f32 {
        &self.0[feature as usize]
    }
}

/// A pair with its features as seen from the source and from the target. What has not been
/// measured is zero.
#[derive(Clone)]
pub struct Evidence {
    pub pair: super::task::Pair,
    pub views: [Features; 2],
    /// Whether the look-up features come from the mediating ontology, not from WordNet.
    pub by_background: bool,
}
