//! Which classes of the target a mapping may name.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::num::NonZeroUsize;

use crate::ontology::{ClassId, Lookup, Ontology};
use crate::{Error, Result};

/// Limits on the targets of a mapping. The default has none.
#[derive(Clone, Debug, Default)]
pub struct Restriction {
    /// Only classes with no allowed class below them.
    pub leaves: bool,
    /// Only classes down to this level, of which the roots are the first. What fits a deeper class goes to its
    /// ancestor there.
    pub depth: Option<NonZeroUsize>,
    /// Only these classes and their descendants. Each is an id, a label or a path.
    pub branches: Vec<String>,
}

/// For each class of a target, the allowed class that stands for it.
pub struct Targets(Vec<Option<ClassId>>);

impl Restriction {
    /// The target, with all that lies outside the branches as mere context.
    pub(crate) fn within_branches<'a>(&self, target: &'a Ontology) -> Result<Cow<'a, Ontology>> {
        if self.branches.is_empty() {
            return Ok(Cow::Borrowed(target));
        }
        let (lookup, mut is_inside) = (Lookup::new(target, std::iter::empty()), vec![false; target.classes().len()]);
        for branch in &self.branches {
            let found = Some(lookup.with_id(branch)).filter(|found| !found.is_empty());
            let top = match found.unwrap_or_else(|| lookup.with_name(branch))[..] {
                [top] => top,
                [] => {
                    return Err(Error::Invalid(format!("no class of the target has the id, label or path `{branch}`")));
                }
                [first, second, ..] => {
                    let [first, second] =
                        [first, second].map(|class| format!("`{}` ({})", target.path(class), target.id(class)));
                    return Err(Error::Invalid(format!(
                        "the branch `{branch}` may be {first} or {second}; give its path or id"
                    )));
                }
            };
            target.descendants(top).chain([top]).for_each(|class| is_inside[class] = true);
        }
        Ok(Cow::Owned(target.excluding(|class| !is_inside[class])))
    }

    pub(crate) fn targets(&self, target: &Ontology) -> Result<Targets> {
        let mut stand_ins: Vec<_> = target.ids().map(Some).collect();
        if let Some(deepest) = self.depth {
            let mut is_seen = Vec::from_iter(target.classes().iter().map(|class| class.parents.is_empty()));
            let mut open: VecDeque<_> = target.ids().filter(|&class| is_seen[class]).map(|root| (root, 1)).collect();
            while let Some((class, depth)) = open.pop_front() {
                for &child in
                    target[class].children.iter().filter(|&&child| !std::mem::replace(&mut is_seen[child], true))
                {
                    stand_ins[child] = if depth < deepest.get() { Some(child) } else { stand_ins[class] };
                    open.push_back((child, depth + 1));
                }
            }
        }
        let is_kept = |class: ClassId| stand_ins[class] == Some(class) && !target[class].is_excluded;
        let is_allowed = |&class: &ClassId| {
            is_kept(class) && !(self.leaves && target[class].children.iter().any(|&child| is_kept(child)))
        };
        let is_allowed: Vec<_> = target.ids().map(|class| is_allowed(&class)).collect();
        if !is_allowed.contains(&true) {
            return Err(Error::Invalid("the target has no class that the mapping may name".into()));
        }
        Ok(Targets(stand_ins.into_iter().map(|class| class.filter(|&class| is_allowed[class])).collect()))
    }
}

impl Targets {
    pub fn stand_in(&self, class: ClassId) -> Option<ClassId> {
        self.0[class]
    }

    pub fn allows(&self, class: ClassId) -> bool {
        self.0[class] == Some(class)
    }
}
