//! Runs the stages in order, with one strategy after another, until one gives a file.

use crate::bodies::unused_bodies;
use crate::bundle::Bundle;
use crate::check::{Checked, check};
use crate::error::{Cause, Error, Result};
use crate::hazard::{Hazard, HazardKind};
use crate::index::Index;
use crate::inspect::{self, PrintBuffer, Program};
use crate::judge::{JUDGE_RUST, Portability};
use crate::migrate::{Fixes, Migration};
use crate::newer_std;
use crate::platform;
use crate::prune::{Bodies, Keep, Reachable, prune};
use crate::relocate::{Plan, relocate};
use crate::render::{self, Draft, Readable, render, too_large};
use crate::request::Request;
use crate::resolve::{SOLUTION, resolve};
use crate::rustc::{Job, Rustc};
use crate::source_map::SourceMap;
use crate::strategy::{Obstacle, STRATEGIES, STRONGEST, Strategy};
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::path::Path;
use std::rc::Rc;

const WHOLE_LIBRARIES: &str =
    "the file does not compile without the unused code of your libraries, so cfkit kept all of it";

const NEWER_EDITION: &str = "submit this file as Rust 2024, since a library in it has that edition; \
                             to have no such warning, set `edition = \"2024\"` in the solution's Cargo.toml";

pub fn run(request: &Request) -> Result<Bundle> {
    let folder = request.manifest.parent().filter(|folder| folder.is_dir()).unwrap_or(Path::new("."));
    let (graph, rustc) = std::thread::scope(|threads| {
        let rustc = threads.spawn(|| Rustc::find(&request.rustc, folder));
        (resolve(request), rustc.join().expect("running rustc does not panic"))
    });
    let (graph, rustc) = (graph?, rustc?);
    let mut index = Index::new(&graph);
    let portability = if request.for_codeforces { Portability::ToJudge } else { Portability::HereOnly };
    match Pipeline::new(&mut index, &rustc, request, portability).run() {
        Err(error) if error.cause == Cause::FailsOnJudge && request.allow_hazards => {
            let mut bundle = Pipeline::new(&mut index, &rustc, request, Portability::HereOnly).run()?;
            bundle.hazards.insert(0, Hazard::new(HazardKind::FailsOnJudge, error.to_string(), &error.help));
            Ok(bundle)
        }
        outcome => outcome,
    }
}

/// What comes of one strategy. A fault of the machine is none of these, and ends the search.
enum Outcome {
    Bundled(Box<Bundle>),
    Stopped(Obstacle, Error),
}

/// Function bodies that can go.
struct Unused {
    bodies: Bodies,
    /// The edition fixes that the file may get without calling any of them.
    valid_with: Fixes,
}

struct Pipeline<'a, 'g> {
    index: &'a mut Index<'g>,
    rustc: &'a Rustc,
    request: &'a Request,
    portability: Portability,
    /// What is left by each way of pruning, with all bodies or without the unused ones.
    pruned: FxHashMap<(Keep, bool), Rc<Reachable>>,
    unused: Option<Unused>,
    /// Two strategies often give the same text, and rustc need not reject it twice.
    rejections: RefCell<FxHashMap<String, Error>>,
}

impl<'a, 'g> Pipeline<'a, 'g> {
    fn new(index: &'a mut Index<'g>, rustc: &'a Rustc, request: &'a Request, portability: Portability) -> Self {
        let pruned = FxHashMap::default();
        Pipeline { index, rustc, request, portability, pruned, unused: None, rejections: RefCell::default() }
    }

    fn run(&mut self) -> Result<Bundle> {
        let strategies = if self.request.strongest_pruning { &[STRONGEST] } else { STRATEGIES };
        let mut stopped: Option<(Obstacle, Error)> = None;
        for strategy in strategies {
            let may_help = stopped.as_ref().is_none_or(|(obstacle, _)| strategy.helps_with.contains(obstacle));
            if !may_help || (strategy.is_retry() && !self.index.graph().has_local_library()) {
                continue;
            }
            match self.attempt(strategy)? {
                Outcome::Bundled(bundle) => return Ok(*bundle),
                // The first error is about the code that the solution needs.
                Outcome::Stopped(..) if strategy.is_retry() => {}
                Outcome::Stopped(obstacle, error) => stopped = Some((obstacle, error)),
            }
        }
        Err(stopped.expect("the first strategy is always tried").1)
    }

    fn attempt(&mut self, strategy: &Strategy) -> Result<Outcome> {
        if strategy.drops_bodies && self.unused.is_none() {
            // Migrating the large file takes as long as all the rest, and most files compile without it.
            let unused = self.unused_bodies(Fixes::OfForm).or_else(|_| self.unused_bodies(Fixes::OfMeaning))?;
            self.unused = Some(unused);
        }
        let error = match self.stages(strategy) {
            Ok(bundle) => return Ok(Outcome::Bundled(Box::new(bundle))),
            Err(error) => error,
        };
        let obstacle = match error.cause {
            Cause::Setup => return Err(error),
            Cause::TooLarge => Obstacle::Size,
            _ if strategy.drops_bodies => Obstacle::DroppedBody,
            Cause::Refused | Cause::FailsOnJudge => Obstacle::Refusal,
            Cause::Rejected => Obstacle::Rejection,
        };
        Ok(Outcome::Stopped(obstacle, error))
    }

