//! The prefixes that registries and common use give to namespaces.

pub const OBO: &str = "http://purl.obolibrary.org/obo/";
pub const OBO_IN_OWL: &str = "http://www.geneontology.org/formats/oboInOwl#";
pub const MELT: &str = "http://melt.dws.uni-mannheim.de/relation#";

/// In bytes. A namespace or a base is copied into every IRI, so a long one could fill the memory from a small file.
pub const LONGEST_NAMESPACE: usize = 2048;

/// Each namespace, with the prefix that is written for it and then others that are understood.
const REGISTERED: [(&str, &[&str]); 42] = [
    ("http://aims.fao.org/aos/agrovoc/", &["agrovoc"]),
    ("http://dbpedia.org/ontology/", &["dbo"]),
    ("http://dx.doi.org/", &["doi"]),
    ("http://edamontology.org/", &["edam"]),
    ("http://eurovoc.europa.eu/", &["eurovoc"]),
    ("http://id.nlm.nih.gov/mesh/", &["MESH", "MSH"]),
    ("http://ncicb.nci.nih.gov/xml/owl/EVS/Thesaurus.owl#", &["NCIThesaurus"]),
    ("http://purl.bioontology.org/ontology/ICD10CM/", &["ICD10CM"]),
    ("http://purl.org/dc/elements/1.1/", &["dce"]),
    ("http://purl.org/dc/terms/", &["dcterms", "dct"]),
    ("http://purl.org/ontology/bibo/", &["bibo"]),
    ("http://purl.org/sig/ont/fma/", &["fma.sig"]),
    ("http://qudt.org/schema/qudt/", &["qudt"]),
    ("http://qudt.org/vocab/unit/", &["unit"]),
    ("http://semanticscience.org/resource/SIO_", &["SIO"]),
    ("http://snomed.info/id/", &["SCTID", "SNOMEDCT", "SNOMEDCT_US"]),
    ("http://www.ebi.ac.uk/efo/EFO_", &["EFO"]),
    (OBO_IN_OWL, &["oboInOwl", "oio"]),
    ("http://www.orpha.net/ORDO/Orphanet_", &["Orphanet", "ORDO", "ORPHA"]),
    ("http://www.w3.org/1999/02/22-rdf-syntax-ns#", &["rdf"]),
    ("http://www.w3.org/2000/01/rdf-schema#", &["rdfs"]),
    ("http://www.w3.org/2001/XMLSchema#", &["xsd"]),
    ("http://www.w3.org/2002/07/owl#", &["owl"]),
    ("http://www.w3.org/2004/02/skos/core#", &["skos"]),
    ("http://www.w3.org/2008/05/skos-xl#", &["skosxl"]),
    ("http://www.w3.org/ns/prov#", &["prov"]),
    ("http://www.wikidata.org/entity/", &["wikidata", "wd"]),
    ("http://xmlns.com/foaf/0.1/", &["foaf"]),
    ("https://github.com/", &["github"]),
    ("https://omim.org/entry/", &["OMIM", "MIM"]),
    ("https://orcid.org/", &["orcid"]),
    ("https://ror.org/", &["ror"]),
    ("https://schema.org/", &["schema"]),
    ("https://uts.nlm.nih.gov/uts/umls/concept/", &["UMLS", "UMLS_CUI"]),
    ("https://w3id.org/biolink/vocab/", &["biolink"]),
    ("https://w3id.org/linkml/", &["linkml"]),
    ("https://w3id.org/semapv/vocab/", &["semapv"]),
    ("https://w3id.org/sssom/", &["sssom"]),
    ("urn:relata:category/", &["relata.category"]),
    ("urn:relata:relation:", &["relata.relation"]),
    (MELT, &["melt"]),
    (OBO, &["obo"]),
];

