//! Text to tokens, and tokens to batches.

use std::borrow::Cow;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use tokenizers::{
    DecoderWrapper, EncodeInput, Model, ModelWrapper, NormalizerWrapper, PostProcessorWrapper, PreTokenizerWrapper,
    TokenizerImpl, TruncationParams,
};

use super::unigram::Unigram;
use crate::{Error, Result, files};

/// Names are short. A longer input is cut, which bounds the time that any one can take.
pub const MOST_TOKENS: usize = 64;
const MOST_CHARACTERS: usize = 1000;
const LONGEST_WORD: usize = 100;

pub struct Tokenizer(Box<dyn Cutter>);

type Pipeline<M> = TokenizerImpl<M, NormalizerWrapper, PreTokenizerWrapper, PostProcessorWrapper, DecoderWrapper>;

/// The library's pipeline around any model.
trait Cutter: Send + Sync {
    fn cut(&self, input: EncodeInput) -> tokenizers::Result<tokenizers::Encoding>;
    fn id(&self, token: &str) -> Option<u32>;
    fn token(&self, id: u32) -> Option<String>;
}

impl<M: Model + Send + Sync> Cutter for Pipeline<M> {
    fn cut(&self, input: EncodeInput) -> tokenizers::Result<tokenizers::Encoding> {
        self.encode_fast(input, true)
    }

    fn id(&self, token: &str) -> Option<u32> {
        self.token_to_id(token)
    }

    fn token(&self, id: u32) -> Option<String> {
        self.id_to_token(id)
    }
}

fn parse<M: Model + Send + Sync + serde::de::DeserializeOwned + 'static>(json: &str) -> tokenizers::Result<Tokenizer> {
    let mut pipeline: Pipeline<M> = serde_json::from_str(json)?;
    let truncation = TruncationParams { max_length: MOST_TOKENS, ..TruncationParams::default() };
    pipeline.with_padding(None).with_truncation(Some(truncation))?;
    Ok(Tokenizer(Box::new(pipeline)))
}

/// One input to the encoder.
#[derive(Clone)]
pub struct Tokens {
    pub ids: Vec<u32>,
    /// 0 in the first text and 1 in the second, for the families that tell them apart.
    pub segments: Vec<u32>,
}

impl Tokenizer {
    pub fn from_path(path: &Path) -> Result<Self> {
        let json = files::read_text(path)?;
        let own = json.contains("\"Unigram\"").then(|| parse::<Unigram>(&json).ok()).flatten();
        own.map_or_else(|| parse::<ModelWrapper>(&json), Ok).map_err(|error| Error::content(path, None, error))
    }

    pub fn token(&self, id: u32) -> Option<String> {
        self.0.token(id)
    }

    pub fn single(&self, text: &str) -> Result<Tokens> {
        self.encode(self.readable(text)?.into())
    }

    pub fn pair(&self, first: &str, second: &str) -> Result<Tokens> {
        self.encode((self.readable(first)?, self.readable(second)?).into())
    }

    /// A script that the vocabulary lacks is transliterated, or all its names would look the same.
    fn readable<'a>(&self, text: &'a str) -> Result<Cow<'a, str>> {
        let text = &text[..text.floor_char_boundary(MOST_CHARACTERS)];
        if text.len() > LONGEST_WORD && text.split(' ').any(|word| word.len() > LONGEST_WORD && word.is_ascii()) {
            // WordPiece reads any longer word as the one unknown token.
            let pieces = text
                .split(' ')
                .flat_map(|word| word.as_bytes().chunks(if word.is_ascii() { LONGEST_WORD } else { usize::MAX }));
            return Ok(self
                .readable(&Vec::from_iter(pieces.map(String::from_utf8_lossy)).join(" "))?
                .into_owned()
                .into());
        }
        let unknown = || ["[UNK]", "<unk>"].into_iter().find_map(|token| self.0.id(token));
        let is_known = text.is_ascii() || !self.encode(text.into())?.ids.contains(&unknown().unwrap_or(u32::MAX));
        Ok(if is_known { text.into() } else { self.readable(&deunicode::deunicode(text))?.into_owned().into() })
    }

    fn encode(&self, input: EncodeInput) -> Result<Tokens> {
        let encoding = self.0.cut(input).map_err(|error| Error::Model(format!("cannot tokenize: {error}")))?;
        if encoding.is_empty() {
            return Err(Error::Model("the model's tokenizer adds no start token".into()));
        }
        Ok(Tokens { ids: encoding.get_ids().to_vec(), segments: encoding.get_type_ids().to_vec() })
    }
}

/// Inputs laid end to end, so that little or no work goes into padding.
#[derive(Default)]
pub struct Batch {
    pub ids: Vec<u32>,
    pub segments: Vec<u32>,
    /// Each token's place in its sequence.
    pub positions: Vec<u32>,
    pub sequences: Arc<[Range<usize>]>,
}

impl Batch {
    /// With `block`, the rows come in whole blocks of that size, and no sequence lies in two.
    pub fn new(inputs: &[Tokens], block: Option<usize>) -> Self {
        let (mut batch, mut sequences) = (Self::default(), Vec::new());
        let block = block.unwrap_or(1);
        for tokens in inputs {
            if batch.ids.len() % block + tokens.ids.len() > block {
                batch.pad(block);
            }
            sequences.push(batch.ids.len()..batch.ids.len() + tokens.ids.len());
            batch.ids.extend(&tokens.ids);
            batch.segments.extend(&tokens.segments);
            batch.positions.extend((0..).take(tokens.ids.len()));
        }
        batch.pad(block);
        Self { sequences: sequences.into(), ..batch }
    }

    /// The same without each sequence's first token. The others keep their positions.
    pub fn without_starts(&self) -> Self {
        let rest = |column: &[u32]| {
            self.sequences.iter().flat_map(|rows| &column[rows.start + 1..rows.end]).copied().collect()
        };
        let sequences =
            self.sequences.iter().enumerate().map(|(before, rows)| rows.start - before..rows.end - before - 1);
        Self {
            ids: rest(&self.ids),
            segments: rest(&self.segments),
            positions: rest(&self.positions),
            sequences: sequences.collect(),
        }
    }

    fn pad(&mut self, block: usize) {
        for column in [&mut self.ids, &mut self.segments, &mut self.positions] {
            column.resize(column.len().next_multiple_of(block), 0);
        }
    }
}
