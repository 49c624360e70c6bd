//! Finding the user's own line when a panic names a library's, as an overflow in `sum` or a failed `input!` does.

use std::path::Path;

use cfkit_judge::{Judge, Judgement, interrupted};

use super::{Extra, Solution, build};
use crate::ui;
use crate::workspace::Workspace;

/// `file:line:column` in the solution's package, if the run panicked somewhere else. It builds and runs once more.
pub fn line_of_panic(
    workspace: &Workspace,
    solution: &Solution,
    input: &[u8],
    judgement: &Judgement,
) -> Option<String> {
    let own = |place: &str| {
        let path = workspace.root.join(Path::new(place.split_once(".rs:")?.0.trim_start_matches("./")));
        let is_own = path.starts_with(&solution.package.dir) && Path::new(&format!("{}.rs", path.display())).is_file();
        is_own.then(|| ui::path(&workspace.root.join(place)))
    };
    if own(judgement.reason.strip_prefix("panicked at ")?).is_some() || interrupted() {
        return None;
    }
    let built = build(workspace, solution, Extra::LineTables).ok()?;
    let judge = Judge::new(&solution.package.dir, &built.executable, &workspace.target_dir().ok()?).ok()?;
    let stderr = judge.with_backtraces(built.original.parent()?).run(input, None).ok()?.stderr;
    String::from_utf8_lossy(&stderr).lines().find_map(|line| own(line.trim().strip_prefix("at ")?))
}
