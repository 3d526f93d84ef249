use std::path::{Path, PathBuf};
use std::time::Instant;

use relata::alignment::Alignment;
use relata::evaluation::{Case, Crosswalk, Hierarchies, Measures, Score, Scores};
use relata::report::AlignmentPage;
use serde_json::json;

use super::options::{MatcherOptions, Relations};
use super::output::Output;
use super::report::{Report, title, warn_of_misfit};
use super::table::{row, table};

/// Score one alignment, or match and score every case of a track
#[derive(clap::Args)]
#[command(
    override_usage = "relata evaluate [OPTIONS] <ALIGNMENT> <REFERENCE>\n       relata evaluate [OPTIONS] <TRACK>",
    after_help = "Examples:\n  relata evaluate mine.rdf reference.rdf --source a.owl --target b.owl --report errors.html\n  relata evaluate testcases --json"
)]
pub struct Evaluate {
    /// Alignment XML or SSSOM, or a folder of cases that each have source.rdf, target.rdf and reference.rdf
    #[arg(value_name = "ALIGNMENT|TRACK")]
    subject: PathBuf,
    /// The right alignment
    reference: Option<PathBuf>,
    /// The source ontology, for the closure measure and the page
    #[arg(long, value_name = "FILE", requires_all = ["target", "reference"])]
    source: Option<PathBuf>,
    /// The target ontology, for the closure measure and the page
    #[arg(long, value_name = "FILE", requires = "source")]
    target: Option<PathBuf>,
    /// Write JSON, not a table
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    report: Report,
    #[command(flatten)]
    relations: Relations,
    #[command(flatten)]
    matcher: MatcherOptions,
}

impl Evaluate {
    pub fn run(self) -> anyhow::Result<()> {
        let inputs = [Some(&self.subject), self.reference.as_ref(), self.source.as_ref(), self.target.as_ref()];
        self.output.check(inputs.into_iter().flatten().chain(self.matcher.files()))?;
        self.report.check(&self.output, inputs.into_iter().flatten().chain(self.matcher.files()))?;
        let (json, text) = match &self.reference {
            Some(reference) => self.score_one(reference)?,
            None if self.subject.is_file() => {
                anyhow::bail!("name the reference to score {} against", self.subject.display())
            }
            None if self.report.is_wanted() => {
                anyhow::bail!("a page shows one alignment; for a case of a track, use `match --report --reference`")
            }
            None => self.score_track()?,
        };
        self.output.write(&if self.json { format!("{json:#}\n") } else { text })
    }

    fn score_one(&self, reference_path: &Path) -> anyhow::Result<(serde_json::Value, String)> {
        let (system, reference) = (Alignment::from_path(&self.subject)?, Alignment::from_path(reference_path)?);
        // SSSOM and Turtle have `~` as a close match.
        let has_overlaps = system.stated().chain(reference.stated()).any(|cell| cell.predicate.is_overlap());
        let [system, reference] =
            [system, reference].map(|it| if has_overlaps { it.with_close_matches_as_overlaps() } else { it });
        let reader = self.matcher.reader()?;
        let paths = self.source.as_deref().zip(self.target.as_deref());
        // The closure measure and the names each take a reading, and a pipe gives only one.
        let is_file = |path| relata::files::local_path(path).is_ok_and(|path| path.is_file());
        let files = paths.filter(|(source, target)| is_file(source) && is_file(target));
        let (hierarchies, ontologies) = rayon::join(
            || paths.map(|(source, target)| Hierarchies::from_paths(source, target)).transpose(),
            // Graphs of instances have no classes to name, and the other reading reports any fault.
            || files.and_then(|(source, target)| reader.read_both(source, target).ok()),
        );
        let [system, reference] = [system, reference].map(|alignment| {
            ontologies
                .iter()
                .fold(alignment.without_rejections(), |alignment, ontologies| alignment.oriented(ontologies.each_ref()))
        });
        let system = system.oriented_like(&reference);
        let reference = reference.oriented_like(&system);
        let closure = hierarchies?.map(|hierarchies| hierarchies.score(&system, &reference)).transpose()?;
        let scores = Scores { closure, ..Scores::new(&system, &reference) };
        if let Some(ontologies) = &ontologies {
            warn_of_misfit(&self.subject, &system, ontologies.each_ref());
            warn_of_misfit(reference_path, &reference, ontologies.each_ref());
        } else if let Some(warning) = system.misfit_with(&reference) {
            log::warn!("{}: {warning}", self.subject.display());
        }
        self.report.write(|| {
            let names = files.map_or(["source", "target"], |(source, target)| [source, target].map(title));
            let ontologies = ontologies.unwrap_or_default();
            let ontologies = ontologies.each_ref();
            AlignmentPage { names, ontologies, alignment: &system, decided: None, reference: Some(&reference) }
                .to_html()
        })?;
        let (mut json, mut text) = (json!(scores), scores_table(&scores));
        if let Some(crosswalk) = reference_path.parent().map(Crosswalk::in_folder).transpose()?.flatten() {
            let judged = crosswalk.score(&system, &reference);
            let lines = [("equivalence", judged.equivalence), ("typed", judged.typed)];
            let lines = lines.into_iter().filter_map(|(title, score)| Some(score_row(title, score?)));
            text += &format!(
                "\nOf the cells that the crosswalk can judge:\n{}",
                table(&Vec::from_iter([score_header()].into_iter().chain(lines)))
            );
            json["crosswalk"] = json!(judged);
        }
        Ok((json, text))
    }

