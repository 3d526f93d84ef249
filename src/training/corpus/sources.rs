//! The training sources, each read as an ontology.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::translations;
use crate::ontology::{EXACT_SYNONYM, Link, Name, Ontology, OntologyBuilder, local_name};
use crate::{Error, Result, files, wordnet};

/// The format of a training source.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString)]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
pub enum SourceKind {
    /// WordNet's `dict` folder.
    Wordnet,
    /// Any RDF ontology, such as DBpedia's or Schema.org.
    #[strum(serialize = "rdf", serialize = "dbpedia", serialize = "schemaorg")]
    Rdf,
    /// Wikidata edges with the columns node1, label and node2: a file, or a folder of them.
    Wikidata,
    /// One path a line: `A > B > C`.
    Paths,
    /// A tab-separated table with the columns `Tier 1`, `Tier 2` and so on.
    Tiers,
    /// An OBO file.
    Obo,
    /// An Open Food Facts taxonomy in JSON.
    OpenFoodFacts,
    /// SSSOM with labels: confirmed exact matches, and rejected look-alikes.
    Sssom,
}

/// A file or folder to make training pairs from.
#[derive(Clone, Debug)]
pub struct Source {
    /// Its format.
    pub kind: SourceKind,
    /// Where it is.
    pub path: PathBuf,
    /// Scales its share of the pairs, which otherwise grows with the root of its size.
    pub weight: f32,
    /// The names of the same classes in other languages, each with its language's code: files of the Open
    /// Multilingual Wordnet for WordNet, and lists with the same IDs for paths.
    pub translations: Vec<(String, PathBuf)>,
}

impl std::str::FromStr for Source {
    type Err = String;

    /// `KIND=PATH` or `KIND:WEIGHT=PATH`, and then `,LANGUAGE=PATH` for each translation.
    fn from_str(text: &str) -> Result<Self, String> {
        let (kind, path) = text.split_once('=').ok_or("write a source as KIND=PATH or KIND:WEIGHT=PATH")?;
        let (kind, weight) = kind.split_once(':').unwrap_or((kind, "1"));
        let weight = weight.parse().ok().filter(|weight: &f32| weight.is_normal() && *weight > 0.0);
        let (mut path, mut translations) = (path, Vec::new());
        let is_code = |(language, _): &(&str, &str)| {
            (2..=3).contains(&language.len()) && language.bytes().all(|byte| byte.is_ascii_lowercase())
        };
        while let Some((rest, (language, file))) =
            path.rsplit_once(',').and_then(|(rest, last)| Some((rest, last.split_once('=').filter(is_code)?)))
        {
            translations.insert(0, (language.into(), file.into()));
            path = rest;
        }
        Ok(Self {
            translations,
            kind: SourceKind::from_str(kind).map_err(|_| format!("`{kind}` is not a kind of source; see --help"))?,
            path: path.into(),
            weight: weight.ok_or("the weight must be a number above 0")?,
        })
    }
}

impl Source {
    /// Names in English or without a tag come untagged; of the other languages, only `languages` and the
    /// translations' stay.
    pub(super) fn read(&self, languages: &[String]) -> Result<Ontology> {
        let path = &self.path;
        let mut ontology = match self.kind {
            SourceKind::Wordnet => wordnet::database::read(path)?,
            SourceKind::Rdf => Ontology::from_path(path)?,
            SourceKind::Wikidata => wikidata(path)?,
            SourceKind::Paths | SourceKind::Tiers => keyed_by_path(&Ontology::from_path(path)?),
            SourceKind::Obo => with_exact_synonyms(Ontology::from_path(path)?),
            SourceKind::Sssom => sssom(path)?,
            SourceKind::OpenFoodFacts => open_food_facts(path, languages)?,
        };
        if self.kind != SourceKind::Sssom && ontology.classes().iter().all(|class| class.links().next().is_none()) {
            return Err(Error::content(path, None, "no hierarchy was found in it; is the source's kind right?"));
        }
        ontology.rename(|class| {
            let native = class.native_names().map(|name| Name { language: String::new(), ..name.clone() });
            let foreign = class
                .names
                .iter()
                .filter(|name| !class.names[0].is_foreign() && languages.contains(&name.language) && name.is_foreign());
            native.chain(foreign.cloned()).collect()
        });
        for (language, path) in &self.translations {
            let names = match self.kind {
                SourceKind::Wordnet => translations::of_wordnet(path)?,
                SourceKind::Paths => translations::of_taxonomy(path, &ontology)?,
                _ => return Err(Error::content(path, None, "only the kinds wordnet and paths take translations")),
            };
            if names.is_empty() {
                return Err(Error::content(path, None, "it names none of its source's classes"));
            }
            translations::add(&mut ontology, language, &names);
        }
        if !languages.is_empty() || !self.translations.is_empty() {
            translations::favour(&mut ontology);
        }
        Ok(ontology)
    }
}

const SYNONYM: f32 = 0.6;
/// Wikidata's aliases are often only loosely the same.
pub const ALIAS: f32 = 0.3;

/// A taxonomy with each class's path as its IRI, so that the held-out branches do not depend on the file's ids.
fn keyed_by_path(taxonomy: &Ontology) -> Ontology {
    let path = |class| {
        let steps: Vec<_> = [class].into_iter().chain(taxonomy.ancestors(class)).collect();
        steps.into_iter().rev().flat_map(|step| ["/", taxonomy[step].label()]).collect::<String>()
    };
    let mut builder = OntologyBuilder::default();
    for (iri, class) in taxonomy.ids().map(|class| (path(class), &taxonomy[class])) {
        builder.class(&iri, class.names.iter().cloned());
        builder.annotate(&iri, class.annotations.iter().cloned());
        class.parents.iter().for_each(|&parent| builder.link(&iri, Link::Parent, &path(parent)));
    }
    builder.build()
}

