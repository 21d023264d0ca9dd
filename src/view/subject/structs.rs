//! A program's struct beside its buffer, as a table.

use crate::{
    analysis::{PairedBy, PairedRow, Piece, StructMatch},
    view::shape::{Figure, Style, Table, TableRow},
};

/// Such as `Frame (engine.h:12) is paired with PerFrame by name`.
pub fn pairing(own: &StructMatch) -> String {
    let how = match own.paired_by {
        PairedBy::Choice => "by choice",
        PairedBy::Name => "by name",
        PairedBy::Fields => "by the names of its members",
        PairedBy::Order => "by order",
    };
    format!("{} ({}) is paired with {} {how}", own.name, own.location, own.buffer_name)
}

pub fn title(own: &StructMatch) -> String {
    format!("{} against {}", own.name, own.buffer_name)
}

pub fn table(own: &StructMatch) -> Table {
    let cells = |piece: &Option<Piece>| {
        piece.as_ref().map(|own| [format!("{} {}", own.type_name, own.path), own.offset.to_string()])
    };
    let row = |row: &PairedRow| {
        let [ours, theirs] = [&row.field, &row.member].map(|piece| cells(piece).unwrap_or_default());
        TableRow {
            target: None,
            cells: [&ours[..], &theirs, &[if row.diverges { "differs" } else { "" }.into()]].concat(),
        }
    };
    let columns = [
        ("In the shader", Style::Code),
        ("Offset", Style::Text),
        ("In the struct", Style::Code),
        ("Offset", Style::Text),
        ("Verdict", Style::Text),
    ];
    Table::new(title(own), &columns, own.rows.iter().map(row).collect())
}

/// What a terminal says of a pair: one line if it matches, and else both layouts and the correction.
pub fn report(own: &StructMatch) -> Vec<Figure<'static>> {
    if own.cause.is_none() {
        return vec![Figure::Note(format!("{}, and no field diverges.", pairing(own)))];
    }
    let mend = match &own.correction {
        Some(correction) => {
            Figure::Snippet { caption: correction.changes.join(". ") + ".", code: correction.code.clone() }
        }
        None => Figure::Note(
            "No small change mends it. dxlens export --as cpp or --as rust writes a struct that matches.".into(),
        ),
    };
    vec![Figure::Note(pairing(own) + "."), Figure::Table { table: table(own), has_filter: false, details: None }, mend]
}
