//! A problem's spec, from its file or guessed from its samples.

use std::path::Path;
use std::{fs, io};

use cfkit_judge::{Error, Sample, hash, tidy};
use cfkit_spec::{Refusal, Spec};

/// In the folder of the samples.
pub const SPEC_FILE: &str = "spec.txt";

pub struct SpecFile {
    pub spec: Spec,
    pub text: String,
    /// What messages call it.
    pub name: String,
    /// Whether it is a guess that nobody has edited, and so has no real limits.
    pub is_guess: bool,
}

impl SpecFile {
    /// `None` if there is no such file.
    pub fn read(path: &Path, name: String) -> Result<Option<Self>, Error> {
        match fs::read(path) {
            Ok(bytes) => Self::parse(String::from_utf8_lossy(&tidy(&bytes)).into_owned(), name).map(Some),
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(None),
            Err(cause) => Err(Error::new(format!("cannot read {name}: {cause}"), "check the path and its permissions")),
        }
    }

    pub fn of_guess(lines: String) -> Option<Self> {
        Self::parse(format!("{}\n{lines}", heading_of_guess(&lines)), "the guessed spec".to_owned()).ok()
    }

    fn parse(text: String, name: String) -> Result<Self, Error> {
        let spec = Spec::parse(&text).map_err(|error| Error::new(format!("{name}, {error}"), error.help))?;
        let is_guess = text.split_once('\n').is_some_and(|(heading, lines)| heading == heading_of_guess(lines));
        Ok(Self { spec, text, name, is_guess })
    }

    /// The text, without the heading of a guess.
    pub fn lines(&self) -> impl Iterator<Item = &str> {
        self.text.lines().skip(self.is_guess.into())
    }

    /// Fails if a sample does not follow the spec. One that stress saved is no proof, so those only give warnings.
    pub fn check_samples(&self, samples: &[Sample]) -> Result<Vec<String>, Error> {
        let mut warnings = Vec::new();
        for sample in samples {
            let Err(invalid) = self.spec.check(&sample.input) else { continue };
            let message = format!("sample {} does not follow {}: {invalid}", sample.name, self.name);
            if !is_saved_by_stress(sample) {
                let help = if self.is_guess {
                    "it was guessed from other samples; edit it, or delete it to get a new guess"
                } else {
                    "fix the spec, or the sample if you wrote it"
                };
                return Err(Error::new(message, help));
            }
            warnings.push(format!("{message}; stress saved it, so delete it if the spec is right"));
        }
        Ok(warnings)
    }

    pub fn refused(&self, refusal: &Refusal) -> Error {
        Error::new(format!("{}, {refusal}", self.name), refusal.help())
    }
}

/// What `cfkit stress` calls the samples that it saves, before a dash and a number.
pub const SAVED_BY_STRESS: &str = "stress";

pub fn is_saved_by_stress(sample: &Sample) -> bool {
    let number = sample.name.strip_prefix(SAVED_BY_STRESS).and_then(|rest| rest.strip_prefix('-'));
    number.is_some_and(|number| number.parse::<u32>().is_ok())
}

/// The mark stops fitting once the lines are edited, so the user need not remember to delete the heading.
fn heading_of_guess(lines: &str) -> String {
    let mark = hash(lines.split_whitespace().collect::<String>());
    format!("// Guessed from the samples (#{}). Put in the limits of the statement.", &mark[..6])
}