/// The OBO Foundry's prefixes, as its IRIs spell them.
const FOUNDRY: &str = "\
    AAO ADO ADW AEO AERO AGRO AISM AMPHX APO APOLLO_SV ARO ATO AfPO BCGO BCO BFO BILA BOOTSTREP BSPO BTO CARO CDAO \
    CDNO CEPH CHEBI CHEMINF CHIRO CHMO CIDO CIO CL CLAO CLO CLYH CMF CMO COB COLAO CRO CTENO CTO CVDO DC_CL DDANAT \
    DDPHENO DIDEO DINTO DISDRIV DOID DRON DUO ECAO ECO ECOCORE ECTO EHDA EHDAA EHDAA2 EMAP EMAPA ENVO EO EPIO EPO \
    ERO EUPATH EV ExO FAO FBSP FBbi FBbt FBcv FBdv FIDEO FIX FLOPO FLU FMA FOBI FOODON FOVT FYPO GALLONT GAZ GECKO \
    GENEPIO GENO GEO GNO GO GRO GSSO HABRONATTUS HANCESTRO HAO HOM HP HSO HTN HsapDv IAO ICEO ICO IDO IDOMAL IEV \
    IMR INO IPR KISAO LABO LEPAO LIPRO LOGGERHEAD MA MAMO MAO MAT MAXO MCO MCRO MF MFMO MFO MFOEM MFOMD MI MIAPA \
    MICRO MIRNAO MIRO MMO MO MOD MONDO MOP MP MPATH MPIO MRO MS MmusDv NBO NCBITaxon NCIT NCRO NGBO NIF_CELL \
    NIF_DYSFUNCTION NIF_GROSSANATOMY NMR NOMEN OAE OARCS OBA OBCS OBI OBIB OBO_REL OCCO OGG OGI OGMS OGSF OHD OHMI \
    OHPI OMIABIS OMIT OMO OMP OMRSE ONE ONS ONTOAVIDA ONTONEO OOSTT OPL OPMI ORNASEQ OVAE OlatDv PAO PATO PCL PCO \
    PDRO PD_ST PECO PGDSO PHIPO PLANA PLANP PLO PO PORO PPO PR PROCO PROPREO PSDO PSO PW PdumDv RBO RESID REX RNAO \
    RO RS RXNO SAO SBO SCDO SEP SEPIO SIBO SLSO SO SOPHARM SPD STATO SWO SYMP T4FS TADS TAHE TAHH TAO TAXRANK TGMA \
    TO TRANS TTO TXPO UBERON UO UPA UPHENO VBO VHOG VO VSAO VT VTO VariO WBPhenotype WBbt WBls XAO XCO XLMOD XPO \
    YPO ZEA ZECO ZFA ZFS ZP";

/// The namespace of a known prefix, in any letter case.
pub fn namespace(prefix: &str) -> Option<String> {
    let is_meant = |known: &&str| known.eq_ignore_ascii_case(prefix);
    let registered = REGISTERED.iter().find(|(_, prefixes)| prefixes.iter().any(is_meant));
    let foundry = || FOUNDRY.split(' ').find(is_meant).map(|prefix| format!("{OBO}{prefix}_"));
    registered.map(|&(namespace, _)| namespace.into()).or_else(foundry)
}

/// The IRI of a CURIE whose prefix is known.
pub fn expand(curie: &str) -> Option<String> {
    let (prefix, local) = curie.split_once(':')?;
    Some(namespace(prefix)? + local)
}

/// `GO` for `http://purl.obolibrary.org/obo/GO_0005634`.
pub fn obo_prefix(iri: &str) -> Option<&str> {
    let (prefix, _) = iri.strip_prefix(OBO)?.split_once('_')?;
    (prefix.starts_with(|c: char| c.is_ascii_alphabetic()) && prefix.chars().all(|c| c.is_ascii_alphanumeric()))
        .then_some(prefix)
}

/// The prefix and the namespace that an IRI is known by. No two namespaces get one prefix.
pub fn registered(iri: &str) -> Option<(&str, &str)> {
    let is_free = |prefix: &&str| REGISTERED.iter().all(|(_, known)| !known[0].eq_ignore_ascii_case(prefix));
    let obo = obo_prefix(iri).filter(is_free).map(|prefix| (prefix, &iri[..=OBO.len() + prefix.len()]));
    let mut listed = REGISTERED.iter().map(|&(namespace, prefixes)| (prefixes[0], namespace));
    obo.or_else(|| listed.find(|(_, namespace)| iri.starts_with(namespace)))
}

/// The usual prefix for one that is understood too, such as `MESH` for `MSH`.
pub fn usual_prefix(prefix: &str) -> &str {
    let row =
        REGISTERED.iter().find(|(_, prefixes)| prefixes[1..].iter().any(|known| known.eq_ignore_ascii_case(prefix)));
    row.map_or(prefix, |(_, prefixes)| prefixes[0])
}
