//! Wrong: an alternating row has four cells of each colour and ends that differ, but so does `WWBBWWBB`.

use proconio::input;

fn main() {
    input! { rows: [String; 8] }
    let fixable = rows.iter().all(|row| row.matches('W').count() == 4 && row[..1] != row[7..]);
    println!("{}", if fixable { "YES" } else { "NO" });
}
