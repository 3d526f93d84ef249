//! The training sources, each read as an ontology.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use clap::ValueEnum;

use super::translations;
use crate::ontology::{Link, Name, Ontology, OntologyBuilder, local_name};
use crate::{Error, Result, files, wordnet};

/// The format of a training source.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum SourceKind {
    /// WordNet's `dict` folder.
    Wordnet,
    /// Any RDF ontology, such as DBpedia's or Schema.org.
    #[value(alias = "dbpedia", alias = "schemaorg")]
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
            kind: SourceKind::from_str(kind, true)
                .map_err(|_| format!("`{kind}` is not a kind of source; see --help"))?,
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
            SourceKind::Paths => from_paths(path_lines(&files::read_text(path)?).map(|(_, path)| path)),
            SourceKind::Tiers => tiers(&files::read_text(path)?),
            SourceKind::Obo => obo(&files::read_text(path)?),
            SourceKind::OpenFoodFacts => open_food_facts(path, languages)?,
        };
        if ontology.classes().iter().all(|class| class.links().next().is_none()) {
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
        translations::add(self, &mut ontology)?;
        if !languages.is_empty() || !self.translations.is_empty() {
            translations::favour(&mut ontology);
        }
        Ok(ontology)
    }
}

const SYNONYM: f32 = 0.6;
/// Wikidata's aliases are often only loosely the same.
pub const ALIAS: f32 = 0.3;

fn from_paths<'a>(paths: impl Iterator<Item = Vec<&'a str>>) -> Ontology {
    let mut builder = OntologyBuilder::default();
    for path in paths {
        let mut parent = String::new();
        for name in path.iter().map(|name| name.trim()).filter(|name| !name.is_empty()) {
            let id = format!("{parent}/{name}");
            builder.class(&id, [Name::new(name, 1.0)]);
            builder.link(&id, Link::Parent, &parent);
            parent = id;
        }
    }
    builder.build()
}

/// Each line's ID, if it has one, and path. Shopify's lines open with `ID : `, and Google's with `ID - `.
pub fn path_lines(text: &str) -> impl Iterator<Item = (Option<&str>, Vec<&str>)> {
    text.lines().filter(|line| !line.starts_with('#')).map(|line| {
        let split = line.split_once(" : ").or_else(|| line.split_once(" - "));
        let is_id = |id: &str| !id.trim().contains(' ') && id.contains(|c: char| c.is_ascii_digit() || c == '/');
        let (id, path) = split.filter(|(id, _)| is_id(id)).map_or((None, line), |(id, path)| (Some(id.trim()), path));
        (id, path.split('>').map(str::trim).filter(|name| !name.is_empty()).collect())
    })
}

fn tiers(text: &str) -> Ontology {
    let mut rows = text.lines().map(|line| line.split('\t').collect::<Vec<_>>());
    let header = rows.find(|row| row.contains(&"Tier 1")).unwrap_or_default();
    let is_tier = |(title, _): &(&&str, &str)| title.starts_with("Tier ");
    from_paths(rows.map(|row| header.iter().zip(row).filter(is_tier).map(|(_, cell)| cell.trim_matches('"')).collect()))
}

fn obo(text: &str) -> Ontology {
    let mut builder = OntologyBuilder::default();
    for stanza in
        text.split("\n[").filter(|stanza| stanza.starts_with("Term]") && !stanza.contains("is_obsolete: true"))
    {
        let values = |tag: &'static str| stanza.lines().filter_map(move |line| line.strip_prefix(tag));
        let Some(id) = values("id: ").next() else { continue };
        let synonyms =
            values("synonym: ").filter(|value| value.contains("\" EXACT")).filter_map(|value| value.split('"').nth(1));
        builder.class(id, values("name: ").map(|name| Name::new(name, 1.0)));
        builder.class(id, synonyms.map(|name| Name::new(name, SYNONYM)));
        for (tag, link) in [("is_a: ", Link::Parent), ("relationship: part_of ", Link::Whole)] {
            values(tag).filter_map(|value| value.split(' ').next()).for_each(|other| builder.link(id, link, other));
        }
    }
    builder.build()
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