/// The named terms without their related synonyms, which are often not equivalent.
fn with_exact_synonyms(ontology: Ontology) -> Ontology {
    let mut ontology = ontology.subset(|class| !ontology[class].is_unnamed);
    ontology.rename(|class| {
        let synonyms = class.names[1..].iter().filter(|name| name.weight >= EXACT_SYNONYM);
        [class.names[0].clone()]
            .into_iter()
            .chain(synonyms.map(|name| Name { weight: SYNONYM, ..name.clone() }))
            .collect()
    });
    ontology
}

/// A confirmed match is one class with two names. A rejected one is two classes that are linked as related.
fn sssom(path: &Path) -> Result<Ontology> {
    #[derive(Default, serde::Deserialize)]
    #[serde(default)]
    struct Row {
        subject_label: String,
        predicate_id: String,
        predicate_modifier: String,
        object_label: String,
    }

    let (text, mut builder) = (files::read_text(path)?, OntologyBuilder::default());
    for row in csv::ReaderBuilder::new().delimiter(b'\t').comment(Some(b'#')).from_reader(text.as_bytes()).deserialize()
    {
        let row: Row = row.map_err(|error| Error::content(path, None, error))?;
        let [subject, object] = [&row.subject_label, &row.object_label].map(|label| Name::new(label, 1.0));
        if row.predicate_id != "skos:exactMatch" || subject.text.is_empty() || object.text.is_empty() {
            continue;
        }
        let [first, second] = [&subject, &object].map(|name| name.text.clone());
        builder.class(&first, [subject]);
        if row.predicate_modifier == "Not" {
            builder.class(&second, [object]);
            builder.link(&first, Link::Related, &second);
        } else {
            builder.class(&first, [object]);
        }
    }
    Ok(builder.build())
}

fn open_food_facts(path: &Path, languages: &[String]) -> Result<Ontology> {
    #[derive(Default, serde::Deserialize)]
    #[serde(default)]
    struct Category {
        synonyms: BTreeMap<String, Vec<String>>,
        parents: Vec<String>,
    }

    let mut builder = OntologyBuilder::default();
    for (id, category) in files::read_json::<BTreeMap<String, Category>>(path)? {
        if !category.synonyms.contains_key("en") {
            continue;
        }
        for language in ["en"].into_iter().chain(languages.iter().map(String::as_str)) {
            let names = category.synonyms.get(language).into_iter().flatten().enumerate();
            let weighted = names.map(|(rank, name)| Name::new(name, if rank == 0 { 1.0 } else { SYNONYM }));
            builder.class(&id, weighted.map(|name| Name { language: language.into(), ..name }));
        }
        category.parents.iter().for_each(|parent| builder.link(&id, Link::Parent, parent));
    }
    Ok(builder.build())
}

/// Reads KGTK edge files and SPARQL results in TSV, which differ only in how they quote.
fn wikidata(path: &Path) -> Result<Ontology> {
    let paths = if path.is_dir() { files::list_folder(path)? } else { vec![path.into()] };
    let mut edges = Vec::new();
    for path in paths.iter().filter(|file| *file == path || file.to_string_lossy().contains(".tsv")) {
        let text = files::read_text(path)?;
        let mut rows = text.lines().map(|line| line.split('\t').collect::<Vec<_>>());
        let header = rows.next().unwrap_or_default();
        let column = |title| header.iter().position(|cell| cell.trim_start_matches('?') == title);
        let (Some(from), Some(property), Some(to)) = (column("node1"), column("label"), column("node2")) else {
            return Err(Error::content(path, Some(1), "the header needs the columns node1, label and node2"));
        };
        let value = |cell: &str| match cell.strip_suffix("@en") {
            Some(text) => text.trim_matches(['\'', '"']).replace('\\', ""),
            None => local_name(cell.trim_matches(['<', '>', '"'])),
        };
        let english = rows.filter(|row| row.get(to).is_some_and(|cell| !cell.contains('@') || cell.ends_with("@en")));
        edges
            .extend(english.filter_map(|row| Some([value(row.get(from)?), value(row.get(property)?), value(row[to])])));
    }
    let mut builder = OntologyBuilder::default();
    let mut linked = rustc_hash::FxHashSet::default();
    for [from, property, to] in &edges {
        match property.as_str() {
            "P279" => builder.link(from, Link::Parent, to),
            "P361" => builder.link(from, Link::Whole, to),
            "P527" => builder.link(to, Link::Whole, from),
            _ => continue,
        }
        linked.extend([from, to]);
    }
    // The dumps name instances too, and a class without a label would be called by its number.
    let labels = edges.iter().filter(|[from, property, _]| property == "label" && linked.contains(from));
    let labels: BTreeMap<_, _> = labels.map(|[from, _, label]| (from, label)).collect();
    labels.iter().for_each(|(id, label)| builder.class(id, [Name::new(label, 1.0)]));
    for [from, property, to] in edges.iter().filter(|[from, ..]| labels.contains_key(from)) {
        match property.as_str() {
            "alias" | "altLabel" => builder.class(from, [Name::new(to, ALIAS)]),
            "P1709" if !to.contains(|c: char| c.is_ascii_digit()) => builder.class(from, [Name::new(to, SYNONYM)]),
            _ => {}
        }
    }
    Ok(builder.build())
}
