//! What the page's script can ask.

use savecheck_ops::dump::viewer_data;
use savecheck_ops::search::{Listed, Source};
use serde::{Deserialize, Serialize};

use crate::contribute::{Contributing, sample};
use crate::convert::{Converting, convert};
use crate::download::Download;
use crate::error::Error;
use crate::look::{Comparing, compare, show};
use crate::open::{Dropped, OpenFiles};
use crate::repair::{Repairing, repair};
use crate::verdict::verdict;

/// A request, which the script sends as a JSON object whose `kind` names the variant.
#[derive(Debug, Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Request {
    /// Open the saves among some files. This and the next three reply with the list of open files.
    Add {
        /// The files.
        listing: Vec<Listed>,
    },
    /// Open a file as the game.
    ChooseGame {
        /// The file.
        listing: [Listed; 1],
    },
    /// Close the game.
    ForgetGame,
    /// Close everything.
    StartAgain,
    /// The verdict on a file, its findings, and what can be done with it.
    Verdict {
        /// The file.
        id: usize,
    },
    /// A save as `show` has it.
    Show {
        /// The save.
        id: usize,
    },
    /// A save's bytes and fields, for the viewer.
    Dump {
        /// The save.
        id: usize,
    },
    /// How two saves differ.
    Compare(Comparing),
    /// A repaired copy, with its account.
    Repair(Repairing),
    /// A copy in another format, with its account.
    Convert(Converting),
    /// A copy to contribute, with its free text.
    Contribute(Contributing),
}

/// The answer to a request.
#[derive(Debug)]
pub struct Reply {
    /// What to show, as JSON.
    pub json: Vec<u8>,
    /// A file to offer.
    pub download: Option<Download>,
}

impl Reply {
    fn of(shown: &impl Serialize, download: Option<Download>) -> Result<Self, Error> {
        let json = serde_json::to_vec(shown)?;
        Ok(Self { json, download })
    }
}

/// Does what is asked. `source` reads the files that the request lists.
///
/// # Errors
/// If the operation is refused. A file that cannot be opened is no error, but a notice in the reply.
pub fn answer(
    open: &mut OpenFiles,
    request: &Request,
    source: &dyn Source,
) -> Result<Reply, Error> {
    let overview = |open: &OpenFiles, dropped| Reply::of(&open.overview(&dropped), None);
    match request {
        Request::Add { listing } => {
            let dropped = open.add(listing, source);
            overview(open, dropped)
        }
        Request::ChooseGame { listing: [game] } => {
            let dropped = open.choose_game(game, 0, source);
            overview(open, dropped)
        }
        Request::ForgetGame => {
            open.forget_game();
            overview(open, Dropped::default())
        }
        Request::StartAgain => {
            *open = OpenFiles::default();
            overview(open, Dropped::default())
        }
        Request::Verdict { id } => Reply::of(&verdict(open.file(*id)?), None),
        Request::Show { id } => Reply::of(&show(open, *id)?, None),
        Request::Dump { id } => dump(open, *id),
        Request::Compare(saves) => Reply::of(&compare(open, saves)?, None),
        Request::Repair(how) => {
            let (made, download) = repair(open, how)?;
            Reply::of(&made, download)
        }
        Request::Convert(how) => {
            let (made, download) = convert(open, how)?;
            Reply::of(&made, Some(download))
        }
        Request::Contribute(how) => {
            let (text, download) = sample(open, how)?;
            Reply::of(&text, Some(download))
        }
    }
}

fn dump(open: &OpenFiles, id: usize) -> Result<Reply, Error> {
    let file = open.file(id)?;
    let mut json = Vec::new();
    viewer_data(
        open.save(id)?,
        &file.findings,
        &file.title,
        open.names(),
        &mut json,
    )?;
    Ok(Reply {
        json,
        download: None,
    })
}
