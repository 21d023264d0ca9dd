//! The set as CSV.

use super::Row;
use crate::{base::listing::printable, model::cost::Measure};

/// Text that a spreadsheet shows as it is. An apostrophe goes before what it would run as a formula.
fn inert(text: &str) -> String {
    let text = printable(text);
    let is_formula = |piece: &str| {
        piece
            .trim_start_matches(|sign: char| sign.is_whitespace() || sign == '"')
            .starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
    };
    // Where the list separator is a semicolon, each piece after one starts a cell.
    text.split_inclusive(';').flat_map(|piece| [if is_formula(piece) { "'" } else { "" }, piece]).collect()
}

/// The same for a hash, of which a spreadsheet would round `1234567890123456` and make 0 of `0e98191024107211`. Only
/// those get the apostrophe. The zeros of an unsigned shader are no hash, and lose nothing.
fn inert_hash(text: &str) -> String {
    let is_digits = |piece: &str| !piece.is_empty() && piece.bytes().all(|digit| digit.is_ascii_digit());
    let is_number = text.splitn(2, ['e', 'E']).all(is_digits) && text.bytes().any(|digit| digit != b'0');
    if is_number { format!("'{text}") } else { inert(text) }
}

/// Rows as CSV. `is_start` puts the headings before them.
pub fn csv<'r>(rows: impl IntoIterator<Item = &'r Row>, is_start: bool) -> Vec<u8> {
    csv_with_costs(rows, is_start, false)
}

/// The same, and with `has_costs` a further column for each measure and for the code's hash.
pub fn csv_with_costs<'r>(rows: impl IntoIterator<Item = &'r Row>, is_start: bool, has_costs: bool) -> Vec<u8> {
    const HEADINGS: &str =
        "name,entry,stage,model,size,features,digest state,diagnostics,digest,dxc hash,pdb name,vkd3d-proton,3dmigoto";
    let mut out = csv::Writer::from_writer(Vec::new());
    // Writing to memory does not fail.
    if is_start {
        let _ = out.write_record(
            HEADINGS.split(',').chain(Measure::all().map(Measure::name).chain(["code hash"]).filter(|_| has_costs)),
        );
    }
    for row in rows {
        let (size, features) = (row.size.to_string(), row.feature_names());
        let cells = [&row.entry, row.stage(), &row.model, &size, &features, &row.digest, &row.message].map(inert);
        let hashes = row.hashes.split('\n').chain([""; 5]).take(5).map(inert_hash);
        let hash = row.cost.as_ref().map(|cost| inert_hash(&format!("{:016x}", cost.code_hash)));
        let costs = Measure::all().map(|own| Some(own.of(row.cost.as_ref()?)?.to_string())).chain([hash]);
        let costs = costs.map(Option::unwrap_or_default).filter(|_| has_costs);
        // A dump may be named by its hash alone.
        let _ = out.write_record([inert_hash(&row.name)].into_iter().chain(cells).chain(hashes).chain(costs));
    }
    out.into_inner().unwrap_or_default()
}
