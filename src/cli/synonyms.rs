/// Find the properties in one knowledge graph that mean the same
#[derive(clap::Args)]
pub struct Synonyms {}

impl Synonyms {
    pub fn run(self) -> anyhow::Result<()> {
        anyhow::bail!("this command is not built yet")
    }
}
