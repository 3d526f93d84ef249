//! Unit vectors, held as bytes.

use std::sync::Arc;

use memmap2::Mmap;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::kernels::{range, round_to_byte, vectorized};

/// Vectors of one width, laid end to end. Each byte is a signed number.
struct Rows {
    width: usize,
    bytes: Bytes,
}

enum Bytes {
    Held(Box<[u8]>),
    /// A file from some offset on.
    Mapped(Arc<Mmap>, usize),
}

/// A unit vector. The default is empty, and its cosine with anything is zero. A clone shares the bytes.
#[derive(Clone, Default)]
pub struct Embedding {
    rows: Option<Arc<Rows>>,
    row: u32,
    scale: f32,
}

fn byte_product(a: &[u8], b: &[u8]) -> f32 {
    vectorized(
        #[inline(always)]
        || a.iter().zip(b).map(|(&a, &b)| i32::from(a as i8) * i32::from(b as i8)).sum::<i32>() as f32,
    )
}

impl Embedding {
    /// The directions of some vectors that are laid end to end. One that has none gives an empty embedding.
    pub(super) fn of_rows(vectors: &[f32], width: usize) -> impl Iterator<Item = Self> + use<> {
        let mut bytes = vec![0; vectors.len()].into_boxed_slice();
        for (vector, bytes) in vectors.chunks(width).zip(bytes.chunks_mut(width)) {
            let (low, high) = range(vector);
            let factor = f32::from(i8::MAX) / high.max(-low).max(f32::EPSILON);
            vectorized(
                #[inline(always)]
                || bytes.iter_mut().zip(vector).for_each(|(byte, x)| *byte = round_to_byte(x * factor)),
            );
        }
        let rows = Arc::new(Rows { width, bytes: Bytes::Held(bytes) });
        (0..(vectors.len() / width) as u32).map(move |row| {
            let unscaled = Self { rows: Some(rows.clone()), row, scale: 1.0 };
            let square = unscaled.cosine(&unscaled);
            if square > 0.0 { Self { scale: square.sqrt().recip(), ..unscaled } } else { Self::default() }
        })
    }

    pub(super) fn of(vector: &[f32]) -> Self {
        Self::of_rows(vector, vector.len().max(1)).next().unwrap_or_default()
    }

    /// The direction of a weighted sum.
    pub fn blend<'a>(terms: impl IntoIterator<Item = (f32, &'a Self)>) -> Self {
        let terms: Vec<_> = terms.into_iter().filter(|(weight, term)| *weight != 0.0 && !term.is_empty()).collect();
        if let [(0.0.., only)] = terms[..] {
            return only.clone();
        }
        let mut sum = vec![0.0; terms.first().map_or(0, |(_, term)| term.bytes().len())];
        vectorized(
            #[inline(always)]
            || {
                for (weight, term) in terms {
                    let factor = weight * term.scale;
                    sum.iter_mut().zip(term.bytes()).for_each(|(sum, &byte)| *sum += factor * f32::from(byte as i8));
                }
            },
        );
        Self::of(&sum)
    }

    /// Moves those that have an allocation to themselves, as a blend has, into one. That takes a tenth less memory.
    pub fn gather<'a>(embeddings: impl Iterator<Item = &'a mut Self>) {
        let is_alone = |rows: &Rows| matches!(&rows.bytes, Bytes::Held(bytes) if bytes.len() == rows.width);
        let alone = Vec::from_iter(embeddings.filter(|embedding| embedding.rows.as_deref().is_some_and(is_alone)));
        let (places, rows) = StoredEmbeddings::of(alone.iter().map(|embedding| &**embedding));
        let gathered = places.within(Bytes::Held(rows.concat().into()));
        alone.into_iter().zip(gathered).for_each(|(place, embedding)| *place = embedding);
    }

    pub fn is_empty(&self) -> bool {
        self.rows.is_none()
    }

    #[inline(always)]
    pub(super) fn bytes(&self) -> &[u8] {
        let Some(Rows { width, bytes }) = self.rows.as_deref() else { return &[] };
        let all = match bytes {
            Bytes::Held(bytes) => bytes,
            Bytes::Mapped(file, start) => &file[*start..],
        };
        &all[self.row as usize * width..][..*width]
    }

    pub(super) fn scale(&self) -> f32 {
        self.scale
    }

    pub fn cosine(&self, other: &Self) -> f32 {
        if self.is_empty() || other.is_empty() {
            return 0.0;
        }
        byte_product(self.bytes(), other.bytes()) * (self.scale * other.scale)
    }
}

/// The mean of some embeddings.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Centre {
    #[serde(skip)]
    pub direction: Embedding,
    pub length: f32,
}

impl Centre {
    /// The mean is taken as if there were `doubt` more vectors, all zero.
    pub fn of<'a>(embeddings: impl ExactSizeIterator<Item = &'a Embedding> + Clone, doubt: f32) -> Self {
        let direction = Embedding::blend(embeddings.clone().map(|embedding| (1.0, embedding)));
        let count = embeddings.len() as f32 + doubt;
        Self { length: embeddings.map(|embedding| embedding.cosine(&direction)).sum::<f32>() / count, direction }
    }
}

/// Where some embeddings lie in a file, which has each distinct one's bytes once.
#[derive(Serialize, Deserialize)]
pub struct StoredEmbeddings {
    width: usize,
    /// Each one's row and scale.
    places: Vec<Option<(u32, f32)>>,
}

impl StoredEmbeddings {
    /// Also returns the rows to write.
    pub fn of<'a>(embeddings: impl Iterator<Item = &'a Embedding>) -> (Self, Vec<&'a [u8]>) {
        let (mut rows, mut known) = (Vec::new(), FxHashMap::default());
        let mut place = |embedding: &'a Embedding| {
            let row = known.entry(embedding.bytes().as_ptr()).or_insert_with(|| {
                rows.push(embedding.bytes());
                rows.len() as u32 - 1
            });
            (*row, embedding.scale)
        };
        let places = embeddings.map(|embedding| (!embedding.is_empty()).then(|| place(embedding))).collect();
        (Self { width: rows.first().map_or(0, |row| row.len()), places }, rows)
    }

    /// The embeddings, whose bytes stay in the file. Their rows begin at `start`.
    pub fn mapped(self, file: Arc<Mmap>, start: usize) -> impl Iterator<Item = Embedding> {
        self.within(Bytes::Mapped(file, start))
    }

    fn within(self, bytes: Bytes) -> impl Iterator<Item = Embedding> {
        let rows = Arc::new(Rows { width: self.width, bytes });
        self.places.into_iter().map(move |place| {
            place.map_or_else(Embedding::default, |(row, scale)| Embedding { rows: Some(rows.clone()), row, scale })
        })
    }
}
