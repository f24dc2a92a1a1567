//! The Kubeflow SDK's command: a bash script that writes the training function to a file in the working directory,
//! and runs it.

use trainyard_api::pod::Container;

use super::HOME;
use crate::launch::script::Script;
use crate::launch::{list_of, words_of};

/// The start of the line that writes the file. One more line follows it, which runs the file.
const WRITE: &str = "\nEOM\nprintf \"%s\" \"$SCRIPT\" > ";

/// The quoted name of the file that the script writes, if it is the SDK's script.
fn file_of(script: &str) -> Option<&str> {
    let (file, last) = script.rsplit_once(WRITE)?.1.split_once('\n')?;
    (!last.is_empty() && !last.contains('\n')).then_some(file)
}

/// Lets the command move when it starts in a directory that it cannot write to. The new one has a link to each
/// thing in the old, so imports and relative paths still reach the image's code.
pub(crate) fn make_movable(container: &mut Container) {
    let words = words_of(container);
    let Some(script) = Script::find(&words) else { return };
    let Some(file) = file_of(words[script.index]) else { return };
    // A home that is a link leads to a volume, which other pods may share.
    let choose = format!("_work={HOME}/work; [ ! -L {HOME} ] || _work={HOME}-work");
    let link_all = "(shopt -s dotglob nullglob; mkdir -p $_work; ln -s \"$PWD\"/* $_work) 2>/dev/null";
    // The prelude has no line of its own, so that the line numbers in errors hold.
    let prelude = format!("[ -w . ] || {{ {choose}; {link_all}; cd $_work && rm -f -- {file}; }};");
    let (list, at) = list_of(container, script.index);
    list[at].insert_str(0, &prelude);
}
