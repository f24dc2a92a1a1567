//! Finds the user's own code in a Python stack.

use trainyard_api::probe;

/// If the user's code is itself an installed package, it is whatever is not one of these.
const FRAMEWORKS: [&str; 34] = [
    "accelerate",
    "aiobotocore",
    "boto3",
    "botocore",
    "click",
    "datasets",
    "deepspeed",
    "diffusers",
    "fire",
    "flax",
    "fsspec",
    "horovod",
    "httpcore",
    "httpx",
    "huggingface_hub",
    "hydra",
    "jax",
    "keras",
    "lightning",
    "megatron",
    "numpy",
    "pandas",
    "peft",
    "pyarrow",
    "pytorch_lightning",
    "requests",
    "safetensors",
    "tensorflow",
    "torch",
    "torchvision",
    "transformers",
    "trl",
    "urllib3",
    "xgboost",
];

/// Python begins a script, a module and a child process in these. A launcher's `_wrap` passes its worker's exception on.
const OUTERMOST: [&str; 4] = ["<module>", "_run_module_as_main", "_bootstrap", "_wrap"];

/// One frame of a stack.
#[derive(Clone, Copy)]
pub(super) struct Frame<'a> {
    path: &'a str,
    line: u32,
    function: Option<&'a str>,
}

impl<'a> Frame<'a> {
    /// Reads the line of a frame in a traceback, in the dump of `faulthandler`, or in the box that Rich draws.
    pub fn parse(text: &'a str) -> Option<Self> {
        let (path, rest) = match text.trim_start().strip_prefix("File \"") {
            Some(rest) => rest.split_once("\", line ")?,
            None => text.strip_prefix("│ ").filter(|rest| rest.starts_with('/'))?.split_once(':')?,
        };
        let mut words = rest.split([',', ' ']).filter(|word| !word.is_empty());
        let line = words.next()?.parse().ok()?;
        Some(Self { path, line, function: words.next().filter(|word| *word == "in").and_then(|_| words.next()) })
    }

    /// True unless it belongs to Python, to the probe or to an installed package.
    #[expect(clippy::case_sensitive_file_extension_comparisons, reason = "Python's file names are case-sensitive")]
    pub fn is_users(&self) -> bool {
        let is_entry_point = self.path.contains("/bin/") && !self.path.ends_with(".py");
        // Cython gives the paths within its package, and Python puts those of its built-in modules in brackets.
        let is_compiled = [".pyx", ".pxi", ".pxd"].iter().any(|it| self.path.ends_with(it));
        let is_built_in = self.path.starts_with('<') && !matches!(self.path, "<string>" | "<stdin>");
        self.package().is_none()
            && !self.path.contains("/lib/python3")
            && !self.path.starts_with(probe::DIRECTORY)
            && !is_entry_point
            && !is_compiled
            && !is_built_in
    }

    /// True if the stack of an exception that nothing caught can begin with this frame.
    pub fn is_outermost(&self) -> bool {
        self.function.is_none_or(|name| OUTERMOST.contains(&name))
    }

    /// The frame as the catalogue's patterns see it. A user's own names must not decide a cause.
    pub fn for_patterns(&self) -> Option<String> {
        (!self.is_users()).then(|| format!("{} in {}\n", self.path, self.function.unwrap_or_default()))
    }

    fn package(&self) -> Option<&'a str> {
        self.path.rsplit_once("-packages/")?.1.split('/').next()
    }

    /// Returns a text such as `train.py:212 in main`, if the file's name has a form that a status may repeat.
    fn describe(&self) -> Option<String> {
        let file = self.path.rsplit('/').next()?;
        let is_script = file.strip_suffix(".py").is_some_and(|stem| is_name(stem, "_-."));
        if !is_script && !matches!(file, "<string>" | "<stdin>") {
            return None;
        }
        let function = self.function.filter(|name| is_name(name, "_")).map(|name| format!(" in {name}"));
        Some(format!("{file}:{}{}", self.line, function.unwrap_or_default()))
    }
}

fn is_name(text: &str, punctuation: &str) -> bool {
    (1..=64).contains(&text.len()) && text.chars().all(|it| it.is_ascii_alphanumeric() || punctuation.contains(it))
}

/// The innermost place in the user's scripts. `stack` has the innermost frame last.
pub(super) fn in_scripts(stack: &[Frame]) -> Option<String> {
    // Generated code, such as a dataclass's, is also called `<string>`.
    let in_file = stack.iter().rfind(|frame| frame.is_users() && frame.path != "<string>");
    in_file.or_else(|| stack.iter().rfind(|frame| frame.is_users()))?.describe()
}

/// The innermost place in a package that may be the user's own.
pub(super) fn in_packages(stack: &[Frame]) -> Option<String> {
    stack.iter().rfind(|frame| frame.package().is_some_and(|name| !FRAMEWORKS.contains(&name)))?.describe()
}

impl<'a> From<&'a probe::Frame> for Frame<'a> {
    fn from(frame: &'a probe::Frame) -> Self {
        Self { path: &frame.file, line: frame.line, function: Some(&frame.function) }
    }
}

/// True if a frame that the probe reported is in the user's own scripts.
pub fn is_users_frame(frame: &probe::Frame) -> bool {
    Frame::from(frame).is_users()
}

/// The user's place in a stack that the probe reported.
pub(crate) fn place_in(stack: &[probe::Frame]) -> Option<String> {
    let stack: Vec<_> = stack.iter().map(Frame::from).collect();
    in_scripts(&stack).or_else(|| in_packages(&stack))
}
