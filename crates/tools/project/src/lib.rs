//! What is in the user's folders: the workspace, its problems with their settings and samples, and their builds.
//!
//! Manifests are read here and nowhere else, apart from the bundler. Nothing here prints.

pub mod build;
mod choose;
mod evidence;
pub mod files;
mod link;
mod manifest;
mod names;
mod package;
mod page;
mod problem;
pub mod programs;
mod samples;
mod settings;
mod spec_file;
mod target_dir;
mod workspace;

pub use choose::{Choice, Chosen};
pub use evidence::{Evidence, Origin, Trust};
pub use link::Link;
pub use manifest::{Manifest, names_in_code};
pub use names::completions;
pub use package::{HELPER_FILES, Package, Target, TargetKind};
pub use page::{Page, in_contest, index_in_name};
pub use problem::Problem;
pub use samples::Sample;
pub use settings::Settings;
pub use spec_file::SpecFile;
pub use workspace::{Workspace, current_dir, own_files};
