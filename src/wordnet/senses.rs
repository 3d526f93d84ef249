//! What WordNet knows of a name.

use super::{Synset, WordNet};
use crate::ontology::words::{list_items, singular};

const MOST_ITEMS: usize = 8;
/// In words; longer tails are not worth looking up.
const LONGEST_ENTRY: usize = 3;
/// A name's last words are less surely its kind than a hypernym is: a `sea horse` is no horse.
const BY_HEAD: f32 = 0.8;

/// Synsets in order, each with how likely it is meant.
#[derive(Default, serde::Serialize, serde::Deserialize)]
pub struct Weighted(Box<[(Synset, f32)]>);

impl Weighted {
    pub fn new(mut entries: Vec<(Synset, f32)>) -> Self {
        entries.sort_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
        entries.dedup_by_key(|entry| entry.0);
        Self(entries.into())
    }

    pub fn entries(&self) -> &[(Synset, f32)] {
        &self.0
    }

    fn weight(&self, synset: Synset) -> f32 {
        self.0.binary_search_by_key(&synset, |entry| entry.0).map_or(0.0, |place| self.0[place].1)
    }

    /// How likely both mean one synset.
    pub fn meets(&self, other: &Self) -> f32 {
        self.0.iter().map(|&(synset, own)| own * other.weight(synset)).fold(0.0, f32::max)
    }
}

#[derive(Default, serde::Serialize, serde::Deserialize)]
pub struct Senses {
    /// What the name means, or each item if it is a list.
    pub meant: Weighted,
    pub is_list: bool,
    /// The direct hypernyms of those.
    pub parents: Weighted,
    /// All that the name is a kind of.
    pub above: Weighted,
    /// What it is a part of.
    pub wholes: Weighted,
}

fn linked<I: Iterator<Item = Synset>>(from: &[(Synset, f32)], links: impl Fn(Synset) -> I) -> Vec<(Synset, f32)> {
    from.iter().flat_map(|&(synset, weight)| links(synset).map(move |other| (other, weight))).collect()
}

fn look_up(words: &str) -> Vec<(Synset, f32)> {
    let wordnet = WordNet::built_in();
    [wordnet.senses(words), wordnet.senses(&singular(words))].concat()
}

impl Senses {
    pub fn of(name: &str) -> Self {
        let items = if look_up(name).is_empty() { list_items(name) } else { Vec::new() };
        if items.len() < 2 {
            return Self::of_item(name);
        }
        let items: Vec<_> = items.into_iter().take(MOST_ITEMS).map(Self::of_item).collect();
        let all = |part: fn(&Self) -> &Weighted| items.iter().flat_map(move |item| part(item).0.iter().copied());
        // A list is under a class only as far as all its items are.
        let share = |synset| items.iter().map(|item| item.above.weight(synset)).sum::<f32>() / items.len() as f32;
        Self {
            meant: Weighted::new(all(|item| &item.meant).collect()),
            above: Weighted::new(all(|item| &item.above).map(|(synset, _)| (synset, share(synset))).collect()),
            is_list: true,
            ..Self::default()
        }
    }

    /// An unknown name loses words from the left until it is known, as in STROMA.
    fn of_item(name: &str) -> Self {
        let (wordnet, meant) = (WordNet::built_in(), look_up(name));
        // The head of `body of water` comes first.
        let head = name.split(" of ").next().unwrap_or(name);
        let tails = head.rmatch_indices(' ').take(LONGEST_ENTRY).map(|(space, _)| &head[space + 1..]).chain([head]);
        let known = tails.map(look_up).filter(|senses| meant.is_empty() && !senses.is_empty()).last();
        let heads: Vec<_> = known.into_iter().flatten().map(|(synset, weight)| (synset, BY_HEAD * weight)).collect();
        let hypernyms = |from: &[_]| Weighted::new(linked(from, |synset| wordnet.hypernyms(synset))).0.into_vec();
        let parents = hypernyms(&meant);
        let levels = std::iter::successors(Some([&parents[..], &heads].concat()), |level| {
            Some(hypernyms(level)).filter(|next| !next.is_empty())
        });
        Self {
            above: Weighted::new(levels.flatten().collect()),
            wholes: Weighted::new(linked(&[&meant[..], &heads].concat(), |synset| wordnet.wholes(synset))),
            parents: Weighted(parents.into()),
            meant: Weighted::new(meant),
            is_list: false,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Senses;

    #[test]
    fn names_are_looked_up_whole_or_by_their_heads() {
        let [violins, instrument, estate_car, vehicle, car, automobile] =
            ["violins", "musical instrument", "blue estate car", "vehicles", "cars", "automobile"].map(Senses::of);
        assert_eq!(violins.above.meets(&instrument.meant), 1.0);
        assert_eq!(instrument.above.meets(&violins.meant), 0.0);
        assert!(estate_car.meant.entries().is_empty() && estate_car.above.meets(&vehicle.meant) > 0.5);
        assert_eq!(car.meant.meets(&automobile.meant), 1.0);
        assert_eq!(Senses::of("knee").wholes.meets(&Senses::of("leg").meant), 1.0);
    }
}
