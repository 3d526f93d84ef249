use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use relata::synonyms::{
    Distance, EmbeddingModel, Graph, Kind, Names, Ranking, Selection, Training, Vectors, draw_histogram,
};
use strum::VariantArray;

use crate::cli::choice::one_of;
use crate::cli::options::EngineOptions;
use crate::cli::output::{Output, write_file};
use crate::cli::report::title;

#[derive(Clone, Copy, PartialEq)]
enum Method {
    Statistics,
    Itemsets,
    Embedding(EmbeddingModel),
}

impl Method {
    fn parser() -> impl TypedValueParser<Value = Self> {
        let names = ["statistics", "itemsets"].into_iter().chain(EmbeddingModel::VARIANTS.iter().map(<&str>::from));
        PossibleValuesParser::new(names).try_map(|name| match &*name.to_lowercase() {
            "statistics" => Ok(Self::Statistics),
            "itemsets" => Ok(Self::Itemsets),
            model => model.parse().map(Self::Embedding),
        })
    }

    fn model(self) -> Option<EmbeddingModel> {
        if let Self::Embedding(model) = self { Some(model) } else { None }
    }
}

#[derive(clap::Args)]
pub struct Find {
    /// RDF in any syntax, or three-column TSV; gzipped or not
    #[arg(required = true)]
    graph: Option<PathBuf>,
    #[command(flatten)]
    output: Output,
    /// Statistics of the graph, the frequent-itemset baseline, or an embedding to train
    #[arg(long, value_name = "M", value_parser = Method::parser(), ignore_case = true, default_value = "statistics")]
    method: Method,
    /// Judge by the facts alone, not by the properties' names; this needs no model
    #[arg(long)]
    no_names: bool,
    /// Give the N best pairs, with no threshold
    #[arg(long, value_name = "N", conflicts_with = "threshold")]
    top: Option<usize>,
    /// The least score [default: 0.25 for statistics, 0 for itemsets, up to 4 for embeddings]
    #[arg(long, value_name = "SCORE", allow_negative_numbers = true)]
    threshold: Option<f32>,
    /// Also write a page on which to review the pairs, and to save those that you accept
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
    /// Also write the pairs joined into groups
    #[arg(long, value_name = "FILE.tsv")]
    groups: Option<PathBuf>,
    /// Also write the pairs as owl:equivalentProperty and owl:inverseOf statements
    #[arg(long, value_name = "FILE.ttl")]
    statements: Option<PathBuf>,
    #[command(flatten)]
    engine: EngineOptions,
    /// The share of all objects that a pair must have in common [default: searched]
    #[arg(long, value_name = "SHARE", help_heading = "Itemsets")]
    min_support: Option<f64>,
    #[command(flatten)]
    embedding: EmbeddingOptions,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Embeddings")]
struct EmbeddingOptions {
    /// How to compare the properties' vectors
    #[arg(long, value_parser = one_of::<Distance>(), ignore_case = true, default_value = "l1")]
    distance: Distance,
    /// Of an entity's vector
    #[arg(long, value_name = "N", default_value_t = 64)]
    dimensions: usize,
    /// Passes over the facts
    #[arg(long, value_name = "N", default_value_t = 40)]
    epochs: usize,
    /// Corrupted facts for each true one
    #[arg(long, value_name = "N", default_value_t = 2)]
    negatives: usize,
    /// Adagrad's learning rate [default: 0.1 for transe, transh and transd, else 0.3]
    #[arg(long, value_name = "RATE")]
    learning_rate: Option<f32>,
    /// Of every random choice
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Train on about N facts, drawn so that every property has some
    #[arg(long, value_name = "N")]
    sample: Option<usize>,
    /// Keep N facts out of the training, and report filtered link prediction on them
    #[arg(long, value_name = "N")]
    hold_out: Option<usize>,
    /// Also write each property's vector
    #[arg(long, value_name = "FILE.tsv")]
    vectors: Option<PathBuf>,
    /// Compare these vectors, and train none
    #[arg(long, value_name = "FILE.tsv", conflicts_with_all = ["method", "sample", "hold_out"])]
    from_vectors: Option<PathBuf>,
    /// Also draw one property's distances to the others
    #[arg(long, num_args = 2, value_names = ["PROPERTY", "FILE.svg"], action = clap::ArgAction::Set)]
    histogram: Vec<String>,
}

impl Find {
    pub fn run(self) -> anyhow::Result<()> {
        let path = self.graph.as_ref().context("name a graph")?;
        self.check(path)?;
        let graph = Graph::from_path(path)?;
        let ranking = self.rank(&graph)?;
        if let Some(file) = &self.report {
            write_file(file, &ranking.to_html(title(path)))?;
        }
        if let Some(file) = &self.groups {
            write_file(file, &ranking.groups_to_tsv())?;
        }
        if let Some(file) = &self.statements {
            write_file(file, &ranking.to_turtle())?;
        }
        self.output.write(&ranking.to_tsv())?;
        let counts = [Kind::Synonym, Kind::Duplicate, Kind::Inverse]
            .map(|kind| format!(", {} {kind}", ranking.pairs().iter().filter(|pair| pair.kind == kind).count()));
        log::info!("{} pairs{}", ranking.pairs().len(), counts.concat());
        Ok(())
    }