    fn score_track(&self) -> anyhow::Result<(serde_json::Value, String)> {
        let cases = Case::all_in(&self.subject)?;
        let matchers = self.matcher.load_for_benchmark()?;
        let (mut results, mut pooled) = (Vec::new(), Scores::default());
        for case in &cases {
            log::info!("matching {}", case.name());
            let started = Instant::now();
            let inputs = case.inputs(&self.matcher.reader()?, &self.relations.kinds)?;
            let alignment = matchers.align(&inputs)?;
            let (seconds, scores) =
                (started.elapsed().as_secs_f64(), case.score(&alignment, inputs.ontologies.each_ref())?);
            pooled.pool(&scores);
            results.push((case.name(), seconds, scores));
        }
        let exact = Measures::mean(results.iter().map(|(.., scores)| scores.exact));
        let closure = Measures::mean(results.iter().filter_map(|(.., scores)| scores.closure));
        let mut rows =
            vec![row("case", ["precision", "recall", "F1", "closure P", "closure R", "closure F1", "seconds"])];
        for (name, seconds, scores) in &results {
            let measures = [scores.exact, scores.closure.unwrap_or_default()]
                .into_iter()
                .flat_map(|score| cells(score.measures()));
            rows.push(row(name, measures.chain([format!("{seconds:.1}")])));
        }
        rows.push(row("mean", [exact, closure].into_iter().flat_map(cells)));
        let text = format!("{}\nAll cases pooled:\n{}", table(&rows), scores_table(&pooled));
        let cases: Vec<_> = results
            .iter()
            .map(|(name, seconds, scores)| json!({"name": name, "seconds": seconds, "scores": scores}))
            .collect();
        Ok((json!({"cases": cases, "mean": {"exact": exact, "closure": closure}, "pooled": pooled}), text))
    }
}

fn cells(Measures { precision, recall, f1 }: Measures) -> [String; 3] {
    [precision, recall, f1].map(|measure| format!("{measure:.3}"))
}

fn score_header() -> Vec<String> {
    row("", ["precision", "recall", "F1", "right", "found", "expected"])
}

fn score_row(title: &str, score: Score) -> Vec<String> {
    let counts = [score.right, score.found, score.expected].map(|count| count.to_string());
    row(title, cells(score.measures()).into_iter().chain(counts))
}

fn scores_table(scores: &Scores) -> String {
    let mut rows = vec![score_header(), score_row("exact", scores.exact)];
    rows.extend(scores.by_relation.iter().map(|(symbol, &score)| score_row(&format!("  {symbol}"), score)));
    rows.extend(scores.closure.map(|score| score_row("closure", score)));
    table(&rows)
}