    fn stages(&mut self, strategy: &Strategy) -> Result<Bundle> {
        let kept = self.prune(strategy.keep, strategy.drops_bodies)?;
        let live = self.prune(Keep::Nothing, false)?;
        let program = Program { index: self.index, live: &live };
        inspect::refuse_old_fastout(program)?;
        let buffer = inspect::print_buffer(program, &kept);
        let mut too_large_draft = None;
        for buffer in buffer.iter().filter(|_| !self.request.interactive).map(Some).chain([None]) {
            let (plan, mut draft) = self.draft(&kept, buffer, strategy.readable)?;
            if self.fits(&draft) {
                let migration = Migration::new(self.index, &kept, &plan, self.rustc);
                let fixes = migration.run(&mut draft)?;
                if strategy.drops_bodies && self.unused.as_ref().is_some_and(|unused| fixes > unused.valid_with) {
                    self.unused = Some(self.unused_bodies(fixes)?);
                    return self.stages(strategy);
                }
                let checked = match self.check(&kept, &mut draft) {
                    Err(error) if !error.is_setup() && migration.fix_called_macros(&mut draft)? => {
                        self.check(&kept, &mut draft)?
                    }
                    outcome => outcome?,
                };
                migration.refuse_moved_drops(&draft)?;
                // Migration and allowed lints add a few bytes.
                if self.fits(&draft) {
                    return Ok(self.finish(strategy, &live, &kept, draft, checked));
                }
            }
            too_large_draft = Some(draft);
        }
        Err(too_large(self.index, &kept, &too_large_draft.expect("one draft has no buffer"), self.request.max_bytes))
    }

    fn fits(&self, draft: &Draft) -> bool {
        draft.size() <= self.request.max_bytes
    }

    fn prune(&mut self, keep: Keep, drops_bodies: bool) -> Result<Rc<Reachable>> {
        if let Some(known) = self.pruned.get(&(keep, drops_bodies)) {
            return Ok(known.clone());
        }
        let none = Bodies::default();
        let unused = self.unused.as_ref().filter(|_| drops_bodies).map_or(&none, |unused| &unused.bodies);
        let reachable = Rc::new(prune(self.index, keep, unused, self.portability)?);
        self.pruned.insert((keep, drops_bodies), reachable.clone());
        Ok(reachable)
    }

    fn draft(&self, kept: &Reachable, buffer: Option<&PrintBuffer>, readable: Readable) -> Result<(Plan, Draft)> {
        let plan = relocate(self.index, kept, buffer)?;
        let mut draft = render(self.index, &plan, readable)?;
        let program = &self.index.graph()[SOLUTION].target.name;
        draft.header = render::header(program, draft.edition, self.request.for_codeforces);
        Ok((plan, draft))
    }

    fn unused_bodies(&mut self, valid_with: Fixes) -> Result<Unused> {
        self.pruned.retain(|&(_, drops_bodies), _| !drops_bodies);
        let live = self.prune(Keep::Nothing, false)?;
        let (plan, mut draft) = self.draft(&live, None, Readable::Solution)?;
        if valid_with == Fixes::OfMeaning {
            let migration = Migration::new(self.index, &live, &plan, self.rustc);
            migration.run(&mut draft)?;
            migration.fix_called_macros(&mut draft)?;
        }
        Ok(Unused { bodies: unused_bodies(self.index, &live, &draft, self.rustc)?, valid_with })
    }

    fn check(&self, kept: &Reachable, draft: &mut Draft) -> Result<Checked> {
        let text = draft.text();
        if let Some(error) = self.rejections.borrow().get(&text) {
            return Err(error.clone());
        }
        check(self.index, kept, draft, self.rustc, self.portability)
            .inspect_err(|error| _ = self.rejections.borrow_mut().insert(text, error.clone()))
    }

    fn finish(
        &self,
        strategy: &Strategy,
        live: &Reachable,
        kept: &Reachable,
        draft: Draft,
        checked: Checked,
    ) -> Bundle {
        let (index, rustc) = (&*self.index, self.rustc);
        let mut warnings = checked.warnings;
        if !kept.dropped_bodies.is_empty() && self.request.for_codeforces && !rustc.is_judges_version() {
            warnings.push(other_version_warning(rustc));
        }
        if strategy.is_retry() {
            warnings.push(WHOLE_LIBRARIES.into());
        }
        if !draft.guard.is_empty() {
            warnings.push(NEWER_EDITION.into());
        }
        let edition = draft.edition;
        let newer_std = (self.request.for_codeforces && rustc.is_newer_than_judges()).then(|| {
            let here = Job::new(draft.text(), edition, &newer_std::FLAGS);
            let on_judge = platform::job_on_judge(index, &draft, &newer_std::FLAGS, rustc);
            let newer_macro = inspect::newer_std_macro(Program { index, live: kept });
            let newer_macro = newer_macro.map(|name| (name, index.sources().word(name)));
            newer_std::Search { on_judge: on_judge.unwrap_or_else(|| here.clone()), here, newer_macro }
        });
        Bundle {
            source: render::with_checksum(&draft.text()).expect("a draft has a header"),
            edition,
            rustc: rustc.clone(),
            inputs: index.sources().paths(),
            warnings,
            hazards: inspect::hazards(Program { index, live }, self.request),
            compacts_solution: strategy.readable == Readable::Nothing,
            newer_std,
            map: SourceMap { draft, files: index.sources().files() },
        }
    }
}

/// Another version's std may call other methods of the same traits.
fn other_version_warning(rustc: &Rustc) -> String {
    format!(
        "to make the file fit, library code that Rust {} never calls was left out, but the judge has Rust {JUDGE_RUST}; \
         to be sure, run `rustup toolchain install {JUDGE_RUST}` and bundle again",
        rustc.release()
    )
}