    fn check(&self, graph: &PathBuf) -> anyhow::Result<()> {
        let EmbeddingOptions { sample, hold_out, vectors, from_vectors, histogram, .. } = &self.embedding;
        let wants_embedding = sample.or(*hold_out).is_some() || vectors.is_some() || !histogram.is_empty();
        if wants_embedding && self.method.model().is_none() && from_vectors.is_none() {
            bail!("--sample, --hold-out, --vectors and --histogram need an embedding, such as `--method hole`");
        }
        if let Some(share) = self.min_support {
            ensure!(self.method == Method::Itemsets, "--min-support needs `--method itemsets`");
            ensure!((0.0..=1.0).contains(&share), "--min-support is a share, from 0 to 1");
        }
        ensure!(!self.threshold.is_some_and(f32::is_nan), "--threshold must be a number");
        let results = [
            self.report.as_deref(),
            self.groups.as_deref(),
            self.statements.as_deref(),
            vectors.as_deref(),
            histogram.get(1).map(Path::new),
        ];
        super::check_results(&self.output, &results, &Vec::from_iter(from_vectors.iter().chain([graph])))
    }

    fn rank<'a>(&self, graph: &'a Graph) -> anyhow::Result<Ranking<'a>> {
        let selection = |usual| self.top.map_or(Selection::Above(self.threshold.unwrap_or(usual)), Selection::Top);
        Ok(if let Some(vectors) = self.embedding.vectors(graph, self.method.model())? {
            self.embedding.write(graph, &vectors)?;
            Ranking::by_vectors(graph, &vectors, self.embedding.distance, selection(vectors.usual_threshold()))?
        } else if self.method == Method::Itemsets {
            Ranking::by_itemsets(graph, self.min_support, selection(0.0))?
        } else {
            let names = (!self.no_names).then(|| Names::new(graph, &self.engine.start()?)).transpose();
            let names = names.context("cannot read the properties' names, which --no-names does without")?;
            Ranking::by_statistics(graph, names.as_ref(), selection(0.25))?
        })
    }
}

impl EmbeddingOptions {
    fn vectors(&self, graph: &Graph, model: Option<EmbeddingModel>) -> anyhow::Result<Option<Vectors>> {
        // A slip in the name should not cost a whole training.
        if let Some(iri) = self.histogram.first() {
            ensure!(graph.find(iri).is_some(), "the graph has no property `{iri}` to draw");
        }
        let Some(model) = model else {
            return Ok(self.from_vectors.as_ref().map(|path| Vectors::from_path(graph, path)).transpose()?);
        };
        let Self { dimensions, epochs, negatives, learning_rate, sample, seed, .. } = *self;
        let learning_rate = learning_rate.unwrap_or(model.usual_learning_rate());
        let held_out = self.hold_out.unwrap_or(0);
        let training = Training { model, dimensions, epochs, negatives, learning_rate, sample, held_out, seed };
        let (vectors, prediction) = training.run(graph)?;
        if let Some(scores) = prediction {
            let (rank, first, ten) = (scores.mean_reciprocal_rank, scores.hits_at_1, scores.hits_at_10);
            log::info!("filtered link prediction: MRR {rank:.3}, hits@1 {first:.3}, hits@10 {ten:.3}");
        }
        Ok(Some(vectors))
    }

    fn write(&self, graph: &Graph, vectors: &Vectors) -> anyhow::Result<()> {
        if let Some(file) = &self.vectors {
            write_file(file, &vectors.to_tsv(graph))?;
        }
        if let [iri, file] = &self.histogram[..] {
            write_file(Path::new(file), &draw_histogram(graph, iri, vectors.distances(graph, iri, self.distance)?)?)?;
        }
        Ok(())
    }
}
