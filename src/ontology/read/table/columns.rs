//! Columns that the user names, where a sheet's titles do not tell what they hold.

use std::str::FromStr;

use super::rows::Row;
use super::titles::Role;

const ROLES: &str = "id, label, parent, path, level, depth, description or synonyms";

/// What one column of a table holds, written `ROLE=TITLE`. In a table without a header, a number from 1 stands for
/// the title.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Column {
    role: Role,
    pub(super) title: String,
}

impl FromStr for Column {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let refusal = || format!("write ROLE=TITLE, where the role is {ROLES}");
        let (role, title) = text.split_once('=').filter(|(_, title)| !title.trim().is_empty()).ok_or_else(refusal)?;
        let role = match &*role.trim().to_lowercase() {
            "id" | "code" => Role::Id,
            "label" | "name" => Role::Label,
            "parent" => Role::Parent,
            "path" => Role::Path,
            "level" => Role::Level { stem: String::new(), rank: (0, 0) },
            "depth" => Role::Depth,
            "description" => Role::Note,
            "synonyms" => Role::Synonyms,
            _ => return Err(refusal()),
        };
        Ok(Self { role, title: super::rows::tidy(title) })
    }
}

impl Column {
    pub(super) fn position_in(&self, header: &Row) -> Option<usize> {
        header.cells.iter().position(|cell| cell.to_lowercase() == self.title.to_lowercase())
    }

    pub(super) fn number(&self) -> Option<usize> {
        self.title.parse::<usize>().ok()?.checked_sub(1)
    }
}

/// The role of each column of a table. Levels are in the order in which they were named.
pub fn roles(columns: &[Column], positions: &[usize], width: usize) -> Vec<Role> {
    let mut roles = vec![Role::Ignored; width];
    for (rank, (column, &position)) in columns.iter().zip(positions).enumerate() {
        roles[position] = match column.role {
            Role::Level { .. } => Role::Level { stem: String::new(), rank: (rank, 0) },
            ref role => role.clone(),
        };
    }
    roles
}
