//! Builds one container's environment: managed variables, defaults, the runtime's, then the TrainJob's.
//!
//! Order matters, because the kubelet expands `$(NAME)` only from the variables that come before.

use std::collections::HashMap;

use trainyard_api::pod::EnvVar;

use crate::framework::TrainerSetup;
use crate::launch::expansion;
use crate::problem::{Field, Problems, Subject};
use crate::validate;

struct Entry {
    variable: EnvVar,
    /// Where a user wrote the variable. It is `None` for a managed variable or a default.
    field: Option<Field>,
    /// Whether the variable replaced an earlier one of the same name.
    overrides: bool,
}

pub(crate) struct Environment<'a> {
    setup: Option<&'a TrainerSetup>,
    entries: Vec<Entry>,
    /// The index in `entries` of each name.
    places: HashMap<String, usize>,
}

impl<'a> Environment<'a> {
    /// Starts with the framework's variables. Those that are `withheld` are left out, but users still cannot set them.
    pub(crate) fn new(setup: Option<&'a TrainerSetup>, withheld: &[&str]) -> Self {
        let mut environment = Self { setup, entries: Vec::new(), places: HashMap::new() };
        for variable in setup.iter().flat_map(|setup| &setup.env) {
            if !withheld.contains(&variable.name.as_str()) {
                environment.put(variable.clone(), None);
            }
        }
        environment
    }

    pub(crate) fn set_default(&mut self, variable: EnvVar) {
        self.put(variable, None);
    }

    pub(crate) fn is_set_by_user(&self, name: &str) -> bool {
        self.places.get(name).is_some_and(|&place| self.entries[place].field.is_some())
    }

    /// Sets the variables of the `env` list below `owner`.
    pub(crate) fn set_all(&mut self, owner: &Field, variables: &[EnvVar], problems: &mut Problems) {
        for (index, variable) in variables.iter().enumerate() {
            self.set(owner.item("env", index), variable.clone(), problems);
        }
    }

    pub(crate) fn set(&mut self, field: Field, variable: EnvVar, problems: &mut Problems) {
        validate::variable(&field, &variable, problems);
        let name = &variable.name;
        if variable.value_from.is_some() && variable.value.as_ref().is_some_and(|value| !value.is_empty()) {
            problems.fatal(field.clone(), format!("{name} has both value and valueFrom"), "keep one of the two");
        }
        if let Some(setup) = self.setup {
            if setup.env.iter().any(|managed| managed.name == *name) {
                let message = format!("the {} policy sets {name}, and its value is the one used", setup.framework);
                match field.subject {
                    Subject::TrainJob => problems.policy(field, message, "remove the variable"),
                    Subject::Runtime => problems.warning(field, message, "remove the variable"),
                }
                return;
            }
            let is_literal = variable.value_from.is_none() && references(&variable).next().is_none();
            if field.subject == Subject::TrainJob && is_literal && setup.per_process.contains(&name.as_str()) {
                let message = format!("{name} is set for each process by the launcher; a fixed value breaks the ranks");
                problems.policy(field.clone(), message, "remove it, or derive it, as in $(PET_NODE_RANK)");
            }
        }
        self.put(variable, Some(field));
    }

    fn put(&mut self, variable: EnvVar, field: Option<Field>) {
        if let Some(&place) = self.places.get(&variable.name) {
            self.entries[place] = Entry { variable, field, overrides: true };
        } else {
            self.places.insert(variable.name.clone(), self.entries.len());
            self.entries.push(Entry { variable, field, overrides: false });
        }
    }

    /// The variables in order, and where each was written.
    pub(crate) fn finish(self, has_env_from: bool, problems: &mut Problems) -> (Vec<EnvVar>, Vec<Option<Field>>) {
        let order = self.order();
        let mut expanded = vec![false; self.entries.len()];
        for &place in &order {
            let Entry { variable, field, .. } = &self.entries[place];
            // `envFrom` is read first, so a variable may extend the value that it brings.
            let unexpanded = self.dependencies(place).find(|&it| !(expanded[it] || it == place && has_env_from));
            if let (Some(later), Some(field)) = (unexpanded, field) {
                let (name, later) = (&variable.name, &self.entries[later].variable.name);
                let why = if name == later { "it refers to itself".into() } else { format!("{later} comes after it") };
                let message = format!("$({later}) in {name} stays as written, because {why}");
                problems.warning(field.clone(), message, "refer only to variables that are set earlier");
            }
            expanded[place] = true;
        }
        order.into_iter().map(|place| &self.entries[place]).map(|it| (it.variable.clone(), it.field.clone())).unzip()
    }

    /// The entries' indexes in their final order. An override takes the position of the variable that it replaces, so
    /// the variables that it refers to must move ahead of it.
    fn order(&self) -> Vec<usize> {
        let mut order = Vec::with_capacity(self.entries.len());
        let mut seen = vec![false; self.entries.len()];
        for (root, entry) in self.entries.iter().enumerate() {
            if std::mem::replace(&mut seen[root], true) {
                continue;
            }
            if !entry.overrides {
                order.push(root);
                continue;
            }
            // This walk does not recurse, because a user can write a chain of references of any length.
            let mut path = vec![(root, self.dependencies(root))];
            while let Some((place, dependencies)) = path.last_mut() {
                if let Some(next) = dependencies.find(|&it| !seen[it]) {
                    seen[next] = true;
                    path.push((next, self.dependencies(next)));
                } else {
                    order.push(*place);
                    path.pop();
                }
            }
        }
        order
    }

    fn dependencies(&self, place: usize) -> impl Iterator<Item = usize> {
        references(&self.entries[place].variable).filter_map(|name| self.places.get(name).copied())
    }
}

fn references(variable: &EnvVar) -> impl Iterator<Item = &str> {
    expansion::references(variable.value.as_deref().unwrap_or_default())
}
