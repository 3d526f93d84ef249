//! The features, their names, and the kind of evidence that each is.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use strum::{EnumCount, IntoStaticStr, VariantArray};

use crate::alignment::Ground;
use crate::matching::retrieve::{Kin, Similarity};

macro_rules! features {
    ($($ground:expr => { $($(#[$attribute:meta])* $name:ident,)* })*) => {
        /// One measurement of a pair, taken from one of its entities ("this one") towards the other.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, EnumCount, VariantArray, IntoStaticStr)]
        #[strum(serialize_all = "snake_case")]
        pub enum Feature { $($($(#[$attribute])* $name,)*)* }

        impl Feature {
            fn ground(self) -> Option<Ground> {
                match self { $($(Self::$name)|* => $ground,)* }
            }
        }
    };
}

features! {
    None => {
        Bias,
        /// The log of this side's size over the other's.
        SideSize,
        /// The share of this side's entities that have an anchor.
        AnchoredShare,
        /// The mean similarity of this side's entities to their best candidates.
        SideSimilarity,
        /// The share of this side's entities that have no parent.
        SideFlatness,
        /// The root of the share of this side's entities that are confirmed.
        ConfirmedShare,
    }
    Some(Ground::Names) => {
        /// The same words, weighted by how surely each name means its entity.
        SameName,
        SamePreferredName,
        /// The log of the number of names in common.
        SharedNames,
        /// This one's closest name is a synonym.
        BySynonym,
        /// The log of the number of entities on this side that bear its closest name.
        NameBearers,
        /// The log of its number of names.
        NameCount,
        /// The closest name is an abbreviation.
        IsAbbreviation,
        /// The closest names are tagged with different languages.
        OtherLanguage,
        /// The other's name is a broad synonym of this one, or this one's a narrow synonym of the other.
        BroadSynonym,
        IsUnnamed,
        /// The Jaccard index of the stems.
        SharedWords,
        /// The same with rare stems counting more.
        SharedRareWords,
        /// The share of this name's words that the other name has, rare ones counting more.
        CoveredWords,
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
        /// 1 if both names have the same head noun, and -1 if they have different ones.
        SameHead,
        /// The same words in other roles: `milk chocolate`, `chocolate milk`.
        Reversed,
        /// This name says "other" or "not elsewhere classified".
        IsResidual,
        HasNegation,
        /// This name negates a word that the other asserts.
        Negates,
        /// It negates the other's whole name, but for words that both assert.
        Excludes,
        /// The names have opposite words, or words with opposed prefixes.
        Opposites,
        /// Each name has a number, letter or code that the other lacks.
        OtherDesignator,
        /// Only this one has.
        ExtraDesignator,
        /// The log of the number of this name's words for which the other has no form or synonym.
        UnmatchedWords,
        /// The names differ, but the other has a form or a synonym of each of this one's words.
        AllWordsMatched,
        /// The names differ in one word each, and both are dictionary words that are no synonyms.
        DistinctWords,
        /// The names differ in one word each, and this one's is in no dictionary.
        UnknownWord,
        /// The log of the fewest tokens in any word that only this name has.
        RareWords,
        /// The edit distance of those two words, over the longer one's length.
        WordDistance,
        /// The names differ in one word each, and synonyms elsewhere differ in the same two.
        SynonymWords,
        /// The sides habitually use the one word for the other.
        SwappedWords,
        /// The two words tell entities of one side apart.
        ContrastingWords,
        /// This name has more words, and how many names of its side have the rarest of those.
        CommonExtraWords,
        /// How many names on either side end with this one.
        HeadOfMany,
        Anchor,
        /// The names are reversed, or differ only by a negation, an opposite, a designator or a sign.
        Contradicts,
        /// The share of the other's words that this one or its near ancestors have.
        PathCovers,
        /// The same with rare words counting more.
        PathCoversRareWords,
    }
    Some(Ground::Embeddings) => {
        /// The cosine of the names' embeddings.
        #[strum(serialize = "meaning")]
        NameCosine,
        /// The same, stretched near 1.
        #[strum(serialize = "close_meaning")]
        CloseNameCosine,
        #[strum(serialize = "path_meaning")]
        PathCosine,
        SynonymCosine,
        /// How alike the two entities' closest ancestors are, from -1 to 1; 0 if either has none.
        #[strum(serialize = "parents_meaning")]
        ParentsCosine,
        /// The other's name only modifies this one's last word, and their ancestors are unlike: `knee injury`, `knee`.
        OtherKind,
        /// How much closer to the other an ancestor is than this one.
        #[strum(serialize = "ancestor_meaning")]
        AncestorGain,
        /// The cosine of this one's parent with the other.
        ParentToPartner,
        /// How close this name's words are to the other's by their embeddings, on average and at worst.
        WordCoverage,
        LowestWordCoverage,
        /// How far the pair is behind this one's best candidate.
        #[strum(serialize = "meaning_gap")]
        NameGap,
        #[strum(serialize = "path_meaning_gap")]
        PathGap,
        /// Each is the other's best candidate, and neither is anchored.
        MutualBest,
    }
    Some(Ground::Definitions) => {
        HasDefinition,
        SameDefinition,
        /// The cosine of this one's definition with the other's name.
        DefinitionToName,
        /// The share of the other's words that this one's definition has.
        DefinitionCovers,
    }
    Some(Ground::Identifiers) => {
        /// The same IRI, weighted by how often that goes with the same name in this task.
        SameIri,
        /// The same for a notation.
        SameNotation,
        /// One states that it matches the other, or refers to it.
        StatedMatch,
        /// Both refer to one third entity.
        SharedReference,
        /// This one is stated to be narrower than the other, by either ontology or by the mediating one.
        StatedNarrower,
    }
    // Each is weighted by how common the senses are.
    Some(Ground::Wordnet) => {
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
        /// The log of the number of this name's senses.
        Polysemy,
    }
    // The relation classifier's log odds against `none`.
    Some(Ground::Classifier) => {
        #[strum(serialize = "typer_equal")]
        ClassifierEqual,
        #[strum(serialize = "typer_narrower")]
        ClassifierNarrower,
        #[strum(serialize = "typer_part")]
        ClassifierPart,
        #[strum(serialize = "typer_sibling")]
        ClassifierSibling,
        /// The classifier did not read the pair, and the four above are the pre-ranking's.
        Unclassified,
    }
    Some(Ground::Structure) => {
        /// This name has more words, and its ancestors have those too: `poster paper` under `paper`.
        RedundantWords,
        /// The share of the words of the other's path that this one's path has.
        PathCoversPath,
        /// The names differ, but each path has all the words of the other name.
        SamePath,
        /// An ancestor has the other's name.
        AncestorName,
        /// The share of the other's words that this one's children have.
        ChildrenCover,
        /// It has a child that holds what the others leave.
        HasResidual,
        IsLeaf,
        IsRoot,
        /// The logs of its numbers of descendants, ancestors and siblings.
        Descendants,
        Depth,
        Siblings,
        /// The share of its side that lies under it.
        Breadth,
        /// How many anchored relatives of this one have their anchor among the other's relatives.
        Agreement,
        /// The other is the anchor of this one's nearest anchored ancestor.
        InheritedAnchor,
        /// The other lies below that anchor.
        BelowInheritedAnchor,
        /// There is such an anchor, and the other is neither it nor below it.
        OutsideInheritedAnchor,
        /// The share of this one's anchored siblings whose anchors are under the other.
        SiblingsInside,
        /// The same of its children.
        ChildrenInside,
        /// The share of its siblings that have no anchor.
        SiblingsUnanchored,
        /// The share of its descendants' links that lead to the other or below it.
        DescendantsInside,
        /// The same for that child of the other which has the most.
        DescendantsInsideChild,
        /// The logs of the weight of those links, and of the weight that leads elsewhere.
        DescendantLinks,
        DescendantsOutside,
        /// An ancestor of this one is paired with the other.
        AncestorPaired,
        /// The two have ancestors that are paired.
        AncestorsPaired,
        /// For properties: how many of the domains and ranges are equivalent, nested and unrelated.
        SameEnds,
        NestedEnds,
        UnrelatedEnds,
    }
    // Each pair is weighted by how likely it is.
    Some(Ground::OtherPairs) => {
        /// This one is anchored to a third.
        AnchoredElsewhere,
        /// An identifier links it to a third.
        LinkedElsewhere,
        HasNamesake,
        /// An entity with the other's name lies on a path that is more like this one's.
        BetterNamesake,
        /// The cosine of this one with the others of its side that are linked to the other.
        CompanionCosine,
        /// How far that is behind its highest with any candidate.
        CompanionGap,
        /// The share of its own links that lead to the other or below it, and the same for the other's best child.
        LinksInside,
        LinksInsideChild,
        HasPartners,
        Partners,
        /// How many others have this one as their likeliest broader class.
        #[strum(serialize = "home_of_others")]
        BroaderOfOthers,
        /// The probability that this one equals a third.
        RivalEqual,
        /// How much likelier that is than this pair's equivalence.
        BetterEqual,
        /// How much likelier a third is to be broader than this one than the other is.
        #[strum(serialize = "better_home")]
        BetterBroader,
        /// This one is under a descendant of the other.
        #[strum(serialize = "finer_home")]
        FinerBroader,
        /// The log odds of the task's own mix of relations against `none`.
        PriorEqual,
        PriorNarrower,
        PriorPart,
        PriorSibling,
        /// The log odds that the search gave the pair itself.
        ScoredEqual,
        ScoredNarrower,
        ScoredPart,
        ScoredSibling,
    }
    // An entity is confirmed if the input alignment gives it an equivalent or a broader class.
    Some(Ground::Confirmed) => {
        /// This one is confirmed to equal the other, to be narrower, or to belong with a third.
        ConfirmedEqual,
        ConfirmedNarrower,
        ConfirmedElsewhere,
        /// The log of the number of others that are confirmed to be narrower than the other.
        ConfirmedMembers,
        /// Its highest cosine with one of those, and how far that is behind the highest with any confirmed entity.
        MemberCosine,
        MemberGap,
        /// The highest TF-IDF cosine of its name with one of theirs.
        MemberWords,
    }
    Some(Ground::Names) => {
        /// For properties: how alike their names, or their inverses' names, are in words or embeddings.
        PropertyName,
        /// One name reads from subject to object and the other the reverse, and no domain says otherwise.
        Inverted,
        /// This name ends with the other, and its domain and range allow it to be narrower.
        Subproperty,
        /// One is an object property and the other a data property.
        OtherPropertyKind,
    }
}

/// How a similarity compares with those of this entity's other candidates.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, EnumCount, VariantArray, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Aspect {
    Value,
    /// Its margin over the best of the others.
    Lead,
    ReciprocalRank,
    /// Its margin over the mean of the ten best.
    Margin,
}

/// Where some confirmed entities went, as seen from the other. All but the first are shares.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, EnumCount, VariantArray, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Whereabouts {
    /// The log of their number.
    Count,
    /// They are narrower than the other, and it is the most specific such class.
    Narrower,
    /// They went to an equivalent that is the other, or to a descendant.
    Inside,
    /// They went to a sibling of the other.
    Beside,
    /// They went to an ancestor of the other.
    Above,
}

/// A place in a row of features.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Column {
    Feature(Feature),
    Relative(Similarity, Aspect),
    Confirmed(Kin, Whereabouts),
}

impl Column {
    const FIRST_CONFIRMED: usize = Feature::COUNT + Similarity::COUNT * Aspect::COUNT;
    pub const COUNT: usize = Self::FIRST_CONFIRMED + Kin::COUNT * Whereabouts::COUNT;

    pub fn all() -> impl Iterator<Item = Self> {
        let aspects = |&similarity| Aspect::VARIANTS.iter().map(move |&aspect| Self::Relative(similarity, aspect));
        let whereabouts = |&kin| Whereabouts::VARIANTS.iter().map(move |&place| Self::Confirmed(kin, place));
        (Feature::VARIANTS.iter().copied().map(Self::Feature))
            .chain(Similarity::VARIANTS.iter().flat_map(aspects))
            .chain(Kin::VARIANTS.iter().flat_map(whereabouts))
    }

    pub fn position(self) -> usize {
        match self {
            Self::Feature(feature) => feature as usize,
            Self::Relative(similarity, aspect) => {
                Feature::COUNT + similarity as usize * Aspect::COUNT + aspect as usize
            }
            Self::Confirmed(kin, place) => Self::FIRST_CONFIRMED + kin as usize * Whereabouts::COUNT + place as usize,
        }
    }

    /// Its name in a stored combiner.
    pub fn name(self) -> String {
        match self {
            Self::Feature(feature) => <&str>::from(feature).into(),
            Self::Relative(similarity, aspect) => format!("{}.{}", <&str>::from(similarity), <&str>::from(aspect)),
            Self::Confirmed(kin, place) => format!("confirmed_{}.{}", <&str>::from(kin), <&str>::from(place)),
        }
    }

    /// The kind of evidence that it is; none for what is the same for every pair.
    pub fn ground(self) -> Option<Ground> {
        match self {
            Self::Feature(feature) => feature.ground(),
            Self::Relative(Similarity::Trigrams | Similarity::Words | Similarity::ContextWords, _) => {
                Some(Ground::Names)
            }
            Self::Relative(Similarity::Described | Similarity::DefinitionAlone, _) => Some(Ground::Definitions),
            Self::Relative(..) => Some(Ground::Embeddings),
            Self::Confirmed(..) => Some(Ground::Confirmed),
        }
    }
}

impl serde::Serialize for Column {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.name())
    }
}

impl<'de> serde::Deserialize<'de> for Column {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        static BY_NAME: LazyLock<FxHashMap<String, Column>> =
            LazyLock::new(|| Column::all().map(|column| (column.name(), column)).collect());
        let name = String::deserialize(deserializer)?;
        BY_NAME.get(&name).copied().ok_or_else(|| serde::de::Error::custom(format!("`{name}` is not a feature")))
    }
}
