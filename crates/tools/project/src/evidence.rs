//! How far an input can be trusted. A verdict on one that the statement does not allow means nothing.
//!
//! A spec is trusted unless it is a guess or has a `// check:` line, and is worthless if it rejects a sample. A generated
//! input is as good as its origin, which `origins.toml` records by the digest of the input.

use std::fs;
use std::path::{Path, PathBuf};

use cfkit_judge::{Error, Result, shown};
use serde::Deserialize;
use serde::de::IntoDeserializer;
use toml_edit::{DocumentMut, InlineTable, value};

use crate::files::{self, digest};
use crate::manifest::read_toml;
use crate::{Problem, Sample, SpecFile};

pub const RECORD: &str = "origins.toml";
const HEADING: &str = "Where the inputs that cfkit saved came from. cfkit writes this file.";

/// Where a generated input came from, or what the user has said of it.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Origin {
    Spec,
    /// The user's generator or the user's own file.
    User,
    Confirmed,
    Rejected,
}

/// Each but the first has its reason.
#[derive(Debug, Clone, PartialEq)]
pub enum Trust {
    /// A failure on it stops `submit`.
    Trusted,
    /// The user is asked whether the statement allows it.
    Unconfirmed(String),
    /// It blames nobody but its source.
    Worthless(String),
}

/// All that is known of a problem's inputs.
pub struct Evidence {
    /// With those that stress saved.
    pub samples: Vec<Sample>,
    /// An error if the file cannot be read, or rejects a sample.
    pub spec: Option<Result<SpecFile>>,
    record: DocumentMut,
}

impl Evidence {
    pub fn of(problem: &Problem) -> Result<Self> {
        let mut evidence = Self { samples: problem.samples()?, spec: None, record: read_record(problem)? };
        let path = SpecFile::path(problem);
        evidence.spec = path.exists().then(|| evidence.checked(problem, SpecFile::read(&path)?));
        Ok(evidence)
    }

    /// The samples that are from the statement or the user.
    pub fn given(&self) -> impl Iterator<Item = &Sample> {
        self.samples.iter().filter(|sample| !sample.is_generated())
    }

    /// The spec, if there is one and it is not worthless.
    pub fn usable_spec(&self) -> Option<&SpecFile> {
        self.spec.as_ref()?.as_ref().ok()
    }

    pub fn trusted_spec(&self) -> Option<&SpecFile> {
        self.usable_spec().filter(|file| file.why_unconfirmed().is_none())
    }

    pub fn trust_of_sample(&self, sample: &Sample) -> Trust {
        match sample.is_generated() {
            true => self.trust_of(&sample.input, self.origin_of(&sample.input)),
            false => Trust::Trusted,
        }
    }

    pub fn trust_of(&self, input: &[u8], origin: Origin) -> Trust {
        if self.given().any(|sample| sample.input == input) {
            return Trust::Trusted;
        }
        if let Some(file) = self.trusted_spec()
            && let Err(invalid) = file.spec.check(input)
        {
            return Trust::Worthless(format!("it does not follow {}: {invalid}", file.name));
        }
        match self.said_of(input).unwrap_or(origin) {
            Origin::Rejected => Trust::Worthless("you said that the statement does not allow it".to_owned()),
            Origin::User | Origin::Confirmed => Trust::Trusted,
            Origin::Spec => match self.usable_spec() {
                Some(file) => file.why_unconfirmed().map_or(Trust::Trusted, Trust::Unconfirmed),
                None => Trust::Unconfirmed("the spec is a guess".to_owned()),
            },
        }
    }

    /// A saved input with no record is the user's.
    pub fn origin_of(&self, saved: &[u8]) -> Origin {
        self.recorded(saved).unwrap_or(Origin::User)
    }

    /// What the user has said of an input. That outranks where it comes from this time.
    pub fn said_of(&self, input: &[u8]) -> Option<Origin> {
        self.recorded(input).filter(|said| *said != Origin::Spec)
    }

    fn recorded(&self, input: &[u8]) -> Option<Origin> {
        let word = self.record.get(&digest(input))?.get("input")?.as_value()?;
        Origin::deserialize(word.clone().into_deserializer()).ok()
    }

    /// Whether the sample's answer is still the one that the problem's brute force gave.
    pub fn has_brute_forces_answer(&self, sample: &Sample) -> bool {
        let recorded = self.record.get(&digest(&sample.input)).and_then(|entry| entry.get("brute-force")?.as_str());
        recorded.is_some() && recorded == sample.expected.as_ref().map(digest).as_deref()
    }

    /// Writes down where an input came from. `answer` is the answer to it, if the problem's brute force gave that.
    pub fn record(problem: &Problem, input: &[u8], origin: Origin, answer: Option<&[u8]>) -> Result<()> {
        let _lock = problem.workspace.lock_for_edits()?;
        let mut record = read_record(problem)?;
        let entry = record.entry(&digest(input)).or_insert(InlineTable::new().into());
        let Some(entry) = entry.as_table_like_mut() else { return Ok(()) };
        entry.insert("input", value(format!("{origin:?}").to_lowercase()));
        if let Some(answer) = answer {
            entry.insert("brute-force", value(digest(answer)));
        }
        let text = record.to_string();
        let heading = if text.contains(HEADING) { String::new() } else { format!("# {HEADING}\n") };
        files::write(&record_path(problem), heading + &text)
    }

    /// Deletes a saved input that the statement does not allow. A spec that gave it is no longer trusted.
    pub fn reject(&self, problem: &Problem, saved: &Path) -> Result<()> {
        let input = files::read_tidy(saved)?;
        if let Some(file) = self.trusted_spec().filter(|file| file.spec.check(&input).is_ok()) {
            let text = file.with_check("this spec allows an input that the statement does not.");
            files::write(&SpecFile::path(problem), text)?;
        }
        Self::record(problem, &input, Origin::Rejected, None)?;
        for path in [saved.to_owned(), saved.with_extension("out")].iter().filter(|path| path.exists()) {
            fs::remove_file(path).map_err(Error::io("remove", path))?;
        }
        Ok(())
    }

    fn checked(&self, problem: &Problem, file: SpecFile) -> Result<SpecFile> {
        for sample in self.given().filter(|_| !problem.has_transcripts()) {
            let Err(invalid) = file.spec.check(&sample.input) else { continue };
            let help = match file.is_guess {
                true => "it was guessed from other samples; edit it, or delete it to get a new guess".to_owned(),
                false => format!("fix the spec, or {} if you wrote that", shown(&sample.path)),
            };
            return Err(Error::setup(format!("sample {} does not follow {}: {invalid}", sample.name, file.name), help));
        }
        Ok(file)
    }
}

fn record_path(problem: &Problem) -> PathBuf {
    problem.samples_dir.join(RECORD)
}

fn read_record(problem: &Problem) -> Result<DocumentMut> {
    let path = record_path(problem);
    if path.exists() { read_toml(&path) } else { Ok(DocumentMut::new()) }
}
