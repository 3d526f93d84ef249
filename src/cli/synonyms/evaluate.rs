use std::path::PathBuf;

use relata::synonyms::{Curve, Judgements, Kind, draw_curves};
use serde_json::{Map, Value};

use crate::cli::choice::one_of;
use crate::cli::output::{Output, write_file};
use crate::cli::table::{row, table};

/// Score rankings against judged pairs
///
/// If some pairs are judged not synonymous, only judged pairs count. Otherwise every other pair is wrong.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  relata synonyms evaluate truth.tsv statistics.tsv hole.tsv --curve curves.svg")]
pub struct Evaluate {
    /// The columns first, second and, optionally, synonymous (1 or 0)
    judged: PathBuf,
    /// Results of `relata synonyms`, best made with a large --top
    #[arg(required = true)]
    rankings: Vec<PathBuf>,
    /// Which rows count
    #[arg(long, value_name = "LIST", value_parser = one_of::<Kind>(), value_delimiter = ',', default_values_t = [Kind::Synonym, Kind::Duplicate])]
    kinds: Vec<Kind>,
    /// Give the precision among this many best pairs
    #[arg(long, value_name = "LIST", value_delimiter = ',', default_value = "10,50,100,500")]
    at: Vec<std::num::NonZeroUsize>,
    /// Also draw the precision-recall curves
    #[arg(long, value_name = "FILE.svg")]
    curve: Option<PathBuf>,
    /// Write JSON, not a table
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    output: Output,
}

impl Evaluate {
    pub fn run(self) -> anyhow::Result<()> {
        let inputs = Vec::from_iter(self.rankings.iter().chain([&self.judged]));
        super::check_results(&self.output, &[self.curve.as_deref()], &inputs)?;
        let judgements = Judgements::from_path(&self.judged)?;
        let curves = self.rankings.iter().map(|path| {
            Ok((path.file_stem().unwrap_or_default().display().to_string(), judgements.judge(path, &self.kinds)?))
        });
        let curves = curves.collect::<anyhow::Result<Vec<_>>>()?;
        if let Some(file) = &self.curve {
            write_file(file, &draw_curves(&curves)?)?;
        }
        self.output.write(&if self.json { self.to_json(&curves) } else { self.to_table(&curves) })
    }

    fn measures(&self, curve: &Curve) -> Vec<(String, Option<f64>)> {
        let overall = [
            ("average precision".into(), Some(curve.average_precision())),
            ("best F1".into(), Some(curve.best_f1())),
            ("P at recall 0.8".into(), curve.precision_at_recall(0.8)),
        ];
        overall.into_iter().chain(self.at.iter().map(|k| (format!("P at {k}"), curve.precision_at(k.get())))).collect()
    }

    fn to_json(&self, curves: &[(String, Curve)]) -> String {
        let objects = curves.iter().map(|(name, curve)| {
            let measures = self.measures(curve).into_iter().map(|(title, value)| (title, value.into()));
            Map::from_iter(measures.chain([("ranking".into(), name.as_str().into())]))
        });
        format!("{:#}\n", Value::from_iter(objects))
    }

    fn to_table(&self, curves: &[(String, Curve)]) -> String {
        let mut rows = vec![row("ranking", self.measures(&curves[0].1).into_iter().map(|(title, _)| title))];
        let cell = |(_, value): (String, Option<f64>)| value.map_or("-".into(), |value| format!("{value:.3}"));
        rows.extend(curves.iter().map(|(name, curve)| row(name, self.measures(curve).into_iter().map(cell))));
        table(&rows)
    }
}
