//! Synthetic synonyms: part of a property's facts get a new name.

use std::collections::BTreeMap;
use std::path::Path;

use crate::sets::as_set;
use crate::synonyms::graph::Rewrite;
use crate::synonyms::graph::statement::{Source, Statement, fingerprint};
use crate::synonyms::tsv;
use crate::{Error, Result};

/// What is dealt out between the old name and the new.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, strum::VariantArray, strum::EnumString, strum::IntoStaticStr, strum::EnumMessage,
)]
#[strum(serialize_all = "kebab-case")]
pub enum Split {
    /// Subjects, so that none has both names.
    Subject,
    /// Single facts.
    Triple,
}

/// How to split properties.
#[derive(Clone, Debug)]
pub struct Splitting {
    /// What is dealt out.
    pub split: Split,
    /// The share that gets both names. At 0.2, even halves share a third of their facts.
    pub overlap: f64,
    /// The share of the rest that gets the new name.
    pub share: f64,
    /// Smaller properties stay whole.
    pub min_facts: usize,
    /// Of the deal.
    pub seed: u64,
}

impl Splitting {
    fn lot(&self, statement: &Statement) -> u64 {
        let [subject, object] = statement.ends();
        fingerprint((self.seed, statement.property(), subject, (self.split == Split::Triple).then_some(object)))
    }
}

/// Lots below `old_from` get the new name, and those from `both_from` get both.
struct Cut {
    synonym: String,
    old_from: u64,
    both_from: Option<u64>,
}

/// The synthetic synonyms for one graph.
pub struct Injection {
    splitting: Splitting,
    cuts: BTreeMap<String, Cut>,
}

impl Injection {
    /// Reads a graph, and splits each property that is large enough and has more than one thing to deal.
    pub fn plan(graph: &Path, splitting: Splitting) -> Result<Self> {
        if !(splitting.share > 0.0 && splitting.share < 1.0 && (0.0..1.0).contains(&splitting.overlap)) {
            return Err(Error::Invalid("the share must be between 0 and 1, and the overlap from 0 to under 1".into()));
        }
        let mut lots = BTreeMap::<String, Vec<u64>>::new();
        Source::open(graph)?.for_each(|statement| {
            lots.entry(statement.property().into()).or_default().push(splitting.lot(&statement));
        })?;
        let large = lots.iter().filter(|(_, lots)| lots.len() >= splitting.min_facts);
        let cuts = large.filter_map(|(iri, own)| {
            let own = Some(as_set(own.clone())).filter(|lots| lots.len() > 1)?;
            let single = (own.len() as f64 * (1.0 - splitting.overlap)).round().max(2.0);
            let renamed = (single * splitting.share).round().clamp(1.0, single - 1.0);
            let mut synonym = format!("{iri}_synonym");
            while lots.contains_key(&synonym) {
                synonym.push('_');
            }
            Some((
                iri.clone(),
                Cut { synonym, old_from: own[renamed as usize], both_from: own.get(single as usize).copied() },
            ))
        });
        let cuts = BTreeMap::from_iter(cuts);
        if cuts.is_empty() {
            let message = format!("no property has {} facts to split; ask for fewer", splitting.min_facts);
            return Err(Error::content(graph, None, message));
        }
        log::info!("{} synonyms", cuts.len());
        Ok(Self { splitting, cuts })
    }

    /// The true pairs, as [`Judgements`](super::Judgements) reads them.
    pub fn to_tsv(&self) -> String {
        let rows =
            self.cuts.iter().map(|(iri, cut)| format!("{}\t{}\n", tsv::guarded(iri), tsv::guarded(&cut.synonym)));
        format!("first\tsecond\n{}", String::from_iter(rows))
    }

    /// The graph's file with the new names.
    pub fn apply(&self, original: &Path) -> Result<Rewrite<'_>> {
        Rewrite::new(original, |statement, emit| {
            let Some(cut) = self.cuts.get(&*statement.property()) else { return emit(statement) };
            let lot = self.splitting.lot(&statement);
            if lot < cut.old_from || cut.both_from.is_some_and(|from| lot >= from) {
                emit(statement.clone().with_property(&cut.synonym));
            }
            if lot >= cut.old_from {
                emit(statement);
            }
        })
    }
}
