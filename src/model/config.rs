//! The encoder families: their configuration, and what each calls its weights.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::kernels::Gelu;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Family {
    Bert,
    DistilBert,
    #[serde(alias = "xlm-roberta")]
    Roberta,
    Albert,
}

/// What the encoder needs of `config.json`. The aliases are DistilBERT's.
#[derive(Clone, Debug, Deserialize)]
pub struct Config {
    #[serde(rename = "model_type")]
    pub family: Family,
    #[serde(alias = "dim")]
    pub hidden_size: usize,
    #[serde(alias = "n_layers")]
    pub num_hidden_layers: usize,
    #[serde(alias = "n_heads")]
    pub num_attention_heads: usize,
    #[serde(alias = "activation")]
    pub hidden_act: Gelu,
    pub layer_norm_eps: Option<f32>,
    pub pad_token_id: Option<u32>,
    pub position_embedding_type: Option<String>,
    pub num_hidden_groups: Option<usize>,
    pub inner_group_num: Option<usize>,
    #[serde(default)]
    pub id2label: BTreeMap<usize, String>,
    pub problem_type: Option<String>,
    /// Set on export, for a model that was trained on names with their parents.
    #[serde(default)]
    pub relata_reads_context: bool,
}

/// One of our tensors, and the checkpoint's tensors that are stacked to make it.
pub struct Naming {
    pub ours: String,
    pub theirs: Vec<String>,
}

impl Config {
    pub fn unsupported(&self) -> Option<&'static str> {
        if self.position_embedding_type.as_ref().is_some_and(|kind| kind != "absolute") {
            Some("relative positions are not supported")
        } else if [self.num_hidden_groups, self.inner_group_num].iter().flatten().any(|&groups| groups != 1) {
            Some("ALBERT with several layer groups is not supported")
        } else if self.num_hidden_layers == 0 || self.hidden_size.checked_rem(self.num_attention_heads) != Some(0) {
            Some("the numbers of layers, heads and hidden units do not fit together")
        } else {
            None
        }
    }

    /// ALBERT runs one layer again and again.
    pub fn distinct_layers(&self) -> usize {
        if self.family == Family::Albert { 1 } else { self.num_hidden_layers }
    }

    pub fn first_position(&self) -> u32 {
        if self.family == Family::Roberta { self.pad_token_id.unwrap_or(1) + 1 } else { 0 }
    }

    /// What a classifier puts before the names of its encoder's weights.
    pub fn prefix(&self) -> &'static str {
        match self.family {
            Family::Bert => "bert.",
            Family::DistilBert => "distilbert.",
            Family::Roberta => "roberta.",
            Family::Albert => "albert.",
        }
    }

    /// Every tensor of the family's sequence classifier, under the names that `transformers` saves.
    pub fn namings(&self) -> Vec<Naming> {
        let mut namings = Namings::default();
        let prefix = self.prefix();
        let embeddings = format!("{prefix}embeddings");
        namings.tensor("words".into(), vec![format!("{embeddings}.word_embeddings.weight")]);
        namings.tensor("positions".into(), vec![format!("{embeddings}.position_embeddings.weight")]);
        if self.family != Family::DistilBert {
            namings.tensor("segments".into(), vec![format!("{embeddings}.token_type_embeddings.weight")]);
        }
        namings.norm("embeddings", &format!("{embeddings}.LayerNorm"));
        if self.family == Family::Albert {
            namings.linear("projection", &["albert.encoder.embedding_hidden_mapping_in"]);
        }
        for layer in 0..self.distinct_layers() {
            let (stem, parts) = self.layer_names(layer);
            let [query, key, value, mix, attention_norm, up, down, output_norm] =
                parts.map(|part| format!("{prefix}{stem}.{part}"));
            namings.linear(&format!("layer.{layer}.qkv"), &[&query, &key, &value]);
            namings.linear(&format!("layer.{layer}.mix"), &[&mix]);
            namings.norm(&format!("layer.{layer}.attention"), &attention_norm);
            namings.linear(&format!("layer.{layer}.expand"), &[&up]);
            namings.linear(&format!("layer.{layer}.contract"), &[&down]);
            namings.norm(&format!("layer.{layer}.output"), &output_norm);
        }
        let (pooler, classifier) = match self.family {
            Family::Bert => ("bert.pooler.dense", "classifier"),
            Family::DistilBert => ("pre_classifier", "classifier"),
            Family::Roberta => ("classifier.dense", "classifier.out_proj"),
            Family::Albert => ("albert.pooler", "classifier"),
        };
        namings.linear("head.pooler", &[pooler]);
        namings.linear("head.classifier", &[classifier]);
        namings.0
    }

    #[rustfmt::skip]
    fn layer_names(&self, layer: usize) -> (String, [&'static str; 8]) {
        match self.family {
            Family::Bert | Family::Roberta => (format!("encoder.layer.{layer}"), [
                "attention.self.query", "attention.self.key", "attention.self.value", "attention.output.dense",
                "attention.output.LayerNorm", "intermediate.dense", "output.dense", "output.LayerNorm",
            ]),
            Family::DistilBert => (format!("transformer.layer.{layer}"), [
                "attention.q_lin", "attention.k_lin", "attention.v_lin", "attention.out_lin",
                "sa_layer_norm", "ffn.lin1", "ffn.lin2", "output_layer_norm",
            ]),
            Family::Albert => ("encoder.albert_layer_groups.0.albert_layers.0".into(), [
                "attention.query", "attention.key", "attention.value", "attention.dense",
                "attention.LayerNorm", "ffn", "ffn_output", "full_layer_layer_norm",
            ]),
        }
    }
}

#[derive(Default)]
struct Namings(Vec<Naming>);

impl Namings {
    fn tensor(&mut self, ours: String, theirs: Vec<String>) {
        self.0.push(Naming { ours, theirs });
    }

    fn linear(&mut self, ours: &str, theirs: &[&str]) {
        for part in ["weight", "bias"] {
            self.tensor(format!("{ours}.{part}"), theirs.iter().map(|name| format!("{name}.{part}")).collect());
        }
    }

    fn norm(&mut self, ours: &str, theirs: &str) {
        self.tensor(format!("{ours}.norm"), vec![format!("{theirs}.weight"), format!("{theirs}.bias")]);
    }
}
